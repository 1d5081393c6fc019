"""A function that was not analysed never passes in silence."""

import json
import os
import shlex
import unittest

from cli.workspace import ALLOC, CASES, CLEAN, FREE, LEAK, Workspace, function

IRREDUCIBLE = """\
func.func @tangle(%c: i1, %x: memref<4xf32>) {
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^right
^right:
  cf.cond_br %c, ^done, ^left
^done:
  memref.dealloc %x : memref<4xf32>
  return
}
"""
IGNORE = "// memlint: ignore[not-analysed]\n"
ONE_SKIPPED = "1 function was skipped; --allow-incomplete accepts that.\n"


class CheckTest(Workspace):
    def assert_skipped(self, result, reason):
        self.assertEqual(result.returncode, 2, result.err)
        self.assertRegex(
            result.err, rf"error: a\.mlir:\d+:\d+: @f was skipped: .*{reason}"
        )
        self.assertTrue(result.err.endswith(ONE_SKIPPED), result.err)

    def test_a_limit_of_the_analysis(self):
        self.write("a.mlir", IRREDUCIBLE.replace("@tangle", "@f"))
        self.assert_skipped(self.run_tool("check", "a.mlir"), "more than one way in")

    def test_a_syntax_error_that_is_hidden(self):
        unclosed = "func.func @f(%c: i1) {\n  scf.if %c {\n  return\n"
        self.write("a.mlir", unclosed)
        self.assertEqual(self.run_tool("check", "a.mlir").returncode, 1)
        self.write("a.mlir", "// memlint: ignore-file[parse-error]\n" + unclosed)
        self.assert_skipped(self.run_tool("check", "a.mlir"), "hidden syntax error")

    def test_a_timeout(self):
        ops = (f"  %c{i} = arith.constant {i} : i64\n" for i in range(300_000))
        self.write("a.mlir", function("".join(ops)))
        result = self.run_tool("check", "--timeout=0.05", "a.mlir")
        self.assert_skipped(result, "took over")

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "ASan cannot start under ulimit -v")
    def test_a_worker_out_of_memory(self):
        # Each takes 2 MiB.
        ops = (f"  %c{i} = arith.constant {i} : i16777215\n" for i in range(2000))
        self.write("a.mlir", function("".join(ops)) + LEAK.replace("@f", "@g"))
        result = self.run_in_shell("ulimit -v 1500000; $TOOL check -j1 a.mlir")
        self.assert_skipped(result, "crashed")
        self.assertIn("[missing-dealloc]", result.out)

    def test_the_last_line_counts_functions_of_all_files(self):
        self.write("a.mlir", IRREDUCIBLE + IRREDUCIBLE.replace("tangle", "knot"))
        self.write("b.mlir", LEAK + IRREDUCIBLE)
        count = "0 errors and 1 warning in 2 files. 3 functions were skipped"
        self.assertIn(count, self.run_tool("check", ".", status=2).err.splitlines()[-1])
        allowed = self.run_tool("check", "--allow-incomplete", ".", status=1)
        self.assertEqual(allowed.err.splitlines()[-1], count + ".")
        self.run_tool("check", "--allow-incomplete", "a.mlir", status=0)

    def test_a_comment_excuses_only_its_function(self):
        quiet = self.run_tool("check", "-", stdin=IGNORE + IRREDUCIBLE, status=0)
        self.assertNotIn("skipped", quiet.err)
        other = IRREDUCIBLE.replace("tangle", "knot")
        result = self.run_tool(
            "check", "-", stdin=IGNORE + IRREDUCIBLE + other, status=2
        )
        self.assertIn("@knot", result.err)
        self.assertNotIn("@tangle", result.err)

    def test_turning_the_rule_off_excuses_nothing(self):
        self.configure({"rules": {"not-analysed": "off"}})
        result = self.run_tool("check", "-", stdin=IRREDUCIBLE, status=2)
        self.assertIn("@tangle was skipped", result.err)

    def test_an_unknown_dialect_is_no_skip(self):
        text = function(ALLOC + "  acme.use %a : memref<4xf32>\n" + FREE)
        result = self.run_tool("check", "-", stdin=text, status=0)
        self.assertIn("[not-analysed]", result.out)
        self.assertNotIn("skipped", result.err)

    def test_each_format_tells_of_it(self):
        self.write("a.mlir", CLEAN + IRREDUCIBLE)
        for flags, is_allowed in [([], False), (["--allow-incomplete"], True)]:
            found = {
                name: self.run_tool(
                    "check",
                    "--format",
                    name,
                    *flags,
                    ".",
                    status=0 if is_allowed else 2,
                ).out
                for name in ["json", "sarif", "github"]
            }
            [skip] = json.loads(found["json"])["skippedFunctions"]
            self.assertEqual(
                (skip["file"], skip["function"], skip["line"]), ("a.mlir", "tangle", 7)
            )
            [run] = json.loads(found["sarif"])["runs"][0]["invocations"]
            self.assertEqual(run["executionSuccessful"], is_allowed)
            [note] = run["toolExecutionNotifications"]
            self.assertIn("@tangle", note["message"]["text"])
            level = "notice" if is_allowed else "error"
            self.assertRegex(found["github"], f"::{level} file=a.mlir,line=7,.*@tangle")


class FixAndPlanTest(Workspace):
    def test_fix_repairs_the_rest_and_says_what_it_left(self):
        result = self.run_tool("fix", "-", stdin=LEAK + IRREDUCIBLE, status=0)
        self.assertEqual(result.out, CLEAN + IRREDUCIBLE)
        self.assertTrue(result.err.endswith("1 function was skipped.\n"), result.err)

    def test_a_capacity_is_not_met_by_a_skipped_function(self):
        self.write("a.mlir", CLEAN + IRREDUCIBLE)
        self.assert_fails(["plan", "--capacity=1KiB", "a.mlir"], "@tangle was skipped")
        for flags in [[], ["--capacity=1KiB", "--allow-incomplete"]]:
            result = self.run_tool("plan", "--format=json", *flags, "a.mlir", status=0)
            [skip] = json.loads(result.out)["skippedFunctions"]
            self.assertEqual(skip["function"], "tangle")

    def test_a_model_on_tensors_is_told_how_to_be_bufferized(self):
        path = CASES / "plans" / "on-tensors.mlir"
        self.assertIn("bufferize it first", self.run_tool("plan", path, status=0).err)
        result = self.run_tool("plan", "--capacity=1KiB", path, status=2)
        self.assertEqual(result.out, "")
        command = result.err.partition("bufferize it first: ")[2].strip()
        script = f"{command} {shlex.quote(str(path))} | $TOOL plan --format=json -"
        plan = json.loads(self.run_in_shell(script, status=0).out)
        self.assertEqual(plan["skippedFunctions"], [])
        self.assertEqual(len(plan["skipped"]), 1)

    def test_tensors_at_the_boundary_of_a_function_need_no_memory(self):
        text = """func.func @f(%m: memref<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
          %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
          %c = arith.constant dense<1.0> : tensor<4xf32>
          return %t, %c : tensor<4xf32>, tensor<4xf32>
        }"""
        self.run_tool("plan", "--capacity=1KiB", "-", stdin=text, status=0)
