#!/usr/bin/env python3
"""Checks whole networks at four levels of lowering, then plants faults in them.

No model may get an error or a warning. Each mutant has one fill dropped, one
loop lengthened or one reduction made parallel, and `check` must find nine in
ten of each kind.
"""

from __future__ import annotations

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import find_faults, find_files, make_parser, print_header, print_row, run
from models import bufferize

# These divide few of the models' sizes, so most loops get a remainder.
TILING = "--affine-loop-tile=tile-size=5"
LEVELS = {
    "linalg": [],
    "affine": ["--convert-linalg-to-affine-loops"],
    "parallel": ["--convert-linalg-to-parallel-loops"],
    "tiled": ["--convert-linalg-to-affine-loops", TILING, "--lower-affine"],
}
FOR = re.compile(r"( *)affine\.for (%\w+) = 0 to (\d+) \{")

Lines = list[str]


def drop_fills(lines: Lines) -> Iterator[Lines]:
    """The fills that stand between a buffer's alloc and a sum into it."""
    mentions = defaultdict(list)
    for at, line in enumerate(lines):
        for name in set(re.findall(r"%alloc\w*", line)):
            mentions[name].append(at)
    for name, places in sorted(mentions.items()):
        if len(places) < 3 or "linalg.fill" not in lines[places[1]]:
            continue
        at, user = places[1], lines[places[2]]
        if f"outs({name} " in user and re.search(
            r'linalg\.(\w*matmul|\w*conv|pooling|reduce)|"reduction"', user
        ):
            yield lines[:at] + lines[at + 1 :]


def find_loops(lines: Lines) -> Iterator[tuple[int, re.Match[str], str]]:
    """Each loop from 0 to a constant, with its body."""
    for at, line in enumerate(lines):
        if (loop := FOR.fullmatch(line)) and "iter_args" not in line:
            end = lines.index(loop[1] + "}", at)
            yield at, loop, "\n".join(lines[at + 1 : end])


def lengthen_loops(lines: Lines) -> Iterator[Lines]:
    """The loops whose counter indexes all of one dimension of a store."""
    for at, loop, body in find_loops(lines):
        for indices, shape in re.findall(
            r"affine\.store .*\[(.*)\] : memref<(\S*)x", body
        ):
            if (loop[2], loop[3]) in zip(indices.split(", "), shape.split("x")):
                longer = f"{loop[1]}affine.for {loop[2]} = 0 to {int(loop[3]) + 1} {{"
                yield [*lines[:at], longer, *lines[at + 1 :]]
                break


def parallelise_reductions(lines: Lines) -> Iterator[Lines]:
    """The loops whose one store does not depend on the counter."""
    for at, loop, body in find_loops(lines):
        stores = re.findall(r"affine\.store .*\[(.*)\] :", body)
        if (
            int(loop[3]) > 1
            and len(stores) == 1
            and "alloc(" not in body
            and re.fullmatch(r"(%arg\d+(, )?)*", stores[0])
            and loop[2] not in stores[0].split(", ")
        ):
            parallel = f"{loop[1]}affine.parallel ({loop[2]}) = (0) to ({loop[3]}) {{"
            yield [*lines[:at], parallel, *lines[at + 1 :]]


MUTATIONS: list[tuple[str, str, Callable[[Lines], Iterator[Lines]]]] = [
    ("uninitialized-read", "linalg", drop_fills),
    ("out-of-bounds", "affine", lengthen_loops),
    ("data-race", "affine", parallelise_reductions),
]


def sample(mutants: Iterator[Lines], count: int) -> list[Lines]:
    """An even choice that never holds them all."""
    choices = random.Random(0)
    chosen: list[Lines] = []
    for seen, mutant in enumerate(mutants):
        if seen < count:
            chosen.append(mutant)
        elif (at := choices.randrange(seen + 1)) < count:
            chosen[at] = mutant
    return chosen


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--mutants", type=int, default=5, help="of each kind, for each model"
    )
    options = parser.parse_args()
    mlir_opt = options.llvm_bin / "mlir-opt"

    problems = []
    planted: Counter[str] = Counter()
    found: Counter[str] = Counter()
    print_header("Model", *(f"Seconds, {level}" for level in LEVELS))
    for path in find_files(options.folder, "*.mlir"):
        model = bufferize(mlir_opt, path.read_text())
        texts, seconds = {}, []
        for level, passes in LEVELS.items():
            texts[level] = run(mlir_opt, *passes, text=model).require()
            check = run(options.tool, "check", "--format=json", text=texts[level])
            seconds.append(f"{check.cpu_seconds:.2f}")
            problems += [
                f"{path.name}, {level}: {fault['code']} on line {fault['line']}"
                for fault in find_faults(check)
            ]
        print_row(path.stem, *seconds)
        for code, level, mutate in MUTATIONS:
            for mutant in sample(mutate(texts[level].splitlines()), options.mutants):
                check = run(
                    options.tool, "check", "--format=json", text="\n".join(mutant)
                )
                planted[code] += 1
                found[code] += any(f["code"] == code for f in find_faults(check))

    print()
    print_header("Code", "Planted", "Found")
    for code, count in planted.items():
        print_row(code, count, found[code])
        if found[code] < 0.9 * count:
            problems.append(f"{code} is found too seldom")
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
