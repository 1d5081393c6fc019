#!/usr/bin/env python3
"""Checks that ten times the input costs at most 15 times the time and memory.

Giving up is quick, so each answer is checked too: the faults must be found, and
the fixes must be made and leave no fault behind.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import shapes
from measuring import Run, find_faults, make_parser, print_header, print_row, run
from shapes import FAULT, Shape

LIMIT = 15


class Outcome(NamedTuple):
    tool: Path
    size: int
    lines: list[str]
    result: Run

    def count_allocs(self) -> int:
        return sum("memref.alloc" in line for line in self.lines)


def finds_planted_fault(outcome: Outcome) -> bool:
    line = next(n for n, line in enumerate(outcome.lines, 1) if FAULT in line)
    found = [(fault["code"], fault["line"]) for fault in find_faults(outcome.result)]
    return found == [("use-after-free", line)]


def plans_every_buffer(outcome: Outcome) -> bool:
    planned = sum(len(arena["buffers"]) for arena in outcome.result.parse()["arenas"])
    return planned >= outcome.count_allocs() - 1


def makes_arena(outcome: Outcome) -> bool:
    views = outcome.result.output.count("memref.view")
    return outcome.result.status == 0 and views >= outcome.count_allocs() - 1


def finds_one_leak(outcome: Outcome) -> bool:
    """Status 1 also says that the whole function was analysed."""
    result = outcome.result
    return result.status == 1 and result.output.count("[leak-on-path]") == 1


def offers_fix_for_each_leak(outcome: Outcome) -> bool:
    results = outcome.result.parse()["runs"][0]["results"]
    leaks = [each for each in results if each["ruleId"] == "leak-on-path"]
    return len(leaks) == outcome.size and all("fixes" in leak for leak in leaks)


def cures(outcome: Outcome) -> bool:
    result = outcome.result
    if result.status != 0 or " 0 refused" not in result.errors:
        return False
    return run(outcome.tool, "check", text=result.output).status == 0


def hoists_every_alloc(outcome: Outcome) -> bool:
    before_loop = outcome.result.output.partition("scf.for")[0]
    return cures(outcome) and before_loop.count("memref.alloc") == outcome.size


def blames_each_callee(outcome: Outcome) -> bool:
    """Each fix must be refused for the leak that it alone would cause."""
    refusals = outcome.result.errors.splitlines()[:-1]
    return len(refusals) == outcome.size and all(
        f"would cause a missing-dealloc: %b{index} " in refusal
        for index, refusal in enumerate(refusals)
    )


class Case(NamedTuple):
    name: str
    shape: Shape
    command: str
    size: int
    is_right: Callable[[Outcome], bool]


# Each has a planted use after free, which only `check` is given.
PLANTED = {
    "all-alive": shapes.all_alive,
    "both-arms": shapes.freed_in_both_arms,
    "selects": shapes.chain_of_selects,
    "calls": shapes.deep_calls,
    "nests": shapes.loop_nests,
}
SARIF = "check --format sarif"
CASES = [
    *(
        Case(name, shape, command, 2_000, is_right)
        for name, shape in PLANTED.items()
        for command, is_right in [
            ("check --format json", finds_planted_fault),
            ("plan --format json", plans_every_buffer),
            ("fix --apply arena", makes_arena),
        ]
    ),
    Case("exits", shapes.early_exits, SARIF, 20, offers_fix_for_each_leak),
    Case("exits", shapes.early_exits, "fix", 20, cures),
    Case("live-exits", shapes.live_exits, "fix", 20, cures),
    Case("callees", shapes.freeing_callees, "fix", 40, blames_each_callee),
    Case("switch", shapes.wide_switch, "check", 300, finds_one_leak),
    Case("loop", shapes.busy_loop, "fix --apply hoist", 1_000, hoists_every_alloc),
    Case("replaced", shapes.replaced_buffers, "fix", 100, cures),
    Case("replaced-cf", shapes.replaced_in_blocks, "fix", 100, cures),
]


class Cost(NamedTuple):
    cpu_seconds: float
    peak_bytes: int
    is_right: bool


def measure_once(tool: Path, case: Case, size: int) -> Cost:
    lines = list(case.shape(size))
    if not case.command.startswith("check"):
        lines = [line for line in lines if FAULT not in line]
    result = run(tool, *case.command.split(), text="\n".join(lines) + "\n")
    is_right = case.is_right(Outcome(tool, size, lines, result))
    return Cost(result.cpu_seconds, result.peak_bytes, is_right)


def measure(tool: Path, case: Case, sizes: list[int], rounds: int) -> list[Cost]:
    """The medians for each size, run in turns so that noise falls on each."""
    runs: dict[int, list[Cost]] = {size: [] for size in sizes}
    for size in sizes * rounds:
        # A child's peak memory starts at its parent's, so the parent is new.
        with ProcessPoolExecutor(1) as pool:
            runs[size].append(pool.submit(measure_once, tool, case, size).result())
    return [
        Cost(
            median_low(cost.cpu_seconds for cost in costs),
            median_low(cost.peak_bytes for cost in costs),
            all(cost.is_right for cost in costs),
        )
        for costs in runs.values()
    ]


def main() -> None:
    names = list(dict.fromkeys(case.name for case in CASES))
    commands = ["check", "plan", "fix"]
    parser = make_parser(__doc__)
    parser.add_argument("--shapes", nargs="+", choices=names, default=names)
    parser.add_argument("--commands", nargs="+", choices=commands, default=commands)
    parser.add_argument("--times", type=int, default=1, help="multiplies every size")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each size")
    options = parser.parse_args()
    print("Start-up is included.\n")
    print_header(
        "Shape", "Command", "Size", "CPU seconds", "Ratio", "MiB", "Ratio", "Right"
    )
    passed = True
    for case in CASES:
        command = case.command.split()[0]
        if case.name not in options.shapes or command not in options.commands:
            continue
        size = case.size * options.times
        small, large = measure(options.tool, case, [size, 10 * size], options.rounds)
        time = large.cpu_seconds / small.cpu_seconds
        memory = large.peak_bytes / small.peak_bytes
        are_right = small.is_right and large.is_right
        passed &= are_right and max(time, memory) <= LIMIT
        print_row(
            case.name,
            f"`{case.command}`",
            f"{size:,} to {10 * size:,}",
            f"{small.cpu_seconds:.2f} to {large.cpu_seconds:.2f}",
            f"{time:.1f}",
            f"{small.peak_bytes >> 20} to {large.peak_bytes >> 20}",
            f"{memory:.1f}",
            "yes" if are_right else "no",
        )
    if not passed:
        sys.exit(f"a ratio is over {LIMIT}, or an answer is wrong")


if __name__ == "__main__":
    main()
