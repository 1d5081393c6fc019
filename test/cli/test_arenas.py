"""Banks, in-place ops, gaps, bounded sizes and the arena of a whole program."""

import json
import re
import subprocess
from pathlib import Path

from cli.test_totals import KIB, MAKER, RECURSIVE, make_loop, read_case
from cli.workspace import Workspace

ROOT = Path(__file__).parent.parent.parent
CLASSIFIER = (ROOT / "examples/classifier.mlir").read_text()
NETWORK = (ROOT / "test/cases/plans/network.mlir").read_text()
SQUARE = "memref<8x8xf32>"
USE = f"%r = func.call @make() : () -> {KIB}\nmemref.dealloc %r : {KIB}"


def make_pair(op, between="", after=""):
    """`op` computes %b from %a."""
    return f"""#same = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
func.func private @unknown({SQUARE})
func.func @f(%io: {SQUARE}, %i: index) {{
  %a = memref.alloc() : {SQUARE}
  %b = memref.alloc() : {SQUARE}
  memref.copy %io, %a : {SQUARE} to {SQUARE}
  {between}
  {op}
  {after}
  memref.copy %b, %io : {SQUARE} to {SQUARE}
  memref.dealloc %a : {SQUARE}
  memref.dealloc %b : {SQUARE}
  return
}}
"""


def make_generic(read="#same", body="%y = arith.negf %x : f32"):
    return f"""linalg.generic {{indexing_maps = [{read}, #same],
      iterator_types = ["parallel", "parallel"]}}
      ins(%a : {SQUARE}) outs(%b : {SQUARE}) {{
  ^bb0(%x: f32, %old: f32):
    {body}
    linalg.yield %y : f32
  }}"""


class ArenaTest(Workspace):
    def plan(self, text, *arguments):
        arguments = ["plan", "--format=json", *arguments, "-"]
        return json.loads(self.run_tool(*arguments, stdin=text, status=0).stdout)

    def fix(self, text, *arguments, status=0):
        return self.run_tool("fix", *arguments, "-", stdin=text, status=status)

    def assert_refused(self, text, reason, *arguments, status=0):
        done = self.fix(text, "--apply=program-arena", *arguments, status=status)
        self.assertEqual(done.out, text)
        self.assertRegex(done.err, f"refused program-arena: .*{reason}")


class BanksTest(ArenaTest):
    def test_auto_splits_at_no_cost_and_only_once(self):
        [arena] = self.plan(CLASSIFIER)["arenas"]
        self.assertEqual((arena["bytes"], sum(arena["banks"])), (922368, 922368))
        self.assertGreater(len(arena["banks"]), 1)
        fixed = self.fix(CLASSIFIER, "--apply=arena").out
        self.assertEqual(fixed.count("memref.alloc()"), len(arena["banks"]))
        self.assertEqual(self.fix(fixed, "--apply=arena").out, fixed)

    def test_what_stays_single(self):
        for flag in (
            "--banks=single",
            "--algorithm=trivial",
            "--algorithm=best-fit",
            "--arena-mode=arg",
        ):
            [arena] = self.plan(CLASSIFIER, flag)["arenas"]
            self.assertEqual(arena["banks"], [arena["bytes"]], flag)

    def test_fast_spends_bytes_within_the_capacity(self):
        big, small = "memref<64x64xf32>", "memref<32x32xf32>"
        text = f"""func.func @f(%x: f32) {{
  %big = memref.alloc() : {big}
  %a = memref.alloc() : {small}
  %b = memref.alloc() : {small}
  linalg.fill ins(%x : f32) outs(%big : {big})
  linalg.fill ins(%x : f32) outs(%a : {small})
  linalg.matmul ins(%a, %a : {small}, {small}) outs(%b : {small})
  return
}}"""
        for flags, banks in [
            ([], [16384]),
            (["--banks=fast"], [4096, 16384]),
            (["--banks=fast", "--capacity=20479"], [16384]),
        ]:
            [arena] = self.plan(text, *flags)["arenas"]
            self.assertEqual(sorted(arena["banks"]), banks, flags)


class InPlaceTest(ArenaTest):
    def test_a_chain_and_a_hole_need_one_buffer(self):
        text = read_case("inplace-and-holes")
        [advice] = self.plan(text)["arenas"][0]["advice"]
        self.assertIn("'in-place' would lower the peak to 4096", advice["message"])
        fixed = self.fix(text, "--apply=in-place,arena").out
        totals = self.plan(fixed)["programs"]
        self.assertEqual([total["peakBytes"] for total in totals], [4096, 4096])

    def test_only_an_input_that_dies_and_is_read_in_step(self):
        load = f"%y = memref.load %a[%i, %i] : {SQUARE}"
        fixed = self.fix(make_pair(make_generic()), "--apply=in-place").out
        self.assertNotIn("%b", fixed)
        for text in [
            make_pair(make_generic(read="#turned")),
            make_pair(make_generic(body=load)),
            make_pair(make_generic(body="%y = arith.addf %x, %old : f32")),
            make_pair(make_generic(), after=load),
            make_pair(make_generic(), f"call @unknown(%a) : ({SQUARE}) -> ()"),
            make_pair(f"scf.forall (%j) in (2) {{ {make_generic()} }}"),
        ]:
            self.assertEqual(self.fix(text, "--apply=in-place").out, text)

    def test_a_transpose_of_a_constant_is_named(self):
        op = f"""%w = memref.get_global @w : {SQUARE}
  linalg.transpose ins(%w : {SQUARE}) outs(%b : {SQUARE}) permutation = [1, 0]"""
        text = make_pair(op, after=f"memref.copy %a, %io : {SQUARE} to {SQUARE}")
        text += f"memref.global constant @w : {SQUARE} = dense<1.0>"
        out = self.run_tool("plan", "-", stdin=text, status=0).out
        self.assertRegex(out, "computes %b .* from the constant @w .* to 256 bytes")

    def test_a_bounded_size_is_planned(self):
        fixed = self.fix(read_case("bounded-and-stack"), "--apply=arena").out
        self.assertIn("[%n] : memref<16384xi8> to memref<?x1024xf32>", fixed)


class ProgramArenaTest(ArenaTest):
    def bufferize(self, *early):
        passes = "--one-shot-bufferize=bufferize-function-boundaries"
        command = ["mlir-opt", *early, passes, "--buffer-deallocation-pipeline"]
        return subprocess.check_output(command, input=NETWORK, text=True)

    def test_a_network_needs_no_malloc_and_no_more_than_inlined(self):
        text = self.bufferize()
        self.assertIn("call @dealloc_helper", text)
        fixed = self.fix(text, "--apply=program-arena", "--arena-mode=global").out
        self.assertNotRegex(fixed, r"memref\.(de)?alloc|call @dealloc_helper|intptr")
        [total] = self.plan(fixed)["programs"]
        [inlined] = self.plan(self.bufferize("--inline"))["arenas"]
        self.assertEqual(total["peakBytes"], inlined["bytes"])

    def test_the_entry_returns_a_copy_of_a_slot(self):
        last = f"%last = call @make() : () -> {KIB}\nreturn %last : {KIB}\n"
        text = make_loop(USE, before=MAKER).replace("index) {", f"index) -> {KIB} {{")
        text = text.replace("return\n", last)
        fixed = self.fix(text, "--apply=program-arena", "--arena-mode=global").out
        self.assertEqual(re.findall(r"(%\w+) = memref.alloc", fixed), ["%result"])
        self.assertIn("memref.copy %last, %result", fixed)
        self.assert_refused(text.replace(USE, ""), "%last in @f escapes by return")

    def test_it_is_applied_once(self):
        for flags in (
            ["--arena-mode=allocate"],
            ["--arena-mode=global"],
            ["--arena-mode=arg", "--unsafe"],
        ):
            fixed = self.fix(self.bufferize(), "--apply=program-arena", *flags).out
            again = self.fix(fixed, "--apply=program-arena,arena", *flags)
            self.assertEqual(again.out, fixed)
            self.assertNotIn("refused program-arena", again.err)

    def test_a_caller_with_no_buffers_is_not_refused(self):
        text = make_loop(USE, before=MAKER)
        text += "func.func @g(%n: index) {\ncall @f(%n) : (index) -> ()\nreturn\n}"
        self.assertIn(
            "1 applied and 0 refused", self.fix(text, "--apply=program-arena").err
        )

    def test_a_public_signature_changes_only_when_asked(self):
        text = make_loop(USE, before=MAKER)
        self.assertIn("@f(%n: index)", self.fix(text, "--apply=program-arena").out)
        self.assert_refused(text, "--unsafe adds", "--arena-mode=arg")
        done = self.fix(text, "--apply=program-arena", "--arena-mode=arg", "--unsafe")
        self.assertIn(f"@f(%arena_bytes: {KIB}, %n: index)", done.out)

    def test_refusals(self):
        self.assert_refused(RECURSIVE, "@f is recursive")
        parallel = make_loop(f"scf.forall (%j) in (2) {{\n{USE}\n}}", before=MAKER)
        self.assert_refused(parallel, "@f calls @make from a parallel region")
        self.assert_refused(
            read_case("callee-and-result"), "no plan fits", "--capacity=5KiB", status=1
        )
        shared = make_loop(f"gpu.barrier\n{USE}", before=MAKER).replace("i8>", "i8, 3>")
        self.assert_refused(shared, "private to a workgroup")
        outside = "func.func private @outside()\n"
        call = USE.replace("\n", "\nfunc.call @outside() : () -> ()\n")
        call = call.replace("memref.de", f"memref.load %r[%c0] : {KIB}\nmemref.de")
        text = make_loop(call, before=outside + MAKER)
        self.assert_refused(text, "may call this function again", "--arena-mode=global")

    def test_what_stays_outside_counts_against_the_capacity(self):
        text = make_loop(USE, before=MAKER).replace("index) {", f"index) -> {KIB} {{")
        text = text.replace(
            "return\n", f"%kept = memref.alloc() : {KIB}\nreturn %kept : {KIB}\n"
        )
        self.assert_refused(text, "takes 2048 bytes", "--capacity=2047", status=1)
        err = self.fix(text, "--apply=program-arena", "--capacity=2048").err
        self.assertIn("but for 1 alloc: %kept in @f escapes by return", err)


class HeaderTest(ArenaTest):
    def test_names_stay_names_and_an_unknown_total_is_not_defined(self):
        text = RECURSIVE + read_case("callee-and-result").replace("@main", '@"*/ f"')
        arguments = ["plan", "--format=c-header", "-"]
        out = self.run_tool(*arguments, stdin=text, status=0).out
        macros = dict(re.findall(r"(?m)^#define MEMLINT_(\w+) (\d+)u$", out))
        self.assertEqual(macros["F_ARENA_BYTES"], "1024")
        self.assertEqual(macros["F_2_ARENA_ALIGNMENT"], "16")
        self.assertEqual(macros["F_2_TOTAL_PLANNED_BYTES"], "12288")
        self.assertNotIn("F_TOTAL_PLANNED_BYTES", macros)
