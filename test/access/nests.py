"""Loop nests as trees, and their spelling in MLIR.

An index is a number, a counter's name, or `(operator, left, right)`.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

ARITH = {
    "+": "addi",
    "-": "subi",
    "*": "muli",
    "/": "floordivsi",
    "%": "remsi",
    "min": "minsi",
    "max": "maxsi",
}
AFFINE = {"+": "+", "-": "-", "*": "*", "/": "floordiv"}


@dataclass
class Alloc:
    name: str
    shape: list


@dataclass
class Slice:
    name: str
    source: str
    offsets: list
    sizes: list
    line: int = 0


@dataclass
class Cell:
    memref: str
    indices: list
    line: int = 0


@dataclass
class Assign:
    """Stores 1 plus the sum of its sources."""

    target: Cell
    sources: list[Cell] = field(default_factory=list)


@dataclass
class Loop:
    name: str
    lower: object
    upper: object
    body: list
    step: int = 1
    is_parallel: bool = False


@dataclass
class Guard:
    predicate: str
    left: object
    right: object
    body: list


def walk(body):
    """Yields each statement with the list that holds it."""
    for statement in body:
        yield body, statement
        yield from walk(getattr(statement, "body", []))


class Printer:
    """Notes each access's line in the tree, too."""

    def __init__(self, choices):
        self.choices = choices
        self.lines = []
        self.types = {}
        self.names = (f"%v{number}" for number in itertools.count())

    def define(self, text):
        name = next(self.names)
        self.lines.append(f"{name} = {text}")
        return name

    def affine(self, index, operands):
        if isinstance(index, int):
            return f"({index})"
        if isinstance(index, tuple) and index[0] in AFFINE:
            left, right = (self.affine(part, operands) for part in index[1:])
            return f"({left} {AFFINE[index[0]]} {right})"
        operands.append(self.index(index))
        return f"d{len(operands) - 1}"

    def index(self, index):
        if isinstance(index, int):
            return self.define(f"arith.constant {index} : index")
        if isinstance(index, str):
            return f"%{index}"
        operator, *parts = index
        if operator != "%" and self.choices.random() < 0.5:
            operands = []
            is_apply = operator in AFFINE
            results = [
                self.affine(p, operands) for p in ([index] if is_apply else parts)
            ]
            dims = ", ".join(f"d{n}" for n in range(len(operands)))
            return self.define(
                f"affine.{'apply' if is_apply else operator} affine_map<({dims}) -> "
                f"({', '.join(results)})>({', '.join(operands)})"
            )
        return self.define(f"arith.{ARITH[operator]} {self.indices(parts)} : index")

    def indices(self, indices):
        return ", ".join(self.index(index) for index in indices)

    def cell(self, cell):
        text = f"%{cell.memref}[{self.indices(cell.indices)}]"
        cell.line = len(self.lines) + 1
        return f"{text} : {self.types[cell.memref]}"

    def loop(self, loop):
        lower, upper, step = map(self.index, (loop.lower, loop.upper, loop.step))
        head = f"scf.for %{loop.name} = {lower} to {upper} step {step}"
        if loop.is_parallel:
            kind = self.choices.choice(["parallel", "forall"])
            head = f"scf.{kind} (%{loop.name}) = ({lower}) to ({upper}) step ({step})"
        self.block(head, loop.body)

    def block(self, head, body):
        self.lines.append(head + " {")
        for statement in body:
            getattr(self, type(statement).__name__.lower())(statement)
        self.lines += [
            f"memref.dealloc %{each.name} : {self.types[each.name]}"
            for each in body
            if isinstance(each, Alloc)
        ]
        self.lines += ["return"] * head.startswith("func") + ["}"]

    def alloc(self, node):
        is_dynamic = self.choices.random() < 0.3
        sizes = self.indices(node.shape) if is_dynamic else ""
        dims = "".join(f"{'?' if is_dynamic else size}x" for size in node.shape)
        made = self.types[node.name] = f"memref<{dims}i32>"
        self.lines.append(f"%{node.name} = memref.alloc({sizes}) : {made}")

    def slice(self, node):
        rank = len(node.sizes)
        lists = [self.indices(each) for each in (node.offsets, node.sizes, [1] * rank)]
        layout = f"strided<[{', '.join('?' * rank)}], offset: ?>"
        self.types[node.name] = f"memref<{'?x' * rank}i32, {layout}>"
        self.lines.append(
            f"%{node.name} = memref.subview %{node.source}[{'] ['.join(lists)}] : "
            f"{self.types[node.source]} to {self.types[node.name]}"
        )
        node.line = len(self.lines)

    def assign(self, node):
        total = self.define("arith.constant 1 : i32")
        for source in node.sources:
            loaded = self.define(f"memref.load {self.cell(source)}")
            total = self.define(f"arith.addi {total}, {loaded} : i32")
        self.lines.append(f"memref.store {total}, {self.cell(node.target)}")

    def guard(self, node):
        operands = self.indices([node.left, node.right])
        test = self.define(f"arith.cmpi {node.predicate}, {operands} : index")
        self.block(f"scf.if {test}", node.body)


def spell(body, choices):
    printer = Printer(choices)
    printer.block("func.func @nest()", body)
    return "\n".join(printer.lines) + "\n"
