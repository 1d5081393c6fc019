"""What `stack-overflow` is sure of never exceeds the bound that `plan` gives."""

import json
import random

from cli.workspace import Workspace

TYPES = [
    "memref<100xf32>",
    "memref<7x9xi1>",
    "memref<33xi24>",
    "memref<20xindex>",
    "memref<5xvector<3xf32>>",
    "memref<6xcomplex<f64>>",
    "memref<0xf32>",
    "memref<64xf32, 1>",
    "memref<8x8xf32, strided<[16, 1], offset: 4>>",
    "memref<8x8xf32, strided<[1, 1]>>",
]
REGIONS = [
    "scf.for %i# = %c0 to %c5 step %c1 { BODY }",
    "scf.for %i# = %c1 to %c5 step %c3 { BODY }",
    "scf.for %i# = %c5 to %c3 step %c1 { BODY }",
    "scf.for %i# = %c0 to %few step %c1 { BODY }",
    "affine.for %i# = 2 to 9 step 2 { BODY }",
    "scf.parallel (%i#) = (%c0) to (%c3) step (%c1) { BODY }",
    "scf.forall (%i#) in (3) { BODY }",
    "scf.if %c { BODY }",
    "scf.if %c { BODY } else { BODY }",
    "memref.alloca_scope { BODY }",
    "scf.execute_region { BODY scf.yield }",
    "%t# = async.execute { BODY async.yield } async.await %t# : !async.token",
    "%s# = llvm.intr.stacksave : !llvm.ptr BODY llvm.intr.stackrestore %s# : !llvm.ptr",
]
PROLOGUE = """
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c3 = arith.constant 3 : index
%c5 = arith.constant 5 : index
%few = affine.min affine_map<()[n] -> (n, 4)>()[%n]
"""


def make_call(callee):
    return f"func.call {callee}(%c, %n) : (i1, index) -> ()"


class Program:
    """`@main` and the two functions below it, which only take stack."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.callees = []
        self.text = ""
        for name in (f"@leaf{seed}", f"@middle{seed}", f"@main{seed}"):
            visibility = "" if "main" in name else "private"
            self.text += f"func.func {visibility} {name}(%c: i1, %n: index) {{"
            self.text += PROLOGUE + self.make_body(0)
            # So that every function runs, and counts in the bound of @main.
            if self.callees:
                self.text += make_call(self.callees[-1])
            self.text += "\nreturn\n}\n"
            self.callees.append(name)

    def make_body(self, depth):
        count = self.random.randint(1, 3)
        return "\n" + "".join(self.make_op(depth) + "\n" for _ in range(count))

    def make_op(self, depth):
        self.names += 1
        name, kind = str(self.names), self.random.random()
        if kind < 0.4 and depth < 3:
            first, *rest = self.random.choice(REGIONS).replace("#", name).split("BODY")
            return first + "".join(self.make_body(depth + 1) + text for text in rest)
        if kind < 0.55 and self.callees:
            return make_call(self.random.choice(self.callees))
        if kind > 0.9:
            size = self.random.choice(["%c5", "%few"])
            return f"%a{name} = memref.alloca({size}) : memref<?xf64>"
        return f"%a{name} = memref.alloca() : {self.random.choice(TYPES)}"


class StackTest(Workspace):
    def find_bounds(self, programs):
        """By seed, over all memory spaces. A program with no bound is left out."""
        result = self.run_tool(
            "plan", "--format=json", "-", stdin="".join(programs), status=0
        )
        spaces = {}
        for total in json.loads(result.stdout)["programs"]:
            seed = int(total["entry"].removeprefix("main"))
            spaces.setdefault(seed, []).append(total["stackBytes"])
        return {seed: sum(each) for seed, each in spaces.items() if None not in each}

    def find_overflows(self, programs, budgets):
        for seed, budget in budgets.items():
            self.write(f"{seed}/program.mlir", programs[seed])
            self.configure({"stackBudget": budget}, seed)
        found = self.check(*(f"{seed}/program.mlir" for seed in budgets))
        return [each for each in found if each["code"] == "stack-overflow"]

    def test_the_sure_figure_is_within_the_bound(self):
        programs = [Program(seed).text for seed in range(150)]
        bounds = {s: b for s, b in self.find_bounds(programs).items() if b > 1}
        self.assertGreater(len(bounds), 100)
        self.assertEqual(self.find_overflows(programs, bounds), [])

        # The two figures often meet, so a small excess would have shown.
        tight = {seed: bound - 1 for seed, bound in bounds.items()}
        self.assertGreater(len(self.find_overflows(programs, tight)), 5)
