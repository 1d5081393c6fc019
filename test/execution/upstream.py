"""Frees a program's buffers with MLIR's own passes."""

from __future__ import annotations

import random
import subprocess
from collections import defaultdict

SEPARATOR = "// -----\n"
TO_CF = "--convert-scf-to-cf"


def uses_cf(seed: int) -> bool:
    return bool(seed & 2)


def choose_passes(seed: int, program: str) -> tuple[str, ...]:
    """Any four seeds in a row have both ways of freeing, with and without `cf`."""
    choices = random.Random(seed)
    free = "--buffer-deallocation-pipeline"
    if seed % 2 == 0:
        free = "--ownership-based-buffer-deallocation"
    if choices.random() < 0.3:
        free += "=private-function-dynamic-ownership"
    if not uses_cf(seed):
        return (free,)
    # The passes take branches between blocks, but not cycles of them.
    has_loops = "scf.for" in program or "scf.while" in program
    return (free, TO_CF) if has_loops or choices.random() < 0.3 else (TO_CF, free)


def run_together(programs: list[str], passes: tuple[str, ...]) -> list[str]:
    if not programs:
        return []
    done = subprocess.run(
        ["mlir-opt", "--split-input-file", "--mlir-disable-threading", *passes],
        input=SEPARATOR.join(programs),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode == 0:
        return [part.rstrip() + "\n" for part in done.stdout.split(SEPARATOR)]
    if len(programs) == 1:
        return [""]
    return [run_together([program], passes)[0] for program in programs]


def run_passes(jobs: list[tuple[str, tuple[str, ...]]]) -> list[str]:
    """Runs each program through its passes. Empty where mlir-opt fails on it."""
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, (_, passes) in enumerate(jobs):
        groups[passes].append(index)
    outputs: dict[int, str] = {}
    for passes, indices in groups.items():
        programs = [jobs[index][0] for index in indices]
        outputs.update(zip(indices, run_together(programs, passes)))
    return [outputs[index] for index in range(len(jobs))]
