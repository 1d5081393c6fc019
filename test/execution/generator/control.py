"""Writes branches, loops, calls and whole functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from execution.generator.builder import Buffer, Builder, Scope, listed, names

MAX_DEPTH = 3
# Writes one statement of a kind that not every program has.
Feature = Callable[["Generator", Scope], None]


@dataclass(frozen=True)
class Signature:
    """After the buffers come a flag, a count and the checksum."""

    name: str
    arguments: list[str]
    results: list[str]


class Generator(Builder):
    def __init__(
        self, seed: int, types: Sequence[str], features: Sequence[Feature]
    ) -> None:
        super().__init__(seed, types)
        self.features = features
        self.budget = 0
        self.callees: list[Signature] = []
        self.has_loops = self.chance(0.8)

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

    def use_feature(self, scope: Scope) -> None:
        self.random.choice(self.features)(self, scope)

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
                self.use_feature: 2.5 * bool(self.features) * (self.budget > 0),
                self.branch: 3 * can_nest,
                self.for_loop: 2.5 * can_loop,
                self.while_loop: 1.2 * can_loop,
            }
            self.random.choices(list(weights), list(weights.values()))[0](scope)

    # Functions

    def function(
        self,
        header: str,
        scope: Scope,
        results: list[str],
        required: Sequence[Feature] = (),
    ) -> None:
        self.emit(f"func.func {header} -> ({listed('i32', *results)}) {{")
        with self.indented():
            start = len(self.lines)
            for feature in required:
                self.statements(scope, self.random.randint(0, 2))
                feature(self, scope)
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
            self.features,
        )
        return "\n".join([*self.preamble, *self.lines]) + "\n"
