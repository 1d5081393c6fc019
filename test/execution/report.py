"""What a soak has counted, and how it is shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path


@dataclass(frozen=True)
class Case:
    """A program that fell short, and what a fix made of it."""

    kind: str
    name: str
    detail: str
    program: str
    fixed: str = ""


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    # Each of these breaks a promise.
    failures: list[Case] = field(default_factory=list)
    # A few of these are allowed.
    shortfalls: list[Case] = field(default_factory=list)

    traits: set[str] = field(default_factory=set)

    def count(self, labels: Iterable[str], **parts: bool) -> None:
        """Counts a program under each label, and under `LABEL: PART` if that holds."""
        for label in labels:
            self.counts[label] += 1
            for part, holds in parts.items():
                self.counts[f"{label}: {part.replace('_', ' ')}"] += holds

    def merge(self, other: Report) -> None:
        self.counts.update(other.counts)
        self.failures += other.failures
        self.shortfalls += other.shortfalls
        self.traits |= other.traits

    def share(self, part: str, whole: str) -> float:
        return self.counts[part] / max(self.counts[whole], 1)


def format_row(report: Report, title: str, label: str, *parts: str) -> str:
    counts, cells = report.counts, []
    for part in parts:
        count = counts[f"{label}: {part}"]
        # Rounded down, so that one miss in thousands does not read as 100%.
        per_mille = 1000 * count // max(counts[label], 1)
        cells.append(f"{count} {part} ({per_mille / 10}%)")
    return f"{title:<36}{counts[label]:>6}  {', '.join(cells)}"


def format_traits(report: Report) -> list[str]:
    columns = {
        "clean": "false alarms",
        "all faults": "reported",
        "insert-dealloc": "cured",
        "fixes": "harmed",
    }
    rows = [f"{'Programs with':<30}" + "".join(f"{p:>14}" for p in columns.values())]
    for trait in sorted(report.traits):
        cells = [
            f"{report.counts[f'{label} with {trait}: {part}']}"
            f"/{report.counts[f'{label} with {trait}']}"
            for label, part in columns.items()
        ]
        rows.append(f"{trait:<30}" + "".join(f"{cell:>14}" for cell in cells))
    return rows


def summarise(report: Report, refactorings: Iterable[str]) -> str:
    row = partial(format_row, report)
    rows = [
        row("Correct programs", "clean", "false alarms", "leaks by convention"),
        row("Freed by insert-dealloc", "repaired", "false alarms"),
        row("Confirmed faults", "all faults", "reported"),
        row("  in sight of the analysis", "faults", "reported"),
        row("    a free dropped", "faults by drop", "reported"),
        row("    a free repeated", "faults by repeat", "reported"),
        row("    a free advanced", "faults by advance", "reported"),
        row("    made by upstream's passes", "faults by upstream", "reported"),
        row("  behind a documented limit", "hidden faults", "reported"),
        row("insert-dealloc on unfreed programs", "insert-dealloc", "harmed", "cured"),
        row("  that call an undeclared function", "undeclared", "harmed", "cured"),
        row("  that were lowered first", "lowered", "harmed", "cured"),
        row("Safe repairs on faults", "repairs", "harmed", "cured"),
        row("  beside @dealloc_helper", "repairs-with-helper", "harmed", "cured"),
        *(row(label, label, "harmed", "changed") for label in refactorings),
        row("Networks in a global arena", "network-arena-global", "no malloc"),
        row("Networks in arenas", "banks-auto", "banked"),
        row("Chains of ops in an arena", "gaps", "cut at a gap"),
        row("Totals against a run", "totals", "bounded", "exact"),
        row("Fixed, and run at -O3 with malloc", "optimised", "harmed"),
        row("All fixes", "fixes", "harmed", "changed"),
    ]
    if report.traits:
        rows += ["", *format_traits(report), ""]
    if skipped := report.counts["skipped"]:
        rows.append(f"Skipped: mlir-opt failed to free {skipped}")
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
