"""Makes random programs that allocate buffers and free none.

`@main` takes three flags and a count from 0 to 3. Every buffer is written whole
before it is read, and every load goes into the checksum that `@main` returns.
So the result is defined, and it changes if two live buffers share bytes.
"""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

SMALL = "memref<4xi32>"
MEDIUM = "memref<8xi32>"
LARGE = "memref<16xi32>"
DYNAMIC = "memref<?xi32>"
STRIDED = "memref<?xi32, strided<[?], offset: ?>>"

# The number of elements that a buffer of each type is sure to have.
LENGTH = {SMALL: 4, MEDIUM: 8, LARGE: 16, DYNAMIC: 4, STRIDED: 4}
STATIC = (SMALL, MEDIUM, LARGE)
MAX_DEPTH = 3
TABLE = f'memref.global "private" @table : {MEDIUM} = uninitialized'


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str


@dataclass(frozen=True)
class Signature:
    """After the buffers come a flag, a count and the checksum."""

    name: str
    arguments: list[str]
    results: list[str]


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


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.indent = 0
        self.counter = 0
        self.budget = 0
        self.callees: list[Signature] = []
        self.uses_global = False
        # Few types in one program make its buffers meet more often.
        self.types = self.random.sample([*STATIC, DYNAMIC, STRIDED], 2)
        self.types += [self.random.choice(STATIC)] * 3
        self.has_loops = self.chance(0.8)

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

    def use_other_storage(self, scope: Scope) -> None:
        if scope.depth == 0 and self.chance(0.5):
            # A stack buffer stays out of the scope, so that it cannot escape.
            buffer = Buffer(self.define("stack", f"memref.alloca() : {SMALL}"), SMALL)
            self.fill(scope, buffer)
            heap = self.pick_buffer(scope, SMALL).name
            op = f"arith.select {self.pick_flag(scope)}, {buffer.name}, {heap}"
            self.load(scope, Buffer(self.define("either", f"{op} : {SMALL}"), SMALL))
            return
        self.uses_global = True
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

    def open_results(self, types: list[str]) -> str:
        return f"{self.fresh('r')}:{len(types)}"

    def take_results(self, scope: Scope, group: str, types: list[str]) -> None:
        """The checksum comes first, and the buffers follow it."""
        name = group.partition(":")[0]
        scope.checksum = f"{name}#0"
        for index, type_ in enumerate(types, start=1):
            scope.buffers.append(Buffer(f"{name}#{index}", type_))
            if self.chance(0.5):
                self.load(scope, scope.buffers[-1])

    def call(self, scope: Scope) -> None:
        callee = self.random.choice(self.callees)
        buffers = self.pick_buffers(scope, callee.arguments)
        flag, count = self.pick_flag(scope), self.pick_count(scope)
        operands = listed(*names(buffers), flag, count, scope.checksum)
        inputs = listed(*callee.arguments, "i1", "index", "i32")
        outputs = ["i32", *callee.results]
        group = self.open_results(outputs)
        self.emit(
            f"{group} = func.call {callee.name}({operands})"
            f" : ({inputs}) -> ({listed(*outputs)})"
        )
        self.take_results(scope, group, callee.results)

    def finish(self, scope: Scope, op: str, types: list[str], count: str = "") -> None:
        """Ends a region with the checksum, buffers and perhaps a counter."""
        buffers = self.pick_buffers(scope, types)
        values, types = [scope.checksum, *names(buffers)], ["i32", *types]
        if count:
            values.append(count)
            types.append("index")
        self.emit(f"{op} {listed(*values)} : {listed(*types)}")

    def branch(self, scope: Scope) -> None:
        types = self.pick_types(0, 1, 1, 2)
        flag = self.pick_flag(scope)
        group = self.open_results(["i32", *types])
        self.emit(f"{group} = scf.if {flag} -> ({listed('i32', *types)}) {{")
        for closing in ("} else {", "}"):
            with self.indented():
                arm = scope.nested()
                self.statements(arm, self.random.randint(0, 3))
                self.finish(arm, "scf.yield", types)
            self.emit(closing)
        self.take_results(scope, group, types)

    def enter_loop(self, scope: Scope, types: list[str]) -> tuple[Scope, list[str]]:
        """Gives the body's scope, and the names of what is carried."""
        body = scope.nested()
        body.checksum = self.fresh("sum")
        carried = [Buffer(self.fresh("carried"), type_) for type_ in types]
        body.buffers += carried
        return body, [body.checksum, *names(carried)]

    def for_loop(self, scope: Scope) -> None:
        types = self.pick_types(0, 0, 1, 1, 2)
        is_swap = len(types) == 2 and self.chance(0.5)
        types = [types[0]] * 2 if is_swap else types
        buffers = self.pick_buffers(scope, types)
        bound, index = self.pick_count(scope), self.fresh("i")
        body, carried = self.enter_loop(scope, types)
        body.counts.append(index)
        starts = zip(carried, [scope.checksum, *names(buffers)])
        outputs = listed("i32", *types)
        group = self.open_results(["i32", *types])
        self.emit(
            f"{group} = scf.for {index} = %c0 to {bound} step %c1"
            f" iter_args({listed(*map(' = '.join, starts))}) -> ({outputs}) {{"
        )
        with self.indented():
            self.statements(body, self.random.randint(1, 4))
            if is_swap:
                swapped = listed(body.checksum, carried[2], carried[1])
                self.emit(f"scf.yield {swapped} : {outputs}")
            else:
                self.finish(body, "scf.yield", types)
        self.emit("}")
        self.take_results(scope, group, types)

    def while_loop(self, scope: Scope) -> None:
        carried_types = self.pick_types(0, 1, 1, 2)
        forwarded_types = carried_types if self.chance(0.6) else self.pick_types(0, 1)
        buffers = self.pick_buffers(scope, carried_types)
        bound, counter = self.pick_count(scope), self.fresh("j")
        before, carried = self.enter_loop(scope, carried_types)
        before.counts.append(counter)
        starts = zip([*carried, counter], [scope.checksum, *names(buffers), "%c0"])
        outputs = ["i32", *forwarded_types, "index"]
        group = self.open_results(outputs)
        self.emit(
            f"{group} = scf.while ({listed(*map(' = '.join, starts))})"
            f" : ({listed('i32', *carried_types, 'index')}) -> ({listed(*outputs)}) {{"
        )
        with self.indented():
            self.statements(before, self.random.randint(0, 2))
            more = self.define("more", f"arith.cmpi slt, {counter}, {bound} : index")
            self.finish(before, f"scf.condition({more})", forwarded_types, counter)
        self.emit("} do {")
        after, forwarded = self.enter_loop(scope, forwarded_types)
        counter = self.fresh("j")
        after.counts.append(counter)
        arguments = zip([*forwarded, counter], outputs)
        self.emit(f"^bb0({listed(*map(': '.join, arguments))}):")
        with self.indented():
            self.statements(after, self.random.randint(0, 3))
            step = self.define("next", f"arith.addi {counter}, %c1 : index")
            self.finish(after, "scf.yield", carried_types, step)
        self.emit("}")
        self.take_results(scope, group, forwarded_types)

    def statements(self, scope: Scope, count: int) -> None:
        for _ in range(count):
            self.budget -= 1
            can_nest = scope.depth < MAX_DEPTH and self.budget > 0
            can_loop = can_nest and self.has_loops
            weights: dict[Callable[[Scope], object], float] = {
                self.allocate: 3,
                self.load: 3,
                self.store: 2,
                self.use_temporary: 2,
                self.use_other_storage: 0.4,
                self.select: 1.5,
                self.view: 1.2,
                self.clone: 0.8,
                self.call: 2.5 * bool(self.callees),
                self.branch: 3 * can_nest,
                self.for_loop: 2.5 * can_loop,
                self.while_loop: 1.2 * can_loop,
            }
            self.random.choices(list(weights), list(weights.values()))[0](scope)

    # Functions

    def function(self, header: str, scope: Scope, results: list[str]) -> None:
        self.emit(f"func.func {header} -> ({listed('i32', *results)}) {{")
        with self.indented():
            start = len(self.lines)
            while self.budget > 0:
                self.statements(scope, 1)
            for buffer in scope.buffers:
                if self.chance(0.35):
                    self.load(scope, buffer)
            self.finish(scope, "return", results)
            self.define_constants(start)
        self.emit("}")

    def define_constants(self, start: int) -> None:
        """Defines those that the lines from `start` use, in front of them."""
        constants = {f"%c{index}": f"{index} : index" for index in range(16)}
        constants |= {"%true": "true", "%false": "false"}
        constants |= {"%prime": "31 : i32", "%seed": "7 : i32"}
        used = set(re.findall(r"%\w+", "\n".join(self.lines[start:])))
        self.lines[start:start] = [
            f"  {name} = arith.constant {value}"
            for name, value in constants.items()
            if name in used
        ]

    def callee(self) -> None:
        arguments = self.pick_types(0, 1, 1, 2)
        results = self.pick_types(0, 1, 1, 2)
        name = f"@step{len(self.callees)}"
        buffers = [Buffer(self.fresh("in"), type_) for type_ in arguments]
        parameters = [f"{buffer.name}: {buffer.type}" for buffer in buffers]
        parameters += ["%p: i1", "%n: index", "%sum: i32"]
        visibility = "private " if self.chance(0.7) else ""
        self.budget = self.random.randint(0, 4)
        self.function(
            f"{visibility}{name}({listed(*parameters)})",
            Scope("%sum", ["%p"], ["%n"], buffers),
            results,
        )
        self.callees.append(Signature(name, arguments, results))

    def program(self) -> str:
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            self.callee()
        self.budget = self.random.randint(3, 14)
        self.function(
            "@main(%p: i1, %q: i1, %r: i1, %n: index)",
            Scope("%seed", ["%p", "%q", "%r"], ["%n"]),
            [],
        )
        if self.uses_global:
            self.lines.insert(0, TABLE)
        return "\n".join(self.lines) + "\n"


def generate(seed: int) -> str:
    return Generator(seed).program()
