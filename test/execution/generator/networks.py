"""Makes random networks of structured ops, in several functions.

They are on tensors, for upstream's passes to bufferize and free. `@main` returns
a checksum of every element of its last values, so overwritten data shows.
"""

from __future__ import annotations

import random

from execution.generator.builder import listed

# A matmul of this size is hot enough to be given banks.
TENSOR = "tensor<16x16xi32>"
MAPS = {
    "same": "affine_map<(i, j) -> (i, j)>",
    "turned": "affine_map<(i, j) -> (j, i)>",
    "row": "affine_map<(i, j) -> (0, j)>",
    "mirrored": "affine_map<(i, j) -> (i, 15 - j)>",
}
CONSTANTS = [
    "%c0 = arith.constant 0 : index",
    "%c1 = arith.constant 1 : index",
    "%c2 = arith.constant 2 : index",
    "%zero = arith.constant 0 : i32",
    "%prime = arith.constant 31 : i32",
]
# A name, and the numbers of arguments and results.
Function = tuple[str, int, int]


def typed(values: list[str]) -> str:
    return f"{listed(*values)} : {listed(*[TENSOR] * len(values))}"


class NetworkGenerator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.is_straight = seed % 2 == 0
        self.lines: list[str] = []
        self.counter = 0
        self.functions: list[Function] = []
        self.empties: list[str] = []

    def define(self, op: str) -> str:
        self.counter += 1
        self.lines.append(f"%v{self.counter} = {op}")
        return f"%v{self.counter}"

    def pick(self, values: list[str]) -> str:
        return values[-1] if self.random.random() < 0.6 else self.random.choice(values)

    def output(self) -> str:
        if self.empties and self.random.random() < 0.3:
            return self.random.choice(self.empties)
        self.empties.append(self.define(f"tensor.empty() : {TENSOR}"))
        return self.empties[-1]

    def elementwise(self, values: list[str]) -> str:
        inputs = [self.pick(values) for _ in range(self.random.randint(0, 2))]
        maps = self.random.choices(list(MAPS.values()), [7, 1, 1, 1], k=len(inputs))
        # Now and then the payload reads its output, or another element.
        accumulates = self.random.random() < 0.1 and bool(values)
        output = self.pick(values) if accumulates else self.output()
        arguments = [f"%x{index}" for index in range(len(inputs))]
        result = self.define(
            f"linalg.generic {{indexing_maps = [{listed(*maps, MAPS['same'])}], "
            'iterator_types = ["parallel", "parallel"]} '
            f"{f'ins({typed(inputs)}) ' * bool(inputs)}outs({typed([output])}) {{"
        )
        block = listed(*(f"{name}: i32" for name in [*arguments, "%old"]))
        self.lines.append(f"^bb0({block}):")
        arguments += ["%old"] * accumulates
        if self.random.random() < 0.1:
            op = f"tensor.extract {self.pick(values)}[%c0, %c1] : {TENSOR}"
            arguments.append(self.define(op))
        value = self.define(f"arith.constant {self.counter} : i32")
        for dimension in range(2):
            index = self.define(f"linalg.index {dimension} : index")
            arguments.append(self.define(f"arith.index_cast {index} : index to i32"))
        for argument in arguments:
            value = self.mix(value, argument)
        self.lines += [f"linalg.yield {value} : i32", f"}} -> {TENSOR}"]
        return result

    def mix(self, value: str, other: str) -> str:
        scaled = self.define(f"arith.muli {value}, %prime : i32")
        # Products would otherwise fill the low bits with zeros.
        shifted = self.define(f"arith.shrui {value}, %prime : i32")
        folded = self.define(f"arith.xori {scaled}, {shifted} : i32")
        return self.define(f"arith.addi {folded}, {other} : i32")

    def matmul(self, values: list[str]) -> str:
        inputs = typed([self.pick(values), self.random.choice(values)])
        fill = f"linalg.fill ins(%zero : i32) outs({typed([self.output()])})"
        zeros = self.define(f"{fill} -> {TENSOR}")
        return self.define(
            f"linalg.matmul ins({inputs}) outs({typed([zeros])}) -> {TENSOR}"
        )

    def call(self, values: list[str], callee: Function | None = None) -> list[str]:
        name, arguments, results = callee or self.random.choice(self.functions)
        inputs = listed(*(self.pick(values) for _ in range(arguments)))
        names = [f"%r{self.counter}_{index}" for index in range(results)]
        self.counter += 1
        type_ = f"({listed(*[TENSOR] * arguments)}) -> ({listed(*[TENSOR] * results)})"
        self.lines.append(f"{listed(*names)} = func.call @{name}({inputs}) : {type_}")
        return names

    def region(self, values: list[str]) -> None:
        outer = list(self.empties)
        last = self.statements(list(values), self.random.randint(0, 2), False)[-1]
        self.lines.append(f"scf.yield {last} : {TENSOR}")
        self.empties = outer

    def branch(self, values: list[str]) -> str:
        bits = self.define(f"tensor.extract {self.pick(values)}[%c1, %c2] : {TENSOR}")
        flag = self.define(f"arith.trunci {bits} : i32 to i1")
        result = self.define(f"scf.if {flag} -> {TENSOR} {{")
        self.region(values)
        self.lines.append("} else {")
        self.region(values)
        self.lines.append("}")
        return result

    def loop(self, values: list[str]) -> str:
        carried = f"%carried{self.counter}"
        result = self.define(
            f"scf.for %i{self.counter} = %c0 to %c2 step %c1 "
            f"iter_args({carried} = {self.pick(values)}) -> {TENSOR} {{"
        )
        self.region([*values, carried])
        self.lines.append("}")
        return result

    def statements(self, values: list[str], count: int, may_nest: bool) -> list[str]:
        for _ in range(count):
            roll = self.random.random()
            if roll < 0.3 and self.functions:
                values += self.call(values)
            elif roll < 0.5:
                values.append(self.matmul(values))
            elif roll < 0.65 and may_nest:
                values.append(self.random.choice([self.branch, self.loop])(values))
            else:
                values.append(self.elementwise(values))
        return values

    def function(self, name: str, is_public: bool) -> None:
        values = [f"%in{index}" for index in range(self.random.randint(1, 2))]
        arguments, results = len(values), self.random.choice([1, 1, 1, 2])
        self.lines.append(
            f"func.func {'' if is_public else 'private '}@{name}"
            f"({listed(*(f'{v}: {TENSOR}' for v in values))})"
            f" -> ({listed(*[TENSOR] * results)}) {{"
        )
        self.lines += CONSTANTS
        self.empties = []
        self.statements(values, self.random.randint(1, 4), not self.is_straight)
        returned = [values[-1], self.random.choice(values)][:results]
        self.lines += [f"return {typed(returned)}", "}"]
        self.functions.append((name, arguments, results))

    def checksum(self, tensor: str, start: str) -> str:
        initial = self.define(f"tensor.from_elements {start} : tensor<i32>")
        folded = self.define(
            f"linalg.reduce ins({typed([tensor])}) outs({initial} : tensor<i32>) "
            "dimensions = [0, 1] (%x: i32, %sum: i32) {"
        )
        self.lines += [f"linalg.yield {self.mix('%sum', '%x')} : i32", "}"]
        return self.define(f"tensor.extract {folded}[] : tensor<i32>")

    def program(self) -> str:
        for index in range(self.random.randint(1, 3)):
            self.function(f"layer{index}", is_public=False)
        # A second entry, which must still return a buffer that can be freed.
        if self.random.random() < 0.25:
            self.function("model", is_public=True)
            del self.functions[:-1]
        self.lines += ["func.func @main() -> i32 {", *CONSTANTS]
        self.empties = []
        table = [[self.random.randrange(99) for _ in range(16)] for _ in range(16)]
        values = [self.define(f"arith.constant dense<{table}> : {TENSOR}")]
        for function in self.functions:
            values += self.call(values, function)
        self.statements(values, self.random.randint(2, 6), not self.is_straight)
        total = self.checksum(values[-1], "%zero")
        total = self.checksum(self.random.choice(values), total)
        return "\n".join([*self.lines, f"return {total} : i32", "}", ""])
