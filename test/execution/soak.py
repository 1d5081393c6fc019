"""Checks mlir-memlint against execution on many generated programs."""

from __future__ import annotations

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from execution import planning
from execution.properties import REFACTORING_LABELS, REFACTORINGS, Trial
from execution.report import Report, save, summarise

SEEDS_PER_TRIAL = 100
LABELS = [*REFACTORING_LABELS, *planning.NETWORK_FIXES, *planning.KERNEL_FIXES]
# What README.md claims.
GATES = [("faults", "reported", 0.998), ("insert-dealloc", "cured", 0.99)]


def run_trial(seeds: range, only_planning: bool) -> Report:
    trial = Trial()
    trial.add_generated(seeds)
    # A network takes longer to run than any other program.
    planning.check_networks(trial, seeds if only_planning else seeds[::3])
    planning.check_kernels(trial, seeds)
    planning.check_totals(trial, trial.clean | trial.leaking, set())
    if not only_planning:
        return trial.run()
    for label in ("program-arena", "program-arena-global"):
        trial.apply(label, REFACTORINGS[label], trial.clean)
    trial.check_optimised()
    return trial.report


def run_trials(seeds: range, jobs: int, only_planning: bool = False) -> Report:
    run = partial(run_trial, only_planning=only_planning)
    size = min(SEEDS_PER_TRIAL, -(-len(seeds) // jobs))
    batches = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    report = Report()
    with ThreadPoolExecutor(jobs) as pool:
        for index, each in enumerate(pool.map(run, batches), 1):
            report.merge(each)
            if sys.stderr.isatty():
                print(f"{index}/{len(batches)}", end="\r", file=sys.stderr)
    return report


def find_missed_gates(report: Report) -> list[str]:
    missed = ["harm or a false alarm"] * bool(report.failures)
    for label, part, least in GATES:
        if report.counts[f"{label}: {part}"] < least * report.counts[label]:
            missed.append(f"{label}: under {least:.1%} {part}")
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--programs", type=int, default=2000, metavar="N")
    parser.add_argument("--first-seed", type=int, default=0, metavar="N")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N")
    parser.add_argument(
        "--only-planning", action="store_true", help="plan, and try no other fix"
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(os.environ["MEMLINT_BUILD_DIR"], "soak"),
        help="where to save each program that fails or falls short",
    )
    options = parser.parse_args()
    if options.programs < 1 or options.jobs < 1:
        parser.error("--programs and --jobs must be at least 1")

    seeds = range(options.first_seed, options.first_seed + options.programs)
    report = run_trials(seeds, options.jobs, options.only_planning)
    print(summarise(report, LABELS))
    if cases := report.failures + report.shortfalls:
        save(cases, options.output)
        print(f"Saved in {options.output}")
    missed = find_missed_gates(report)
    print(f"Did not pass: {'; '.join(missed)}" if missed else "Passed")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
