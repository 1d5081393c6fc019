#!/usr/bin/env python3
"""Checks that ten times the buffers cost at most 15 times the time and memory.

Each program has one planted use after free, which must be the only fault that
`check` reports. `plan` and `fix --apply arena` run on the program without it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from measuring import Run, find_faults, make_parser, print_header, print_row, run

TYPE = "memref<16xf32>"
PARAMETERS = "%at: index, %x: f32"
FAULT = "// planted"
SMALL, LARGE, LIMIT = 2_000, 20_000, 15
ROUNDS = 5


def allocate(index: int) -> Iterator[str]:
    yield f"%b{index} = memref.alloc() : {TYPE}"
    yield f"memref.store %x, %b{index}[%at] : {TYPE}"


def load(name: str) -> str:
    return f"%read_{name} = memref.load %{name}[%at] : {TYPE}"


def compare(index: int) -> Iterator[str]:
    yield load(f"b{index}")
    yield f"%c{index} = arith.cmpf olt, %read_b{index}, %x : f32"


def free(index: int) -> str:
    return f"memref.dealloc %b{index} : {TYPE}"


def plant(name: str) -> str:
    return f"memref.store %x, %{name}[%at] : {TYPE} {FAULT}"


def all_alive(count: int) -> Iterator[str]:
    yield f"func.func @f({PARAMETERS}) {{"
    for index in range(count):
        yield from allocate(index)
    yield from (load(f"b{index}") for index in range(count))
    yield from map(free, range(count))
    yield from (plant(f"b{count // 2}"), "return", "}")


def freed_in_both_arms(count: int) -> Iterator[str]:
    yield f"func.func @f({PARAMETERS}) {{"
    for index in range(count):
        yield from allocate(index)
    for index in range(count):
        yield from compare(index)
        yield from (f"scf.if %c{index} {{", free(index), "} else {", free(index), "}")
    yield from (plant(f"b{count // 2}"), "return", "}")


def chain_of_selects(count: int) -> Iterator[str]:
    yield f"func.func @f({PARAMETERS}) {{"
    last = "b0"
    yield from allocate(0)
    for index in range(1, count):
        yield from allocate(index)
        yield from compare(index)
        yield f"%s{index} = arith.select %c{index}, %{last}, %b{index} : {TYPE}"
        last = f"s{index}"
    yield load(last)
    yield from map(free, range(count))
    yield from (plant(last), "return", "}")


def deep_calls(count: int) -> Iterator[str]:
    """Each function has a buffer, and only the last frees what the first gives."""
    signature = f"({TYPE}, index, f32) -> ()"
    yield f"func.func @f({PARAMETERS}) {{"
    yield from allocate(0)
    yield f"call @f1(%b0, %at, %x) : {signature}"
    yield from (plant("b0"), "return", "}")
    for index in range(1, count):
        yield f"func.func private @f{index}(%b0: {TYPE}, %at: index, %x: f32) {{"
        yield from (*allocate(1), load("b1"), free(1))
        call = f"call @f{index + 1}(%b0, %at, %x) : {signature}"
        yield from (call if index + 1 < count else free(0), "return", "}")


def loop_nests(count: int) -> Iterator[str]:
    """Each buffer is computed from the last, by a parallel loop over tiles."""
    yield f"func.func @f({PARAMETERS}) {{"
    yield from allocate(0)
    for index in range(1, count):
        yield f"%b{index} = memref.alloc() : {TYPE}"
        yield "affine.parallel (%t) = (0) to (16) step (5) {"
        yield "affine.for %i = affine_map<(t) -> (t)>(%t)"
        yield "    to min affine_map<(t) -> (t + 5, 16)>(%t) {"
        yield f"%old = affine.load %b{index - 1}[15 - %i] : {TYPE}"
        yield "%new = arith.addf %old, %x : f32"
        yield from (f"affine.store %new, %b{index}[%i] : {TYPE}", "}", "}")
        yield free(index - 1)
    yield from (free(count - 1), plant("b0"), "return", "}")


Shape = Callable[[int], Iterator[str]]
SHAPES: dict[str, Shape] = {
    "all-alive": all_alive,
    "both-arms": freed_in_both_arms,
    "selects": chain_of_selects,
    "calls": deep_calls,
    "nests": loop_nests,
}
COMMANDS = {
    "check": ["check", "--format=json"],
    "plan": ["plan", "--format=json"],
    "fix": ["fix", "--apply=arena"],
}


class Cost(NamedTuple):
    cpu_seconds: float
    peak_bytes: int
    is_right: bool


def is_right(command: str, lines: list[str], result: Run) -> bool:
    if command == "check":
        line = next(n for n, line in enumerate(lines, 1) if FAULT in line)
        found = [(fault["code"], fault["line"]) for fault in find_faults(result)]
        return found == [("use-after-free", line)]
    expected = sum("memref.alloc" in line for line in lines) - 1
    if command == "plan":
        arenas = result.parse()["arenas"]
        return sum(len(arena["buffers"]) for arena in arenas) >= expected
    return result.status == 0 and result.output.count("memref.view") >= expected


def measure_once(tool: Path, command: str, shape: str, count: int) -> Cost:
    lines = list(SHAPES[shape](count))
    if command != "check":
        lines = [line for line in lines if FAULT not in line]
    result = run(tool, *COMMANDS[command], text="\n".join(lines) + "\n")
    return Cost(result.cpu_seconds, result.peak_bytes, is_right(command, lines, result))


def measure(tool: Path, command: str, shape: str) -> list[Cost]:
    """The medians for both sizes, run in turns so that noise falls on each."""
    runs: dict[int, list[Cost]] = {SMALL: [], LARGE: []}
    for count in [SMALL, LARGE] * ROUNDS:
        # A child's peak memory starts at its parent's, so the parent is new.
        with ProcessPoolExecutor(1) as pool:
            job = pool.submit(measure_once, tool, command, shape, count)
            runs[count].append(job.result())
    return [
        Cost(
            median_low(cost.cpu_seconds for cost in costs),
            median_low(cost.peak_bytes for cost in costs),
            all(cost.is_right for cost in costs),
        )
        for costs in runs.values()
    ]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=COMMANDS)
    options = parser.parse_args()
    print(f"From {SMALL:,} to {LARGE:,} buffers, start-up included.\n")
    print_header("Shape", "Command", "CPU seconds", "Ratio", "MiB", "Ratio", "Right")
    passed = True
    for name in options.shapes:
        for command in options.commands:
            small, large = measure(options.tool, command, name)
            time = large.cpu_seconds / small.cpu_seconds
            memory = large.peak_bytes / small.peak_bytes
            are_right = small.is_right and large.is_right
            passed &= are_right and max(time, memory) <= LIMIT
            print_row(
                name,
                f"`{command}`",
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
