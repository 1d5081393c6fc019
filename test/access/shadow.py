"""Runs a loop nest on a shadow memory, to learn which lines are at fault."""

from __future__ import annotations

import itertools
import operator
from collections import defaultdict

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": lambda left, right: left - int(left / right) * right,
    "min": min,
    "max": max,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "ne": operator.ne,
    "ult": lambda left, right: left % 2**64 < right % 2**64,
}


def evaluate(index, names):
    if isinstance(index, tuple):
        return OPERATORS[index[0]](evaluate(index[1], names), evaluate(index[2], names))
    return names[index] if isinstance(index, str) else index


class Shadow:
    def __init__(self):
        self.faults = defaultdict(set)
        self.written = set()
        self.allocations = itertools.count()
        # For each parallel loop that is running: what this iteration has done.
        self.logs = []

    def touch(self, cell, names, *, is_write):
        allocation, offsets, sizes = names[cell.memref]
        indices = [evaluate(index, names) for index in cell.indices]
        if not all(0 <= index < size for index, size in zip(indices, sizes)):
            self.faults["out-of-bounds"].add(cell.line)
        element = (allocation, *map(operator.add, offsets, indices))
        if is_write:
            self.written.add(element)
        elif element not in self.written:
            self.faults["uninitialized-read"].add(cell.line)
        for log in self.logs:
            log.add((element, cell.line, is_write))

    def loop(self, loop, names):
        lower, upper = evaluate(loop.lower, names), evaluate(loop.upper, names)
        visitors = defaultdict(set)
        writes = set()
        for value in range(lower, upper, loop.step):
            self.logs += [set()] * loop.is_parallel
            self.run(loop.body, names | {loop.name: value})
            for element, line, is_write in self.logs.pop() if loop.is_parallel else ():
                visitors[element].add(value)
                if is_write:
                    writes.add((element, line))
        for element, line in writes:
            if len(visitors[element]) > 1:
                self.faults["data-race"].add(line)

    def slice(self, node, names):
        allocation, _, limits = names[node.source]
        offsets = [evaluate(offset, names) for offset in node.offsets]
        sizes = [evaluate(size, names) for size in node.sizes]
        if min(sizes) > 0 and any(
            offset < 0 or offset + size > limit
            for offset, size, limit in zip(offsets, sizes, limits)
        ):
            self.faults["out-of-bounds"].add(node.line)
        names[node.name] = (allocation, offsets, sizes)

    def alloc(self, node, names):
        names[node.name] = (next(self.allocations), [0] * len(node.shape), node.shape)

    def assign(self, node, names):
        for source in node.sources:
            self.touch(source, names, is_write=False)
        self.touch(node.target, names, is_write=True)

    def guard(self, node, names):
        if evaluate((node.predicate, node.left, node.right), names):
            self.run(node.body, dict(names))

    def run(self, body, names):
        for node in body:
            getattr(self, type(node).__name__.lower())(node, names)


def find_faults(program):
    """The lines at fault, by code. Spell the program first."""
    shadow = Shadow()
    shadow.run(program, {})
    return dict(shadow.faults)
