#!/usr/bin/env python3
"""Checks that ten times the buffers cost at most 15 times the time and memory.

Each program has one planted use after free, which must be the only fault that
`check` reports. `plan` and `fix --apply arena` run on the program without it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import Run, find_faults, make_parser, print_header, print_row, run

TYPE = "memref<16xf32>"
PARAMETERS = "%at: index, %x: f32"
FAULT = "// planted"
SMALL, LARGE, LIMIT = 2_000, 20_000, 15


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


Shape = Callable[[int], Iterator[str]]
SHAPES: dict[str, Shape] = {
    "all-alive": all_alive,
    "both-arms": freed_in_both_arms,
    "selects": chain_of_selects,
    "calls": deep_calls,
}
COMMANDS = {
    "check": ["check", "--format=json"],
    "plan": ["plan", "--format=json"],
    "fix": ["fix", "--apply=arena"],
}


def measure(tool: Path, command: str, lines: list[str]) -> tuple[Run, bool]:
    """The quickest of three runs, and whether its answer is right."""
    if command != "check":
        lines = [line for line in lines if FAULT not in line]
    text = "\n".join(lines) + "\n"
    runs = (run(tool, *COMMANDS[command], text=text) for _ in range(3))
    best = min(runs, key=lambda result: result.cpu_seconds)
    if command == "check":
        line = next(n for n, line in enumerate(lines, 1) if FAULT in line)
        found = [(fault["code"], fault["line"]) for fault in find_faults(best)]
        return best, found == [("use-after-free", line)]
    if command == "plan":
        planned = sum(len(arena["buffers"]) for arena in best.parse()["arenas"])
        return best, planned >= text.count("memref.alloc") - 1
    return best, best.status == 0 and (
        best.output.count("memref.view") >= text.count("memref.alloc") - 1
    )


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
            (small, small_is_right), (large, large_is_right) = (
                measure(options.tool, command, list(SHAPES[name](count)))
                for count in (SMALL, LARGE)
            )
            time = large.cpu_seconds / small.cpu_seconds
            memory = large.peak_bytes / small.peak_bytes
            is_right = small_is_right and large_is_right
            passed &= is_right and max(time, memory) <= LIMIT
            print_row(
                name,
                f"`{command}`",
                f"{small.cpu_seconds:.2f} to {large.cpu_seconds:.2f}",
                f"{time:.1f}",
                f"{small.peak_bytes >> 20} to {large.peak_bytes >> 20}",
                f"{memory:.1f}",
                "yes" if is_right else "no",
            )
    if not passed:
        sys.exit(f"a ratio is over {LIMIT}, or an answer is wrong")


if __name__ == "__main__":
    main()
