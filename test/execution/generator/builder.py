"""Writes the straight-line statements of a program, and keeps track of its values."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from execution.generator.standins import MANUAL, StandIns

SMALL = "memref<4xi32>"
MEDIUM = "memref<8xi32>"
LARGE = "memref<16xi32>"
DYNAMIC = "memref<?xi32>"
STRIDED = "memref<?xi32, strided<[?], offset: ?>>"

# The number of elements that a buffer of each type is sure to have.
LENGTH = {SMALL: 4, MEDIUM: 8, LARGE: 16, DYNAMIC: 4, STRIDED: 4}
STATIC = (SMALL, MEDIUM, LARGE)
TABLE = f'memref.global "private" @table : {MEDIUM} = uninitialized'


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str


@dataclass
class Scope:
    """The values that the next op may use."""

    checksum: str
    flags: list[str]
    counts: list[str]
    buffers: list[Buffer] = field(default_factory=list)
    depth: int = 0

    def nested(self) -> Scope:
        return replace(
            self,
            flags=list(self.flags),
            counts=list(self.counts),
            buffers=list(self.buffers),
            depth=self.depth + 1,
        )


def names(buffers: list[Buffer]) -> list[str]:
    return [buffer.name for buffer in buffers]


def listed(*items: str) -> str:
    return ", ".join(items)


class Builder:
    def __init__(self, seed: int, types: Sequence[str]) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.indent = 0
        self.counter = 0
        # The globals, declarations and fixed functions that the lines need.
        self.preamble: dict[str, None] = {}
        self.stand_ins = StandIns()
        self.traits: set[str] = set()
        # Few types in one program make its buffers meet more often.
        self.types = self.random.sample(types, 2)
        self.types += [self.random.choice(STATIC)] * 3

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def fresh(self, stem: str) -> str:
        self.counter += 1
        return f"%{stem}{self.counter}"

    def emit(self, line: str) -> None:
        self.lines.append("  " * self.indent + line)

    def define(self, stem: str, op: str) -> str:
        name = self.fresh(stem)
        self.emit(f"{name} = {op}")
        return name

    def require(self, text: str) -> None:
        self.preamble[text] = None

    def hide(self, text: str, operands: dict[str, str], result: str = "") -> str:
        """Emits a stand-in for the text. `operands` maps values to their types."""
        types = f"({listed(*operands.values())}) -> ({result})"
        symbol = self.stand_ins.add(text)
        self.require(f"func.func private {symbol}{types}")
        call = f"func.call {symbol}({listed(*operands)}) : {types}"
        if result:
            return self.define("hidden", call)
        self.emit(call)
        return ""

    def hold(self, *buffers: Buffer) -> None:
        """Keeps upstream's passes from freeing the buffers before this point."""
        self.hide("", {buffer.name: buffer.type for buffer in buffers})

    @contextmanager
    def indented(self) -> Iterator[None]:
        self.indent += 1
        yield
        self.indent -= 1

    # Values

    def pick_flag(self, scope: Scope) -> str:
        flag = self.random.choice(scope.flags)
        roll = self.random.random()
        if roll < 0.6:
            return flag
        if roll < 0.7:
            return self.random.choice(["%true", "%false"])
        if roll < 0.8:
            op = self.random.choice(["andi", "ori", "xori"])
            other = self.random.choice([*scope.flags, "%true"])
            text = f"arith.{op} {flag}, {other} : i1"
        elif roll < 0.93:
            predicate = self.random.choice(["eq", "ne", "ult", "sgt"])
            count = self.random.choice(scope.counts)
            bound = self.random.randrange(3)
            text = f"arith.cmpi {predicate}, {count}, %c{bound} : index"
        else:
            text = f"arith.trunci {scope.checksum} : i32 to i1"
        scope.flags.append(self.define("flag", text))
        return scope.flags[-1]

    def pick_count(self, scope: Scope) -> str:
        if self.chance(0.55):
            return self.random.choice(scope.counts)
        return f"%c{self.random.randrange(4)}"

    def pick_index(self, scope: Scope, buffer: Buffer) -> str:
        if self.chance(0.2):
            return self.random.choice(scope.counts)
        return f"%c{self.random.choice([0, 0, 1, LENGTH[buffer.type] - 1])}"

    def pick_buffer(self, scope: Scope, type_: str | None = None) -> Buffer:
        found = [each for each in scope.buffers if type_ in (None, each.type)]
        if not found:
            return self.allocate(scope, type_)
        return found[-1] if self.chance(0.4) else self.random.choice(found)

    def pick_buffers(self, scope: Scope, types: list[str]) -> list[Buffer]:
        return [self.pick_buffer(scope, type_) for type_ in types]

    def pick_types(self, *counts: int) -> list[str]:
        return self.random.choices(self.types, k=self.random.choice(counts))

    def add(self, scope: Scope, stem: str, op: str, type_: str) -> Buffer:
        scope.buffers.append(Buffer(self.define(stem, op), type_))
        return scope.buffers[-1]

    def cast(self, scope: Scope, source: Buffer, type_: str) -> Buffer:
        op = f"memref.cast {source.name} : {source.type} to {type_}"
        return self.add(scope, "cast", op, type_)

    def mix(self, scope: Scope, value: str) -> None:
        scaled = self.define("t", f"arith.muli {scope.checksum}, %prime : i32")
        scope.checksum = self.define("sum", f"arith.addi {scaled}, {value} : i32")

    # Statements

    def allocate(self, scope: Scope, type_: str | None = None) -> Buffer:
        type_ = type_ or self.random.choice(self.types)
        if type_ == STRIDED or (type_ == DYNAMIC and self.chance(0.4)):
            source = self.allocate(scope, self.random.choice(STATIC))
            return self.cast(scope, source, type_)
        size = ""
        if type_ == DYNAMIC:
            count = self.pick_count(scope)
            size = self.define("size", f"arith.addi {count}, %c4 : index")
        alignment = " {alignment = 64 : i64}" if self.chance(0.25) else ""
        op = f"memref.alloc({size}){alignment} : {type_}"
        sources = [each for each in scope.buffers if each.type == type_]
        buffer = self.add(scope, "buffer", op, type_)
        if sources and not size and self.chance(0.2):
            source = self.random.choice(sources).name
            self.emit(f"memref.copy {source}, {buffer.name} : {type_} to {type_}")
        else:
            self.fill(scope, buffer)
        return buffer

    def fill(self, scope: Scope, buffer: Buffer) -> None:
        salt = self.define("k", f"arith.constant {self.counter} : i32")
        value = self.define("v", f"arith.xori {scope.checksum}, {salt} : i32")
        self.emit(f"linalg.fill ins({value} : i32) outs({buffer.name} : {buffer.type})")

    def load(self, scope: Scope, buffer: Buffer | None = None) -> None:
        buffer = buffer or self.pick_buffer(scope)
        index = self.pick_index(scope, buffer)
        op = f"memref.load {buffer.name}[{index}] : {buffer.type}"
        self.mix(scope, self.define("x", op))

    def store(self, scope: Scope) -> None:
        buffer = self.pick_buffer(scope)
        place = f"{buffer.name}[{self.pick_index(scope, buffer)}]"
        self.emit(f"memref.store {scope.checksum}, {place} : {buffer.type}")

    def use_temporary(self, scope: Scope) -> None:
        """A buffer that no later statement sees, and that may never be read."""
        buffer = self.allocate(scope, self.random.choice([*STATIC, DYNAMIC]))
        scope.buffers.remove(buffer)
        if self.chance(0.3):
            self.load(scope)
        if self.chance(0.75):
            self.load(scope, buffer)

    def allocate_private(self, scope: Scope, is_manual: bool = False) -> Buffer:
        """A buffer with no other name. Upstream's passes leave a manual one alone."""
        op = f"memref.alloc(){MANUAL * is_manual} : {SMALL}"
        buffer = Buffer(self.define("private", op), SMALL)
        self.fill(scope, buffer)
        return buffer

    def interlude(self, scope: Scope) -> None:
        """Statements that write to no buffer in scope, but could take its bytes."""
        for _ in range(self.random.randint(0, 2)):
            self.use_temporary(scope)

    def use_other_storage(self, scope: Scope) -> None:
        if scope.depth == 0 and self.chance(0.5):
            # A stack buffer stays out of the scope, so that it cannot escape.
            buffer = Buffer(self.define("stack", f"memref.alloca() : {SMALL}"), SMALL)
            self.fill(scope, buffer)
            heap = self.pick_buffer(scope, SMALL).name
            op = f"arith.select {self.pick_flag(scope)}, {buffer.name}, {heap}"
            self.load(scope, Buffer(self.define("either", f"{op} : {SMALL}"), SMALL))
            return
        self.require(TABLE)
        op = f"memref.get_global @table : {MEDIUM}"
        self.fill(scope, self.add(scope, "table", op, MEDIUM))

    def select(self, scope: Scope) -> None:
        first = self.pick_buffer(scope)
        second = self.pick_buffer(scope, first.type)
        if second == first and self.chance(0.8):
            second = self.allocate(scope, first.type)
        flag = self.pick_flag(scope)
        for left, right in [(first, second), (second, first)]:
            op = f"arith.select {flag}, {left.name}, {right.name} : {first.type}"
            self.add(scope, "pick", op, first.type)
            if self.chance(0.7):
                break

    def view(self, scope: Scope) -> None:
        source = self.pick_buffer(scope, self.random.choice(STATIC))
        length = LENGTH[source.type]
        roll = self.random.random()
        if roll < 0.3:
            self.cast(scope, source, self.random.choice([DYNAMIC, STRIDED]))
        elif roll < 0.6:
            offset = self.random.randint(0, length - 4)
            layout = f", offset: {offset}" if offset else ""
            type_ = f"memref<4xi32, strided<[1]{layout}>>"
            op = f"memref.subview {source.name}[{offset}] [4] [1]"
            part = self.define("part", f"{op} : {source.type} to {type_}")
            self.cast(scope, Buffer(part, type_), STRIDED)
        elif roll < 0.8:
            op = f"memref.reinterpret_cast {source.name} to offset: [0], sizes: [4]"
            op += f", strides: [1] : {source.type} to {SMALL}"
            self.add(scope, "head", op, SMALL)
        else:
            type_ = f"memref<2x{length // 2}xi32>"
            op = f"memref.expand_shape {source.name} [[0, 1]]"
            op += f" output_shape [2, {length // 2}] : {source.type} into {type_}"
            op = f"memref.collapse_shape {self.define('grid', op)} [[0, 1]]"
            self.add(scope, "flat", f"{op} : {type_} into {source.type}", source.type)

    def clone(self, scope: Scope) -> None:
        source = self.pick_buffer(scope, self.random.choice(STATIC))
        op = f"bufferization.clone {source.name} : {source.type} to {source.type}"
        self.add(scope, "clone", op, source.type)
