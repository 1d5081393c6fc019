"""Plants a fault in a correct program by dropping, repeating or advancing a free.

It edits text as `mlir-opt` prints it, where indentation gives the structure.
Whether an edit really makes a fault is for execution to say.
"""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

FREE = re.compile(r"\b(memref|bufferization)\.dealloc\b")
RESULTS = re.compile(r"^(\s*)(%[^=]*) = ")
VALUE = re.compile(r"%[\w.$-]+")
PURE = re.compile(r"= (arith\.|memref\.(extract_|cast|subview|reinterpret_cast))")
ACCESS = re.compile(r"memref\.(load|store|copy)|linalg\.|call @|bufferization\.clone")


@dataclass(frozen=True)
class Statement:
    """An op with its regions: the lines [begin, end)."""

    begin: int
    end: int


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def starts_op(line: str) -> bool:
    return not line.lstrip().startswith(("}", "^"))


def find_block(lines: list[str], inside: int) -> list[Statement]:
    """The ops of the block in which an op starts on the line `inside`."""
    depth = indentation(lines[inside])
    begin = end = inside
    while indentation(lines[begin - 1]) >= depth:
        begin -= 1
    while indentation(lines[end]) >= depth:
        end += 1
    starts = [
        index
        for index in range(begin, end)
        if indentation(lines[index]) == depth and starts_op(lines[index])
    ]
    return [Statement(*pair) for pair in zip(starts, [*starts[1:], end])]


def drop(lines: list[str], free: int, choices: random.Random) -> list[str] | None:
    if not RESULTS.match(lines[free]):
        return lines[:free] + lines[free + 1 :]
    # Its results are in use, so one of its conditions is turned off.
    match = re.search(r" if \(([^)]*)\)", lines[free])
    if not match:
        return None
    conditions = match[1].split(", ")
    conditions[choices.randrange(len(conditions))] = "%planted"
    edited = lines[free].replace(match[0], f" if ({', '.join(conditions)})")
    constant = " " * indentation(edited) + "%planted = arith.constant false"
    return [*lines[:free], constant, edited, *lines[free + 1 :]]


def repeat(lines: list[str], free: int, choices: random.Random) -> list[str] | None:
    later = [each.begin for each in find_block(lines, free) if each.begin > free]
    place = choices.choice(later) if later else free + 1
    return [*lines[:place], RESULTS.sub(r"\1", lines[free]), *lines[place:]]


def advance(lines: list[str], free: int, choices: random.Random) -> list[str] | None:
    """Moves a free above an access, with its guard and the values that it needs."""
    is_guarded = lines[free - 1].lstrip().startswith("scf.if")
    start = free - 1 if is_guarded and lines[free + 1].strip() == "}" else free
    block = find_block(lines, start)
    position = next(index for index, each in enumerate(block) if each.begin == start)
    moved = list(range(start, block[position].end))
    needed = set(VALUE.findall("\n".join(lines[index] for index in moved)))
    options: list[tuple[int, list[int]]] = []
    for statement in reversed(block[:position]):
        first = lines[statement.begin]
        results = RESULTS.match(first)
        if results and needed.intersection(VALUE.findall(results[2])):
            if not PURE.search(first):
                break
            moved = [statement.begin, *moved]
            needed.update(VALUE.findall(first))
        elif ACCESS.search("\n".join(lines[statement.begin : statement.end])):
            options.append((statement.begin, moved))
    if not options:
        return None
    place, moved = choices.choice(options)
    rest = [index for index in range(place, len(lines)) if index not in moved]
    return lines[:place] + [lines[index] for index in moved + rest]


Mutation = Callable[[list[str], int, random.Random], "list[str] | None"]
MUTATIONS: dict[str, Mutation] = {"drop": drop, "repeat": repeat, "advance": advance}


def plant(program: str, seed: str) -> dict[str, str]:
    """One edited program for each kind of edit that has a free to work on."""
    choices = random.Random(seed)
    lines = program.splitlines()
    frees = [
        index
        for index, line in enumerate(lines)
        if FREE.search(line.partition("//")[0])
    ]
    planted: dict[str, str] = {}
    for name, mutate in MUTATIONS.items():
        for free in choices.sample(frees, len(frees)):
            if edited := mutate(lines, free, choices):
                planted[name] = "\n".join(edited) + "\n"
                break
    return planted


def drop_all(program: str) -> str:
    return re.sub(r"(?m)^ *memref\.dealloc .*\n", "", program)
