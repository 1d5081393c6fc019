"""Checks mlir-memlint against execution on many generated programs."""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from execution.properties import REFACTORINGS, Case, Report, Trial

SEEDS_PER_TRIAL = 25
MIN_SHARE_REPORTED = 0.95
MIN_SHARE_CURED = 0.90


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


def summarise(report: Report) -> str:
    counts = report.counts

    def row(title: str, label: str, *parts: str) -> str:
        cells = []
        for part in parts:
            count = counts[f"{label}: {part}"]
            # Rounded down, so that one miss in thousands does not read as 100%.
            per_mille = 1000 * count // max(counts[label], 1)
            cells.append(f"{count} {part} ({per_mille / 10}%)")
        return f"{title:<32}{counts[label]:>6}  {', '.join(cells)}"

    rows = [
        row("Correct programs", "clean", "false alarms"),
        row("Freed by insert-dealloc", "repaired", "false alarms"),
        row("Confirmed faults", "faults", "reported"),
        row("  a free dropped", "faults by drop", "reported"),
        row("  a free repeated", "faults by repeat", "reported"),
        row("  a free advanced", "faults by advance", "reported"),
        row("  made by upstream's passes", "faults by upstream", "reported"),
        row("insert-dealloc with no free", "insert-dealloc", "harmed", "clean"),
        row("Safe repairs on faults", "repairs", "harmed", "clean"),
        row("  beside @dealloc_helper", "repairs-with-helper", "harmed", "clean"),
    ]
    for label in [*REFACTORINGS, "arena-on-leaks"]:
        rows.append(row(label, label, "harmed", "changed"))
    if counts["skipped"]:
        rows.append(f"Skipped: mlir-opt failed to free {counts['skipped']}")
    for title, cases in ("Failed", report.failures), ("Short", report.shortfalls):
        for kind, count in Counter(case.kind for case in cases).items():
            rows.append(f"{title}: {kind} on {count}")
    return "\n".join(rows)


def save(cases: list[Case], folder: Path) -> None:
    for case in cases:
        path = folder / case.kind / f"{case.name}.mlir"
        path.parent.mkdir(parents=True, exist_ok=True)
        # At the end, so that the line numbers in the detail hold.
        path.write_text(f"{case.program}// {case.detail}\n")
        if case.fixed:
            path.with_suffix(".fixed.mlir").write_text(case.fixed)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--programs", type=int, default=1024, metavar="N")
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
    print(summarise(report))
    if cases := report.failures + report.shortfalls:
        save(cases, options.output)
        print(f"Saved in {options.output}")
    return int(
        bool(report.failures)
        or report.share("faults: reported", "faults") < MIN_SHARE_REPORTED
        or report.share("insert-dealloc: clean", "insert-dealloc") < MIN_SHARE_CURED
    )


if __name__ == "__main__":
    sys.exit(main())
