"""Runs mlir-memlint on many programs at once, as a user would on a folder."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Diagnostic:
    code: str
    severity: str
    line: int
    message: str

    @property
    def is_alarm(self) -> bool:
        return self.severity in ("error", "warning")

    def __str__(self) -> str:
        return f"line {self.line}: {self.message} [{self.code}]"


@contextmanager
def saved(programs: Iterable[str]) -> Iterator[tuple[str, dict[Path, str]]]:
    with tempfile.TemporaryDirectory() as folder:
        files = {
            Path(folder, f"{index}.mlir"): program
            for index, program in enumerate(dict.fromkeys(programs))
        }
        for path, program in files.items():
            path.write_text(program)
        yield folder, files


def invoke(arguments: list[str], statuses: tuple[int, ...]) -> str:
    done = subprocess.run(
        ["mlir-memlint", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode not in statuses:
        raise RuntimeError(f"{done.args} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def check(programs: Iterable[str]) -> dict[str, list[Diagnostic]]:
    with saved(programs) as (folder, files):
        if not files:
            return {}
        report = json.loads(invoke(["check", "--format", "json", folder], (0, 1)))
    found: dict[str, list[Diagnostic]] = {program: [] for program in files.values()}
    for each in report["diagnostics"]:
        found[files[Path(folder, Path(each["file"]).name)]].append(
            Diagnostic(each["code"], each["severity"], each["line"], each["message"])
        )
    return found


def fix(programs: Iterable[str], flags: str = "") -> dict[str, str]:
    with saved(programs) as (folder, files):
        if files:
            invoke(["fix", "-i", *flags.split(), folder], (0,))
        return {program: path.read_text() for path, program in files.items()}
