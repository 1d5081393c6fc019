"""Runs mlir-memlint on many programs at once, as a user would on a folder."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from execution.generator import library

# What a user has declared of the external functions.
FUNCTIONS = library.declare(library.KNOWN)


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
def saved(
    programs: Iterable[str], functions: dict[str, str] = FUNCTIONS
) -> Iterator[tuple[str, dict[Path, str]]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".mlir-memlint.json").write_text(
            json.dumps({"functions": functions})
        )
        files = {
            Path(folder, f"{index}.mlir"): program
            for index, program in enumerate(dict.fromkeys(programs))
        }
        for path, program in files.items():
            path.write_text(program)
        yield folder, files


def invoke(
    arguments: list[str], statuses: tuple[int, ...]
) -> subprocess.CompletedProcess[str]:
    program = os.environ.get("MEMLINT_TOOL", "mlir-memlint")
    # The callers spread their batches over the cores.
    done = subprocess.run(
        [program, *arguments, "--jobs=1"], capture_output=True, text=True, check=False
    )
    if done.returncode not in statuses:
        raise RuntimeError(f"{done.args} ended with {done.returncode}: {done.stderr}")
    return done


def check(
    programs: Iterable[str], functions: dict[str, str] = FUNCTIONS
) -> dict[str, list[Diagnostic]]:
    with saved(programs, functions) as (folder, files):
        if not files:
            return {}
        done = invoke(["check", "--format", "json", folder], (0, 1, 2))
    report = json.loads(done.stdout)
    # A skipped function is for the caller to judge, and any other failure is not.
    errors = done.stderr.count("mlir-memlint: error:")
    if errors != len(report.get("skippedFunctions", [])):
        raise RuntimeError(f"{done.args} failed: {done.stderr}")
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


def total(programs: Iterable[str]) -> list[int | None]:
    """The heap bytes that each `@main` takes at the most; None if that is unknown."""
    texts = [f"{program}\n// -----\n" for program in programs]
    with saved(["".join(texts)]) as (_, files):
        done = invoke(["plan", "--format=json", str(*files)], (0,))
    starts = list(accumulate(text.count("\n") for text in texts))
    totals: list[int | None] = [0] * len(texts)
    for each in json.loads(done.stdout)["programs"]:
        if each["entry"] == "main":
            peak = each["peakBytes"]
            totals[bisect(starts, each["line"])] = peak and peak - each["staticBytes"]
    return totals
