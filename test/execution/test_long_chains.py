"""Many early exits and long chains of choices, whose fixes must stay small."""

import random
import unittest

from execution import tool
from execution.properties import find_harm
from execution.runner import Fault, Runner

TYPE = "memref<4xi32>"
STAGES = 10
SEEDS = range(10)

# It numbers the inputs, so that each exit is taken by some run. The tool sees
# only a declaration, whose result can be anything.
HEAD = """\
//lib func.func private @number(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
//lib   %s0 = arith.index_cast %n : index to i32
{}//lib   return %s3 : i32
//lib }
func.func private @number(i1, i1, i1, index) -> i32
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
%c0 = arith.constant 0 : index
%zero = arith.constant 0 : i32
%input = call @number(%p, %q, %r, %n) : (i1, i1, i1, index) -> i32
""".replace(
    "{}",
    "".join(
        f"//lib   %w{flag} = arith.extui %{flag} : i1 to i32\n"
        f"//lib   %d{flag} = arith.addi %s{index}, %s{index} : i32\n"
        f"//lib   %s{index + 1} = arith.addi %d{flag}, %w{flag} : i32\n"
        for index, flag in enumerate("pqr")
    ),
)


class Writer:
    def __init__(self):
        self.lines = []
        self.sum = "%input"

    def add(self, *lines):
        self.lines += lines

    def allocate(self, name):
        self.add(f"{name} = memref.alloc() : {TYPE}")
        self.add(f"memref.store {self.sum}, {name}[%c0] : {TYPE}")

    def read(self, name):
        at = len(self.lines)
        self.add(f"%v{at} = memref.load {name}[%c0] : {TYPE}")
        self.add(f"%sum{at} = arith.addi %v{at}, {self.sum} : i32")
        self.sum = f"%sum{at}"

    def compare(self, stage, predicate, constant):
        self.add(f"%k{stage} = arith.constant {constant} : i32")
        self.add(f"%t{stage} = arith.cmpi {predicate}, %input, %k{stage} : i32")
        return f"%t{stage}"

    def finish(self):
        return HEAD + "\n".join([*self.lines, "}", ""])


def write_exits(choose, live_share, stages=STAGES, second_share=0.0):
    """Some buffers are read again after later exits. Only the long way frees."""
    out = Writer()
    live, unfreed = [], []
    for stage in range(stages):
        out.allocate(f"%b{stage}")
        out.read(f"%b{stage}")
        unfreed.append(f"%b{stage}")
        if choose.random() < live_share:
            live.append(f"%b{stage}")
        if live and choose.random() < second_share:
            out.read(live.pop(choose.randrange(len(live))))
        target = f"^failed({out.sum} : i32)"
        if choose.random() < second_share:
            target = "^quit"
        test = out.compare(stage, "sle", stage)
        out.add(f"cf.cond_br {test}, {target}, ^on{stage}", f"^on{stage}:")
    for name in live:
        out.read(name)
    out.add(*(f"memref.dealloc {name} : {TYPE}" for name in unfreed))
    out.add(f"cf.br ^failed({out.sum} : i32)", "^failed(%why: i32):")
    out.add("return %why : i32", "^quit:", "return %zero : i32")
    return out.finish()


def write_choices(choose):
    """Branches and selects choose among earlier names, and nothing is freed."""
    out = Writer()
    out.allocate("%b0")
    for stage in range(1, STAGES):
        test = out.compare(stage, choose.choice(["slt", "sgt"]), choose.randrange(24))
        old = f"%b{max(0, stage - choose.choice([1, 1, 2]))}"
        if choose.random() < 0.3:
            out.allocate(f"%new{stage}")
            out.add(f"%b{stage} = arith.select {test}, %new{stage}, {old} : {TYPE}")
        else:
            out.add(f"%b{stage} = scf.if {test} -> {TYPE} {{")
            out.allocate(f"%new{stage}")
            out.add(f"scf.yield %new{stage} : {TYPE}", "} else {")
            out.add(f"scf.yield {old} : {TYPE}", "}")
        out.read(f"%b{choose.randint(max(0, stage - 2), stage)}")
    out.add(f"return {out.sum} : i32")
    return out.finish()


class LongChainsTest(unittest.TestCase):
    def assert_cured(self, programs):
        fixed = tool.fix(programs)
        behaviours = Runner().run([*programs, *fixed.values()])
        diagnostics = tool.check(fixed.values())
        for program, text in fixed.items():
            before, after = behaviours[program], behaviours[text]
            self.assertEqual((before.error, before.all_faults), ("", Fault.LEAK))
            self.assertEqual(find_harm(before, after), "", text)
            self.assertTrue(after.is_clean, text)
            self.assertFalse([each for each in diagnostics[text] if each.is_alarm])
        return list(fixed.values())

    def test_frees_grow_with_the_exits_and_not_with_their_square(self):
        programs = [write_exits(random.Random(0), share, 24) for share in (0, 0.5, 1)]
        for text in self.assert_cured(programs):
            self.assertLessEqual(text.count("memref.dealloc"), 2 * 24)

    def test_exits_to_two_blocks_with_mixed_lifetimes(self):
        self.assert_cured(
            [write_exits(random.Random(seed), 0.8, 16, 0.3) for seed in SEEDS]
        )

    def test_chains_of_choices(self):
        self.assert_cured([write_choices(random.Random(seed)) for seed in SEEDS])

    def test_choices_between_blocks_are_freed_under_their_own_conditions(self):
        out = Writer()
        out.allocate("%b0")
        for stage in range(1, 7):
            test = out.compare(stage, "slt", 5 * stage)
            keep = f"^join{stage}(%b{stage - 1} : {TYPE})"
            ways = [f"^new{stage}", keep if stage % 3 else f"^keep{stage}"]
            out.add(f"cf.cond_br {test}, " + ", ".join(ways[:: 1 if stage % 2 else -1]))
            if stage % 3 == 0:
                out.add(f"^keep{stage}:", f"cf.br {keep}")
            out.add(f"^new{stage}:")
            out.allocate(f"%new{stage}")
            out.add(f"cf.br ^join{stage}(%new{stage} : {TYPE})")
            out.add(f"^join{stage}(%b{stage}: {TYPE}):")
            out.read(f"%b{stage}")
        out.add(f"return {out.sum} : i32")
        (fixed,) = self.assert_cured([out.finish()])
        self.assertNotIn("pointer", fixed)

    def test_leaks_beyond_the_limit_of_the_analysis_are_cured_in_turn(self):
        out = Writer()
        stages = range(1000)
        for stage in stages:
            out.allocate(f"%b{stage}")
            out.add(f"%x{stage} = memref.load %b{stage}[%c0] : {TYPE}")
            out.add(f"%t{stage} = func.call @fails() : () -> i1")
            out.add(f"cf.cond_br %t{stage}, ^quit, ^on{stage}", f"^on{stage}:")
        out.add(*(f"memref.dealloc %b{stage} : {TYPE}" for stage in stages))
        out.add("cf.br ^quit", "^quit:", "return %zero : i32")
        program = out.finish() + "func.func private @fails() -> i1\n"
        with tool.saved([program]) as (_, files):
            done = tool.invoke(["fix", str(*files)], (0,))
        self.assertIn("not fully analysed", done.stderr)
        fixed = done.stdout
        codes = {each.code for each in tool.check([fixed])[fixed]}
        self.assertLessEqual(codes, {"cross-block-dealloc"})

    def test_a_chain_of_hundreds_of_replacements_is_followed_to_its_end(self):
        out = Writer()
        out.allocate("%b0")
        for stage in range(1, 200):
            out.add(f"%x{stage} = memref.load %b{stage - 1}[%c0] : {TYPE}")
            out.add(f"%t{stage} = arith.cmpi slt, %x{stage}, %input : i32")
            out.add(f"%b{stage} = scf.if %t{stage} -> {TYPE} {{")
            out.allocate("%new")
            out.add(f"scf.yield %new : {TYPE}", "} else {")
            out.add(f"scf.yield %b{stage - 1} : {TYPE}", "}")
        out.read("%b199")
        out.add(f"return {out.sum} : i32")
        (fixed,) = tool.fix([out.finish()]).values()
        self.assertEqual(fixed.count("memref.dealloc"), 200)
        codes = {each.code for each in tool.check([fixed])[fixed]}
        self.assertLessEqual(codes, {"cross-block-dealloc"})
