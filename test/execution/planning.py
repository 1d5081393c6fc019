"""Holds the planner's rewrites and totals against execution."""

from __future__ import annotations

import re
from collections.abc import Sequence

from execution import tool, upstream
from execution.generator.kernels import KernelGenerator
from execution.generator.networks import NetworkGenerator
from execution.properties import Trial
from execution.report import Case
from execution.runner import Fault

NETWORK_FIXES = {
    "banks-single": "--apply arena --banks single",
    "banks-auto": "--apply arena --banks auto",
    "banks-fast": "--apply in-place,arena --banks fast --arena-mode global",
    "network-arena": "--apply program-arena",
    "network-arena-global": "--apply in-place,program-arena --arena-mode global",
}
KERNEL_FIXES = {"in-place": "--apply in-place", "gaps": "--apply in-place,arena"}
BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
FREE = "--buffer-deallocation-pipeline"
ALIGNMENT = re.compile(r" \{alignment = \d+ : i64(, memlint[^}]*)?\}")


def get_passes(seed: int) -> tuple[str, ...]:
    bufferize = f"{BUFFERIZE} allow-return-allocs-from-loops"
    if seed % 3 == 0:
        bufferize += " function-boundary-type-conversion=identity-layout-map"
    free = FREE + "=private-function-dynamic-ownership" * (seed % 5 == 0)
    return (bufferize, *["--canonicalize"] * (seed % 7 < 4), free)


def make_networks(seeds: Sequence[int]) -> dict[int, str]:
    drafts = {seed: NetworkGenerator(seed).program() for seed in seeds}
    made = upstream.run_passes(drafts, get_passes)
    return {seed: program for seed, program in made.items() if program}


def check_totals(trial: Trial, programs: dict[str, str], exact: set[str]) -> None:
    """No run may take more than `@main`'s total, nor less if its name is in `exact`."""
    # A total leaves out the allocator's padding, and what a library allocates.
    plain = {n: ALIGNMENT.sub("", p) for n, p in programs.items() if "//lib" not in p}
    behaviours = trial.runner.run(plain.values())
    for (name, program), total in zip(plain.items(), tool.total(plain.values())):
        measured = max(behaviours[program].peaks, default=0)
        if total is None or behaviours[program].error:
            trial.report.count(["totals"])
            continue
        trial.report.count(["totals"], bounded=True, exact=total == measured)
        if total < measured or (name in exact and total != measured):
            detail = f"the total is {total}, and a run takes {measured}"
            trial.report.failures.append(Case("total", name, detail, program))


def check_networks(trial: Trial, seeds: Sequence[int]) -> None:
    made = make_networks(seeds)
    trial.behaviours |= trial.runner.run(made.values())
    # Upstream's pipeline itself leaks in some, and fails to lower others.
    programs = {
        f"{seed}.network": program
        for seed, program in made.items()
        if not trial.behaviours[program].error
        and not trial.behaviours[program].all_faults & ~Fault.LEAK
    }
    trial.report.counts["networks"] += len(programs)
    for label, flags in NETWORK_FIXES.items():
        for program in trial.apply(label, flags, programs).values():
            trial.report.counts[f"{label}: banked"] += "%arena_bank_1" in program
            has_malloc = re.search(r"memref\.alloc\(|bufferization\.clone", program)
            trial.report.counts[f"{label}: no malloc"] += not has_malloc
    straight = {
        name
        for name, program in programs.items()
        if NetworkGenerator(int(name.partition(".")[0])).is_straight
        and trial.behaviours[program].is_clean
    }
    check_totals(trial, programs, straight)


def check_kernels(trial: Trial, seeds: Sequence[int]) -> None:
    programs = {f"{seed}.kernels": KernelGenerator(seed).program() for seed in seeds}
    trial.behaviours |= trial.runner.run(programs.values())
    for name, program in programs.items():
        if not trial.behaviours[program].is_clean:
            raise RuntimeError(f"{name} is wrong: {trial.behaviours[program]}")
    for label, flags in KERNEL_FIXES.items():
        for program in trial.apply(label, flags, programs).values():
            trial.report.counts[f"{label}: cut at a gap"] += "%again_" in program
