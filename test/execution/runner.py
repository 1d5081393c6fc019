"""Lowers programs and runs them, many to a process."""

from __future__ import annotations

import enum
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

from execution import cache, linking

# mlir-runner's -O0 still optimises machine code, which triples its time.
UNOPTIMISED = [
    "-O0",
    "--opt-bisect-limit=0",
    "--opt-bisect-verbose=false",
    "--regalloc=fast",
    "--optimize-regalloc=false",
]
BATCH_SIZE = 128
TIMEOUT_SECONDS = 300
# Starts the answer for a program that cannot be run.
FAILED = "!"


class Mode(enum.Enum):
    # Under the checking allocator.
    CHECKED = enum.auto()
    # With the C library's allocator, so that only a crash or a result tells.
    MALLOC = enum.auto()
    # The same, at -O3.
    OPTIMISED = enum.auto()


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
    # The most bytes that were allocated at once.
    peaks: tuple[int, ...] = field(default=(), compare=False)

    @property
    def all_faults(self) -> Fault:
        return reduce(Fault.__or__, self.faults, Fault.NONE)

    @property
    def is_clean(self) -> bool:
        return not self.error and not self.all_faults


def parse_behaviour(line: str) -> Behaviour:
    if line.startswith(FAILED):
        return Behaviour(error=line.removeprefix(FAILED))
    runs = [[int(part) for part in run.split(":")] for run in line.split()]
    return Behaviour(
        tuple(run[0] for run in runs),
        tuple(Fault(run[1]) for run in runs),
        peaks=tuple(run[2] for run in runs),
    )


def get_lowering(mode: Mode, has_tasks: bool) -> list[str]:
    allocator = "=use-generic-functions" * (mode == Mode.CHECKED)
    return [
        "--mlir-disable-threading",
        "--verify-each=false",
        "--expand-realloc",
        "--bufferization-lower-deallocations",
        "--convert-bufferization-to-memref",
        *["--async-to-async-runtime"] * has_tasks,
        "--convert-linalg-to-loops",
        "--expand-strided-metadata",
        "--lower-affine",
        "--convert-scf-to-cf",
        *["--convert-async-to-llvm"] * has_tasks,
        f"--finalize-memref-to-llvm{allocator}",
        "--convert-to-llvm",
        "--reconcile-unrealized-casts",
    ]


def pipe(command: list[str], data: bytes) -> bytes:
    return subprocess.run(
        command, input=data, capture_output=True, check=True, timeout=TIMEOUT_SECONDS
    ).stdout


class Runner:
    def __init__(self, mode: Mode = Mode.CHECKED, batch_size: int = BATCH_SIZE) -> None:
        self.mode = mode
        self.batch_size = batch_size
        allocator = cache.get_folder() / "checking-allocator.so"
        tools = Path(shutil.which("mlir-runner") or "mlir-runner").resolve().parent
        support = next((tools.parent / "lib").glob("libmlir_c_runner_utils.*"))
        self.command = ["mlir-runner", "-e", "entry", "--entry-point-result=void"]
        self.command.append(f"--shared-libs={allocator},{support}")
        self.command += ["-O3"] if mode == Mode.OPTIMISED else UNOPTIMISED
        sources = [allocator, Path(__file__), Path(linking.__file__)]
        self.salt = mode.name.encode() + b"".join(map(Path.read_bytes, sources))

    def run(self, programs: Iterable[str]) -> dict[str, Behaviour]:
        lines = cache.look_up(self.salt, programs, self.run_in_batches)
        return {program: parse_behaviour(line) for program, line in lines.items()}

    def run_in_batches(self, programs: list[str]) -> list[str]:
        lines: dict[str, str] = {}
        batches = [
            programs[start : start + self.batch_size]
            for start in range(0, len(programs), self.batch_size)
        ]
        while batches:
            batch = batches.pop()
            module = linking.link(batch)
            try:
                lines.update(zip(batch, self.run_module(module)))
            except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
                reason = (error.stderr or b"").decode(errors="replace") or str(error)
                if len(batch) == 1:
                    lines[batch[0]] = FAILED + reason.splitlines()[0]
                else:
                    batches += split_batch(batch, module, reason)
        return [lines[program] for program in programs]

    def run_module(self, module: str) -> list[str]:
        lowering = get_lowering(self.mode, has_tasks="async." in module)
        lowered = pipe(["mlir-opt", *lowering, "--emit-bytecode"], module.encode())
        return pipe(self.command, lowered).decode().splitlines()


def split_batch(batch: list[str], module: str, errors: str) -> list[list[str]]:
    """Sets apart the programs that the errors name, or else cuts the batch in two."""
    named = {
        linking.find_program(module, int(line))
        for line in re.findall(r"<stdin>\"?:(\d+):\d+\)?: error", errors)
    }
    apart = [[each] for index, each in enumerate(batch) if index in named]
    if not apart:
        return [batch[::2], batch[1::2]]
    rest = [each for index, each in enumerate(batch) if index not in named]
    return [*apart, rest] if rest else apart
