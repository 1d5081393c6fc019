"""Lowers programs and runs them under the checking allocator, many to a process."""

from __future__ import annotations

import enum
import hashlib
import os
import re
import shutil
import sqlite3
import subprocess
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

LOWERING = [
    "--mlir-disable-threading",
    "--expand-realloc",
    "--bufferization-lower-deallocations",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--finalize-memref-to-llvm=use-generic-functions",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
WITH_INPUTS = "(i1, i1, i1, index) -> i32"
WITHOUT_INPUTS = "() -> i32"
BATCH_SIZE = 64
TIMEOUT_SECONDS = 300


class Fault(enum.Flag):
    """CheckingAllocator.cpp has the same numbers."""

    NONE = 0
    LEAK = 1
    DOUBLE_FREE = 2
    USE_AFTER_FREE = 4
    INVALID_FREE = 8
    OVERFLOW = 16
    CRASH = 32

    def describe(self) -> str:
        found = [str(each.name) for each in Fault if each and each in self]
        return "+".join(found).lower().replace("_", "-") or "clean"


@dataclass(frozen=True)
class Behaviour:
    """What a program does on each of its inputs."""

    results: tuple[int, ...] = ()
    faults: tuple[Fault, ...] = ()
    # Why the program could not be run at all.
    error: str = ""

    @property
    def all_faults(self) -> Fault:
        return reduce(Fault.__or__, self.faults, Fault.NONE)

    @property
    def is_clean(self) -> bool:
        return not self.error and not self.all_faults


def parse_behaviour(line: str) -> Behaviour:
    pairs = [pair.split(":") for pair in line.split()]
    return Behaviour(
        tuple(int(result) for result, _ in pairs),
        tuple(Fault(int(faults)) for _, faults in pairs),
    )


def link(programs: list[str]) -> str:
    """One module whose `@entry` runs each program's `@main`."""
    parts, calls = [], []
    for index, program in enumerate(programs):
        type_, run = WITH_INPUTS, "@runOnAllInputs"
        if "@main()" in program:
            type_, run = WITHOUT_INPUTS, "@runWithoutInputs"
        body = re.sub(r"(?ms)^module \{$(.*)^\}$", r"\1", program)
        parts.append(re.sub(r"(@|#(?=map|set))", rf"\1p{index}_", body))
        calls.append(f"%f{index} = func.constant @p{index}_main : {type_}")
        calls.append(f"func.call {run}(%f{index}) : ({type_}) -> ()")
    parts.append(f"func.func private @runOnAllInputs({WITH_INPUTS})")
    parts.append(f"func.func private @runWithoutInputs({WITHOUT_INPUTS})")
    return "\n".join([*parts, "func.func @entry() {", *calls, "return", "}"])


def pipe(command: list[str], data: bytes) -> bytes:
    return subprocess.run(
        command, input=data, capture_output=True, check=True, timeout=TIMEOUT_SECONDS
    ).stdout


class Runner:
    """Remembers every run in the build folder, since no run involves our tool."""

    def __init__(self) -> None:
        folder = Path(os.environ["MEMLINT_BUILD_DIR"], "test", "execution").resolve()
        allocator = folder / "checking-allocator.so"
        tools = Path(shutil.which("mlir-runner") or "mlir-runner").resolve().parent
        support = next((tools.parent / "lib").glob("libmlir_c_runner_utils.*"))
        self.command = ["mlir-runner", "-e", "entry", "--entry-point-result=void"]
        self.command.append(f"--shared-libs={allocator},{support}")
        self.cache = folder / "runs.sqlite"
        version = pipe(["mlir-runner", "--version"], b"")
        self.salt = version + allocator.read_bytes() + Path(__file__).read_bytes()

    def run(self, programs: Iterable[str]) -> dict[str, Behaviour]:
        salted = hashlib.sha256(self.salt).hexdigest()
        keys = {
            program: hashlib.sha256((salted + program).encode()).digest()
            for program in programs
        }
        found: dict[str, Behaviour] = {}
        with closing(sqlite3.connect(self.cache, 60, isolation_level=None)) as cache:
            cache.execute("PRAGMA synchronous = OFF")
            cache.execute("CREATE TABLE IF NOT EXISTS runs (key PRIMARY KEY, line)")
            for program, key in keys.items():
                rows = cache.execute("SELECT line FROM runs WHERE key = ?", [key])
                for (line,) in rows.fetchall():
                    found[program] = parse_behaviour(line)
            missing = [program for program in keys if program not in found]
            batches = [
                missing[start : start + BATCH_SIZE]
                for start in range(0, len(missing), BATCH_SIZE)
            ]
            while batches:
                batch = batches.pop()
                try:
                    lines = self.run_batch(batch)
                except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as e:
                    if len(batch) > 1:
                        batches += [batch[::2], batch[1::2]]
                    else:
                        reason = (e.stderr or b"").decode(errors="replace") or str(e)
                        found[batch[0]] = Behaviour(error=reason.splitlines()[0])
                    continue
                found.update(zip(batch, map(parse_behaviour, lines)))
                cache.executemany(
                    "INSERT OR REPLACE INTO runs VALUES (?, ?)",
                    zip((keys[program] for program in batch), lines),
                )
        return found

    def run_batch(self, programs: list[str]) -> list[str]:
        lowered = pipe(
            ["mlir-opt", *LOWERING, "--emit-bytecode"], link(programs).encode()
        )
        return pipe(self.command, lowered).decode().splitlines()
