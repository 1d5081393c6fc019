"""Runs the command-line tool and MLIR's tools, and prints tables."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Run:
    status: int
    output: str
    errors: str
    cpu_seconds: float
    peak_bytes: int

    def parse(self) -> Any:
        if self.status not in (0, 1):
            sys.exit(f"exit status {self.status}: {self.errors}")
        return json.loads(self.output)

    def require(self) -> str:
        if self.status != 0:
            sys.exit(f"exit status {self.status}: {self.errors}")
        return self.output


def run(program: Path, *arguments: str, text: str, as_file: bool = False) -> Run:
    """Gives `text` on standard input, or as a file. The figures cover children too."""
    with tempfile.TemporaryDirectory() as folder:
        source, output, errors = (Path(folder, name) for name in ("in", "out", "err"))
        source.write_bytes(text.encode(errors="surrogateescape"))
        with source.open() as stdin, output.open("w") as out, errors.open("w") as err:
            process = subprocess.Popen(
                [program, *arguments, source if as_file else "-"],
                stdin=stdin,
                stdout=out,
                stderr=err,
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        return Run(
            process.returncode,
            output.read_text(errors="surrogateescape"),
            errors.read_text(errors="replace"),
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss * 1024,
        )


def find_faults(check: Run) -> list[dict[str, Any]]:
    """The errors and warnings in the output of `check --format json`."""
    diagnostics = check.parse()["diagnostics"]
    return [d for d in diagnostics if d["severity"] in ("error", "warning")]


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/mlir-memlint")
    parser.add_argument(
        "--llvm-bin",
        type=Path,
        default="/usr/lib/llvm-22/bin",
        help="the folder of mlir-opt and mlir-runner (default: %(default)s)",
    )
    return parser


def find_files(folder: Path, pattern: str) -> list[Path]:
    paths = sorted(folder.rglob(pattern))
    if not paths:
        sys.exit(f"{folder} holds no {pattern} file")
    return paths


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")
