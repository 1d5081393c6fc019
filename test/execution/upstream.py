"""Frees a program's buffers with MLIR's own passes."""

from __future__ import annotations

import random
import subprocess
from collections import defaultdict

SEPARATOR = "// -----\n"
TO_CF = "--convert-scf-to-cf"


def choose_passes(seed: int, program: str) -> tuple[str, ...]:
    """Any four seeds in a row have both ways of freeing, with and without `cf`."""
    choices = random.Random(seed)
    is_pipeline, is_cf = seed & 1, seed & 2
    free = "--buffer-deallocation-pipeline"
    if not is_pipeline:
        free = "--ownership-based-buffer-deallocation"
    if choices.random() < 0.3:
        free += "=private-function-dynamic-ownership"
    if not is_cf:
        return (free,)
    # The passes take branches between blocks, but not cycles of them.
    has_loops = "scf.for" in program or "scf.while" in program
    return (free, TO_CF) if has_loops or choices.random() < 0.3 else (TO_CF, free)


def run_passes(jobs: list[tuple[str, tuple[str, ...]]]) -> list[str]:
    """Runs each program through its passes, with one process for each list."""
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, (_, passes) in enumerate(jobs):
        groups[passes].append(index)
    outputs: dict[int, str] = {}
    for passes, indices in groups.items():
        printed = subprocess.run(
            ["mlir-opt", "--split-input-file", "--mlir-disable-threading", *passes],
            input=SEPARATOR.join(jobs[index][0] for index in indices),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        outputs.update(zip(indices, printed.split(SEPARATOR)))
    return [outputs[index].rstrip() + "\n" for index in range(len(jobs))]
