"""Makes random chains of structured ops on buffers, which are often written again.

`@main` folds whole buffers into its checksum, so overwritten data shows.
"""

from __future__ import annotations

import random

from execution.generator.builder import listed

BUFFER = "memref<4x4xi32>"
TURNED = "memref<4x4xi32, strided<[1, 4]>>"
SAME = "affine_map<(i, j) -> (i, j)>"
OUT_OF_STEP = ["affine_map<(i, j) -> (j, i)>", "affine_map<(i, j) -> (0, j)>"]
PARALLEL = 'iterator_types = ["parallel", "parallel"]'


class KernelGenerator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.counter = 0
        self.types: dict[str, str] = {}
        # The buffer that each name stands for.
        self.owners: dict[str, str] = {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def define(self, op: str) -> str:
        self.counter += 1
        self.lines.append(f"%v{self.counter} = {op}")
        return f"%v{self.counter}"

    def typed(self, names: list[str]) -> str:
        return f"{listed(*names)} : {listed(*(self.types[each] for each in names))}"

    def pick(self, names: list[str]) -> str:
        return names[-1] if self.chance(0.7) else self.random.choice(names)

    def mix(self, value: str, other: str) -> str:
        scaled = self.define(f"arith.muli {value}, %prime : i32")
        return self.define(f"arith.addi {scaled}, {other} : i32")

    def compute(self, inputs: list[str], output: str, accumulates: bool) -> None:
        maps = [
            SAME if self.chance(0.8) else self.random.choice(OUT_OF_STEP)
            for _ in inputs
        ]
        arguments = [f"%x{index}" for index in range(len(inputs))]
        self.lines += [
            f"linalg.generic {{indexing_maps = [{listed(*maps, SAME)}], {PARALLEL}}}",
            f"ins({self.typed(inputs)})" if inputs else "",
            f"outs({self.typed([output])}) {{",
            f"^bb0({listed(*(f'{each}: i32' for each in [*arguments, '%old']))}):",
        ]
        arguments += ["%old"] * accumulates
        if inputs and self.chance(0.1):
            place = f"{inputs[0]}[%c0, %c0] : {self.types[inputs[0]]}"
            arguments.append(self.define(f"memref.load {place}"))
        for dimension in range(2):
            index = self.define(f"linalg.index {dimension} : index")
            arguments.append(self.define(f"arith.index_cast {index} : index to i32"))
        value = self.define(f"arith.constant {self.counter} : i32")
        for argument in arguments:
            value = self.mix(value, argument)
        self.lines += [f"linalg.yield {value} : i32", "}"]

    def write(self, names: list[str], output: str, is_new: bool) -> None:
        others = [each for each in names if self.owners[each] != self.owners[output]]
        count = self.random.randint(1, 2) if others else 0
        inputs = [self.pick(others) for _ in range(count)]
        if inputs and self.types[inputs[0]] == self.types[output] and self.chance(0.15):
            type_ = self.types[output]
            self.lines.append(f"memref.copy {inputs[0]}, {output} : {type_} to {type_}")
        else:
            self.compute(inputs, output, not is_new and self.chance(0.2))

    def observe(self, name: str) -> None:
        self.lines.append(
            f"linalg.reduce ins({self.typed([name])}) outs(%sum : memref<i32>) "
            "dimensions = [0, 1] (%x: i32, %old: i32) {"
        )
        self.lines += [f"linalg.yield {self.mix('%old', '%x')} : i32", "}"]

    def block(self, names: list[str], count: int, may_nest: bool) -> None:
        own: list[str] = []
        for _ in range(count):
            roll = self.random.random()
            if roll < 0.4 or not names:
                own.append(self.define(f"memref.alloc() : {BUFFER}"))
                self.types[own[-1]], self.owners[own[-1]] = BUFFER, own[-1]
                self.write(names, own[-1], is_new=True)
                names.append(own[-1])
            elif roll < 0.65:
                names.append(self.random.choice(names))
                self.write(names, names[-1], is_new=False)
            elif roll < 0.73:
                source = self.owners[self.pick(names)]
                op = f"memref.transpose {source} (i, j) -> (j, i)"
                names.append(self.define(f"{op} : {BUFFER} to {TURNED}"))
                self.types[names[-1]], self.owners[names[-1]] = TURNED, source
            elif roll < 0.83 and may_nest:
                heads = ["scf.if %p {", "scf.for %i = %c0 to %n step %c1 {"]
                self.lines.append(self.random.choice(heads))
                self.block(list(names), self.random.randint(1, 4), False)
                self.lines.append("}")
            else:
                self.observe(self.pick(names))
        self.observe(names[-1])
        self.lines += [f"memref.dealloc {each} : {BUFFER}" for each in own]

    def program(self) -> str:
        self.lines = [
            "func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {",
            "%c0 = arith.constant 0 : index",
            "%c1 = arith.constant 1 : index",
            "%prime = arith.constant 31 : i32",
            "%sum = memref.alloca() : memref<i32>",
            "memref.store %prime, %sum[] : memref<i32>",
        ]
        self.block([], self.random.randint(6, 14), True)
        result = self.define("memref.load %sum[] : memref<i32>")
        return "\n".join([*self.lines, f"return {result} : i32", "}", ""])
