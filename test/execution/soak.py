"""Checks mlir-memlint against execution on many generated programs."""

from __future__ import annotations

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from execution.properties import REFACTORING_LABELS, Trial
from execution.report import Report, save, summarise

SEEDS_PER_TRIAL = 100
# What README.md claims.
GATES = [("faults", "reported", 0.999), ("insert-dealloc", "cured", 0.99)]


def run_trial(seeds: range) -> Report:
    trial = Trial()
    trial.add_generated(seeds)
    return trial.run()


def run_trials(seeds: range, jobs: int) -> Report:
    size = min(SEEDS_PER_TRIAL, -(-len(seeds) // jobs))
    batches = [seeds[start : start + size] for start in range(0, len(seeds), size)]
    report = Report()
    with ThreadPoolExecutor(jobs) as pool:
        for index, each in enumerate(pool.map(run_trial, batches), 1):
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
        "--output",
        type=Path,
        default=Path(os.environ["MEMLINT_BUILD_DIR"], "soak"),
        help="where to save each program that fails or falls short",
    )
    options = parser.parse_args()
    if options.programs < 1 or options.jobs < 1:
        parser.error("--programs and --jobs must be at least 1")

    seeds = range(options.first_seed, options.first_seed + options.programs)
    report = run_trials(seeds, options.jobs)
    print(summarise(report, REFACTORING_LABELS))
    if cases := report.failures + report.shortfalls:
        save(cases, options.output)
        print(f"Saved in {options.output}")
    missed = find_missed_gates(report)
    print(f"Did not pass: {'; '.join(missed)}" if missed else "Passed")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
