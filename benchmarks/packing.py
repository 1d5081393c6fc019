#!/usr/bin/env python3
"""Plans packing instances with the real `plan` command.

An instance is a CSV file with the columns lower, upper and size. It becomes a
function whose first and last uses give those lifetimes. Each plan is checked
here against the CSV. Times are CPU seconds of the whole command.
"""

from __future__ import annotations

import csv
import random
import sys
from pathlib import Path
from typing import NamedTuple

from measuring import find_files, make_parser, print_header, print_row, run


class Buffer(NamedTuple):
    lower: int
    upper: int
    size: int


class Plan(NamedTuple):
    height: int
    bound: int
    is_optimal: bool
    seconds: float

    def describe(self) -> str:
        return f"{self.height / self.bound:.4f}{'*' if self.is_optimal else ''}"


def read_instance(path: Path) -> list[Buffer]:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    return [Buffer(int(r["lower"]), int(r["upper"]), int(r["size"])) for r in rows]


def reverse(buffers: list[Buffer]) -> list[Buffer]:
    return [Buffer(-b.upper, -b.lower, b.size) for b in buffers]


def shuffle(buffers: list[Buffer]) -> list[Buffer]:
    return random.Random(0).sample(buffers, len(buffers))


def list_events(buffers: list[Buffer]) -> list[tuple[int, bool, int]]:
    """Time, whether it is a start, and index. Ends come first at one time."""
    starts = [(b.lower, True, index) for index, b in enumerate(buffers)]
    ends = [(b.upper, False, index) for index, b in enumerate(buffers)]
    return sorted(starts + ends)


def write_function(buffers: list[Buffer]) -> str:
    types = [f"memref<{b.size}xi8>" for b in buffers]
    lines = ["func.func @instance(%at: index, %byte: i8) {"]
    for index, memref in enumerate(types):
        lines.append(f"  %b{index} = memref.alloc() {{alignment = 1}} : {memref}")
    for _, is_start, index in list_events(buffers):
        use = "memref.store %byte," if is_start else f"%v{index} = memref.load"
        lines.append(f"  {use} %b{index}[%at] : {types[index]}")
    for index, memref in enumerate(types):
        lines.append(f"  memref.dealloc %b{index} : {memref}")
    return "\n".join([*lines, "  return", "}", ""])


def check_offsets(buffers: list[Buffer], offsets: list[int], height: int) -> None:
    alive: dict[int, tuple[int, int]] = {}
    for _, is_start, index in list_events(buffers):
        if not is_start:
            del alive[index]
            continue
        begin, end = offsets[index], offsets[index] + buffers[index].size
        if end > height or any(a < end and begin < b for a, b in alive.values()):
            sys.exit(f"buffer {index} overlaps another or leaves the arena")
        alive[index] = (begin, end)


def plan(tool: Path, buffers: list[Buffer], *flags: str) -> Plan:
    result = run(tool, "plan", "--format=json", *flags, text=write_function(buffers))
    (arena,) = result.parse()["arenas"]
    by_name = {buffer["name"]: buffer["offset"] for buffer in arena["buffers"]}
    offsets = [by_name[f"%b{index}"] for index in range(len(buffers))]
    check_offsets(buffers, offsets, arena["bytes"])
    return Plan(
        arena["bytes"], arena["lowerBound"], arena["optimal"], result.cpu_seconds
    )


def compare_heuristics(tool: Path, paths: list[Path]) -> None:
    print("Height over the lower bound; * marks a plan that is proved optimal.\n")
    print_header("Instance", "Buffers", "`best-fit`", "`auto`", "Seconds for `auto`")
    for path in paths:
        buffers = read_instance(path)
        best_fit = plan(tool, buffers, "--algorithm=best-fit")
        auto = plan(tool, buffers)
        cells = best_fit.describe(), auto.describe(), f"{auto.seconds:.2f}"
        print_row(path.stem, f"{len(buffers):,}", *cells)


def search(tool: Path, paths: list[Path], capacity: int) -> bool:
    flags = "--algorithm=exact", f"--capacity={capacity}"
    print(f"Seconds to fit {capacity:,} bytes.\n")
    print_header("Instance", "As given", "Reversed", "Shuffled", "Both")
    table = []
    for path in paths:
        given = read_instance(path)
        variants = given, reverse(given), shuffle(given), shuffle(reverse(given))
        plans = [plan(tool, buffers, *flags) for buffers in variants]
        table.append(plans)
        cells = (f"{p.seconds:.2f}{' (no fit)' * (p.height > capacity)}" for p in plans)
        print_row(path.stem, *cells)
    print_row("Total", *(f"{sum(p.seconds for p in c):.2f}" for c in zip(*table)))
    return all(p.height <= capacity for plans in table for p in plans)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--capacity", type=int, help="run `exact` with this capacity")
    options = parser.parse_args()
    paths = find_files(options.folder, "*.csv")
    if options.capacity is None:
        compare_heuristics(options.tool, paths)
    elif not search(options.tool, paths, options.capacity):
        sys.exit("some instances did not fit")


if __name__ == "__main__":
    main()
