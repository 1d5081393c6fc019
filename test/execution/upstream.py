"""Runs MLIR's own passes, above all those that free a program's buffers."""

from __future__ import annotations

import random
import subprocess
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from execution import cache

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


def run_passes(
    programs: dict[int, str], get_passes: Callable[[int], tuple[str, ...]]
) -> dict[int, str]:
    """Runs each seed's program through its passes. Empty where mlir-opt fails."""
    groups: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for seed, program in programs.items():
        if program and (passes := get_passes(seed)):
            groups[passes].append(seed)
    outputs = dict(programs)
    for passes, seeds in groups.items():
        found = cache.look_up(
            " ".join(passes).encode(),
            (programs[seed] for seed in seeds),
            partial(run_together, passes=passes),
        )
        outputs |= {seed: found[programs[seed]] for seed in seeds}
    return outputs
