"""`trace`, and `check` on the same dumps, which real pipelines write."""

import json
import re

from cli.workspace import CASES, CLEAN, DOUBLE_FREE, LEAK, Workspace

HOIST = "buffer-loop-hoisting"
DEALLOCATE = "buffer-deallocation-pipeline"
FREE_IN_LOOP = "to memref<8xf32>\n memref.dealloc %a : memref<8xf32> }"
TO_LLVM = (
    "convert-scf-to-cf,finalize-memref-to-llvm,convert-func-to-llvm,"
    "convert-arith-to-llvm,convert-cf-to-llvm"
)
PAST_THE_END = """
func.func @f(%b: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  memref.store %x, %b[%c8] : memref<8xf32>
  return
}"""


def loop(name="main", use="memref.copy %out, %a : memref<8xf32> to memref<8xf32>"):
    """It leaks in a loop. Hoisting after deallocation frees one buffer often."""
    return f"""
    func.func @{name}(%n: index, %out: memref<8xf32>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.for %i = %c0 to %n step %c1 {{
        %a = memref.alloc() : memref<8xf32>
        {use}
        memref.copy %a, %out : memref<8xf32> to memref<8xf32>
      }}
      return
    }}"""


def dump(title, text):
    return f"// -----// IR Dump {title} //----- //\n{text}\n"


def module(text):
    return "module {\n" + text + "}\n"


class Traced(Workspace):
    def compile(self, text, passes, *flags):
        """Writes the dumps both to `log` and to the folder `tree`."""
        command = ["mlir-opt", f"--pass-pipeline=builtin.module({passes})"]
        command += flags or ["--mlir-print-ir-after-all"]
        self.write("log", self.run_command(command, text, 0).stderr)
        self.run_in_shell("rm -rf tree")
        self.run_command([*command, "--mlir-print-ir-tree-dir=tree"], text, 0)

    def trace(self, path, status):
        result = self.run_tool("trace", "--format=json", path, status=status)
        return json.loads(result.out)["passes"]

    def blame(self, path, status):
        """The passes that introduce an error."""
        return [
            each["pass"]
            for each in self.trace(path, status)
            if any(fault["severity"] == "error" for fault in each["introduced"])
        ]

    def get_faults(self, path):
        found = self.check(path)
        return [d["message"] for d in found if d["severity"] in ("error", "warning")]


class PipelineTest(Traced):
    def test_a_correct_pipeline_passes_and_shows_its_peaks(self):
        text = (CASES / "pipeline/0-tensors.mlir").read_text()
        passes = (
            "cse,one-shot-bufferize{bufferize-function-boundaries "
            f"allow-return-allocs-from-loops}},{DEALLOCATE},"
            "func.func(optimize-allocation-liveness)"
        )
        self.compile(text, passes)
        for path in ["log", "tree"]:
            first, bufferize, *rest = self.trace(path, status=0)
            self.assertEqual((first["pass"], first["peakBytes"]), ("cse", 0))
            self.assertGreater(bufferize["peakBytes"], rest[-1]["peakBytes"])
            [cure] = [each for each in rest if each["cured"]]
            self.assertEqual(cure["pass"], "ownership-based-buffer-deallocation")
            self.assertEqual(cure["cured"], bufferize["introduced"])
            self.assertEqual(self.get_faults(path), [])

    def test_names_the_guilty_pass_and_no_other(self):
        passes = f"{DEALLOCATE},func.func(cse,{HOIST},cse),canonicalize"
        after, before = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
        for flags in [
            [after],
            [before],
            [before, after],
            [after, "--mlir-print-ir-after-change"],
            [after, "--mlir-print-ir-module-scope", "--mlir-disable-threading"],
        ]:
            self.compile(loop("f") + loop("g"), passes, *flags)
            with self.subTest(flags):
                self.assertEqual(self.blame("log", status=1), [HOIST])
                self.assertEqual(self.blame("tree", status=1), [HOIST])
                named = re.findall("pass '(.*?)'", " ".join(self.get_faults("log")))
                self.assertEqual(set(named), {HOIST})

    def test_a_pass_has_one_line_however_many_functions_it_ran_on(self):
        self.compile(loop("f") + loop("g"), f"func.func(cse,{HOIST},cse),symbol-dce")
        for path in ["log", "tree"]:
            names = [each["pass"] for each in self.trace(path, status=1)]
            self.assertEqual(names, ["cse", HOIST, "cse", "symbol-dce"])

    def test_lowering_cures_nothing(self):
        self.compile(loop(), f"{DEALLOCATE},func.func({HOIST}),{TO_LLVM}")
        self.assertEqual(self.blame("log", status=1), [HOIST])
        self.compile(loop(), f"{DEALLOCATE},{TO_LLVM}")
        self.assertEqual(self.blame("log", status=0), [])

    def test_turning_a_loop_into_branches_cures_nothing(self):
        text = """
        func.func @f(%v: f32, %out: memref<4xf32>) {
          affine.for %i = 0 to 5 { affine.store %v, %out[%i] : memref<4xf32> }
          return
        }"""
        self.compile(text, "cse,lower-affine,convert-scf-to-cf,cse")
        self.assertFalse(any(each["cured"] for each in self.trace("log", status=1)))

    def test_lowering_cures_nothing_in_any_order(self):
        steps = TO_LLVM.split(",")
        for text in [LEAK, DOUBLE_FREE, PAST_THE_END]:
            for order in [steps[::-1], steps[2:] + steps[:2]]:
                self.compile(text, ",".join(["cse", *order, "cse"]))
                passes = self.trace("log", status=1)
                self.assertFalse(any(each["cured"] for each in passes), order)

    def test_a_pass_that_converts_ops_cures_nothing(self):
        for name, status in [("convert-to-mine", 1), ("my-repair", 0)]:
            log = dump("After CSE (cse)", module(DOUBLE_FREE))
            self.write("log", log + dump(f"After Mine ({name})", module(CLEAN)))
            self.trace("log", status)

    def test_a_fault_through_a_callee_outlasts_the_dumps_of_one_function(self):
        text = """
        func.func private @drop(%b: memref<8xf32>) {
          memref.dealloc %b : memref<8xf32>
          return
        }"""
        call = "func.call @drop(%a) : (memref<8xf32>) -> ()"
        for end in ["", ",symbol-dce"]:
            self.compile(text + loop(use=call), f"cse,func.func(canonicalize){end}")
            for path in ["log", "tree"]:
                first, *rest = self.trace(path, status=1)
                self.assertIn("use-after-free", str(first["introduced"]))
                self.assertFalse(any(e["introduced"] or e["cured"] for e in rest))

    def test_namesakes_in_two_modules_are_told_apart(self):
        quiet = CLEAN.replace("@f(", "@main(%n: index, ")
        quiet = quiet.replace("4xf32", "8xf32")
        text = f"module @a {{ {quiet} }} module @b {{ {loop()} }}"
        text = text.replace("to memref<8xf32>\n      }", FREE_IN_LOOP)
        self.compile(text, f"cse,builtin.module(func.func({HOIST},cse),cse),cse")
        for path in ["log", "tree"]:
            self.assertEqual(self.blame(path, status=1), [HOIST])
            self.assertFalse(any(each["cured"] for each in self.trace(path, 1)))

    def test_namesakes_with_no_dump_of_their_module_before(self):
        path = CASES / "reading/dump-same-name.mlir"
        first, *rest = self.trace(path, status=1)
        self.assertEqual(first["inherited"], len(first["introduced"]))
        self.assertFalse(any(each["introduced"] or each["cured"] for each in rest))
        faults = self.get_faults(path)
        self.assertEqual(faults, [each["message"] for each in first["introduced"]] * 3)
        self.assertTrue(faults and not any("pass" in each for each in faults))


class ReportTest(Traced):
    def test_text_has_a_line_for_each_pass_and_then_each_fault_once(self):
        steps = [("a", LEAK), ("b", CLEAN), ("c", DOUBLE_FREE), ("d", DOUBLE_FREE)]
        log = "".join(dump(f"After X ({name})", text) for name, text in steps)
        result = self.run_tool("trace", "-", stdin="a message\n" + log, status=1)
        table, details = result.out.split("\n\n")
        self.assertEqual(
            table.splitlines(),
            [
                "pass  peak  change  faults",
                "a     16 B          starts with 1 missing-dealloc",
                "b     16 B          cured 1 missing-dealloc",
                "c     16 B          introduced 1 double-free",
                "d     16 B",
            ],
        )
        self.assertRegex(details, r"^<stdin>:22:3: error: .*after pass 'c'.*\n +22 \|")
        self.assertEqual(details.count("error:"), 1)
        self.assertEqual(result.err, "1 fault left after 4 dumps.\n")

    def test_removing_a_function_cures_its_leak(self):
        kept = CLEAN.replace("@f", "@g")
        log = dump("After A (a)", module(LEAK + kept))
        self.write("log", log + dump("After B (b)", module(kept)))
        self.assertEqual(len(self.trace("log", status=0)[1]["cured"]), 1)

    def test_a_dump_that_is_cut_short_cures_nothing(self):
        log = dump("After A (a)", module(LEAK))
        self.write("log", log + dump("After B (b)", "module {\n" + LEAK[:50]))
        self.assertEqual(self.trace("log", status=1)[1]["cured"], [])

    def test_plain_files_go_by_their_numbers(self):
        for name, text in [("2-a", CLEAN), ("10-b", DOUBLE_FREE)]:
            self.write(f"steps/{name}.mlir", text)
        self.assertEqual(self.blame("steps", status=1), ["10-b"])

    def test_input_with_no_dump_is_refused(self):
        self.write("a.mlir", CLEAN)
        self.assert_fails(["trace", "a.mlir"], "--mlir-print-ir-after-all")
        self.assert_fails(["trace", "a.mlir", "a.mlir"], "one log or one folder")


class SplitInputTest(Traced):
    def split(self, inputs, passes, *flags):
        text = "\n// -----\n".join(inputs)
        self.compile(text, passes, "--split-input-file", *flags)
        return self.trace("log", 1)

    def test_each_input_starts_afresh(self):
        inputs = [CLEAN, DOUBLE_FREE, CLEAN]
        for passes in (
            "cse,symbol-dce",
            "cse,symbol-dce,cse",
            "func.func(cse,mem2reg)",
            "func.func(cse),symbol-dce",
            "symbol-dce,func.func(cse)",
        ):
            with self.subTest(passes):
                rows = self.split(inputs, passes, "--mlir-print-ir-after-all")
                starts = [row for row in rows if row["startsInput"]]
                self.assertEqual([row["inherited"] for row in starts], [1, 0])
                self.assertEqual(sum(len(row["introduced"]) for row in rows), 1)
                self.assertEqual([row for row in rows if row["cured"]], [])
                self.assertNotIn("after pass", "".join(self.get_faults("log")))

    def test_one_pass_on_other_functions(self):
        inputs = [CLEAN, DOUBLE_FREE.replace("@f", "@g"), CLEAN]
        rows = self.split(inputs, "cse", "--mlir-print-ir-after-all")
        self.assertEqual([row["inherited"] for row in rows], [0, 1, 0])

    def test_a_guilty_pass_is_still_named(self):
        passes = f"cse,{DEALLOCATE},func.func({HOIST})"
        self.split([loop(), loop("other")], passes, "--mlir-print-ir-after-all")
        self.assertEqual(self.blame("log", 1), [HOIST, HOIST])
