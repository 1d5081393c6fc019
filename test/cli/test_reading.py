"""Other releases' spellings, compilers' logs, and functions with a bad op."""

import re
import subprocess

from cli.workspace import (
    ALLOC,
    CASES,
    CLEAN,
    DOUBLE_FREE,
    FREE,
    USE,
    Workspace,
    function,
)

READING = CASES / "reading"
MAIN = CLEAN.replace("alloc()", "alloc() alignment = 16")
ARENA = ("fix", "--apply", "arena")


class Reading(Workspace):
    def faults(self, text, *arguments):
        return [
            (found["code"], found["line"])
            for found in self.check(*arguments, "-", stdin=text)
            if found["severity"] in ("error", "warning")
        ]

    def compile(self, text, *arguments):
        """All that mlir-opt writes, as `2>&1` would catch it."""
        return subprocess.run(
            ["mlir-opt", *arguments],
            input=text.encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        ).stdout


class Cases(Reading):
    def test_each_gives_the_faults_that_it_marks(self):
        self.configure(
            {
                "ops": {"transform.structured.my_tile": "borrows"},
                "rules": {"uninitialized-read": "off"},
            }
        )
        unmarked = {
            "opaque-unclosed": [("parse-error", 5)],
            "comment-between-successors": [("leak-on-path", 3)],
            "colour-log": [("double-free", line) for line in (10, 22, 37, 49)],
        }
        paths = sorted(READING.glob("*.mlir"))
        self.assertTrue(paths)
        for path in paths:
            text = path.read_text()
            marked = [
                (mark[1], number)
                for number, line in enumerate(text.splitlines(), 1)
                if (mark := re.search(r"// fault: (\S+)", line))
            ]
            with self.subTest(path.name):
                self.assertEqual(
                    self.faults(text), unmarked.get(path.stem, []) + marked
                )

    def test_a_comment_is_no_successor(self):
        self.configure({"rules": {"uninitialized-read": "off"}})
        fixed = self.run_tool("fix", READING / "comment-between-successors.mlir").out
        self.assertIn("// was ^bb7\n     ^free\n", fixed)
        self.assertEqual(self.faults(fixed), [])

    def test_resource_keys_may_have_dots_in_bytecode_too(self):
        text = (READING / "resource-key-with-dot.mlir").read_text()
        for key in ("torch.float32", "layer.func", "layer.module"):
            renamed = text.replace("torch.float32", key)
            path = self.write("a.mlirbc", self.compile(renamed, "--emit-bytecode"))
            self.assertEqual(self.check(path), [])
            self.assertEqual(self.codes(renamed), [])


class Versions(Reading):
    def test_each_section_gets_one_hint(self):
        section = MAIN + MAIN.replace("@f", "@g")
        self.assertEqual(
            self.codes(section + "// -----\n" + section),
            [("other-version", 2), ("other-version", 15)],
        )

    def test_a_named_release_gets_no_hint_and_rejects_the_others(self):
        self.assertEqual(self.codes(MAIN, "--mlir-version", "main"), [])
        for version in ("22", 21):
            self.configure({"mlirVersion": version})
            [error] = self.check("-", stdin=MAIN)
            self.assertEqual((error["line"], error["message"]), (2, "expected ':'"))
            self.assertIn("main branch", error["notes"][0]["message"])
        self.assertEqual(self.faults(MAIN, "--mlir-version", "any"), [])
        self.assert_fails(["check", "--mlir-version", "18", "-"], "use one of: any")

    def test_a_fix_writes_the_files_own_spelling(self):
        for mode in ("allocate", "global"):
            for text, flags in (
                (MAIN, ()),
                (CLEAN + MAIN.replace("@f", "@g"), ()),
                (CLEAN, ("--mlir-version", "main")),
            ):
                options = (*ARENA, "--arena-mode", mode, *flags, "-")
                fixed = self.run_tool(*options, stdin=text, status=0).out
                self.assertRegex(fixed, r"(alloc\(\)|uninitialized) alignment = \d+")
                self.assertEqual(self.faults(fixed, "--mlir-version", "main"), [])
        self.assertIn("{alignment", self.run_tool(*ARENA, "-", stdin=CLEAN).out)

    def test_a_fix_leaves_an_older_op_as_it_is(self):
        fill = (
            "  %x = arith.constant 0.0 : f32\n"
            "  linalg.map outs(%a : memref<4xf32>) () { linalg.yield %x : f32 }\n"
        )
        fixed = self.run_tool("fix", "-", stdin=function(ALLOC + fill + USE)).out
        self.assertEqual(fixed, function(ALLOC + fill + USE + FREE))

    def test_bytecode_that_cannot_be_read_names_its_release(self):
        older = self.compile(CLEAN, "--emit-bytecode").replace(b"MLIR22", b"MLIR20", 1)
        self.assertEqual(self.check(self.write("a.mlirbc", older)), [])
        for broken in (older[:-9], older.replace(b"\0alloc\0", b"\0alloq\0")):
            path = self.write("a.mlirbc", broken)
            self.assert_fails(["check", path], "with the mlir-opt of MLIR 20")

    def test_a_respelt_op_keeps_its_effects(self):
        use = "  %x = memref.load %a[%i] alignment(4) : memref<4xf32>\n"
        text = function("  %i = arith.constant 0 : index\n" + ALLOC + FREE + use)
        self.assertEqual(self.faults(text), [("use-after-free", 5)])


class BadOps(Reading):
    def test_the_rest_of_the_function_is_checked(self):
        text = function(ALLOC + "  memref.cpy %a, %out\n" + FREE + FREE)
        self.assertEqual(self.faults(text), [("parse-error", 3), ("double-free", 5)])

    def test_an_own_op_in_an_upstream_dialect_can_be_declared(self):
        for op in ("memref.drop %a", '"memref.drop"(%a) : (memref<4xf32>) -> ()'):
            text = function(ALLOC + USE + f"  {op}\n" + FREE)
            self.configure({})
            self.assertEqual([line for _, line in self.faults(text)], [4])
            self.configure({"ops": {"memref.drop": "frees"}})
            self.assertEqual(self.codes(text), [("double-free", 5)])

    def test_what_follows_an_announced_error_may_be_unfinished(self):
        text = "func.func @f() {\n  // expected-error@+1 {{unknown}}\n  memref.oops\n"
        self.assertEqual(self.faults(text + "  %x = arith.constant\n}\n"), [])


class Logs(Reading):
    def test_reports_are_skipped(self):
        for flags in (
            ["--mlir-timing"],
            ["--mlir-timing", "--mlir-output-format=json"],
            ["--mlir-pass-statistics"],
            ["--dump-pass-pipeline"],
        ):
            for dumps in ([], ["--mlir-print-ir-after-all"]):
                text = f"module @m {{\n{DOUBLE_FREE}}}"
                log = self.compile(text, "--cse", *flags, *dumps)
                with self.subTest(flags=flags, dumps=dumps):
                    self.assertEqual(
                        [code for code, _ in self.faults(log)],
                        ["double-free"] * (1 + len(dumps)),
                    )

    def test_the_count_of_ops_is_skipped(self):
        log = self.compile(DOUBLE_FREE, "--print-op-stats")
        self.assertEqual([code for code, _ in self.faults(log)], ["double-free"])

    def test_ir_that_a_message_quotes_is_not_read(self):
        dump = "// -----// IR Dump After CSE (cse) //----- //\n" + CLEAN
        message = self.compile("func.func @f() attributes {sym_visibility = 1} {\n}")
        message += self.compile(
            'func.func public @f()\n"func.func"() ({\n^a:\n}) : () -> ()'
        )
        self.assertIn(b"error: ", message)
        log = dump + message.decode()
        self.assertEqual(self.faults(log), [])
        self.assertEqual(
            self.faults(log + DOUBLE_FREE), [("double-free", log.count("\n") + 5)]
        )

    def test_a_crash_and_a_message_with_no_place_are_skipped(self):
        dump = "// -----// IR Dump Before CSE (cse) //----- //\n" + CLEAN
        for message in (
            "error: the pipeline failed",
            "LLVM ERROR: out of memory",
            "opt: a.cpp:3: void f(Op *): Assertion `op != nullptr' failed.",
            "PLEASE submit a bug report to https://example.org/\nStack dump:\n"
            "0.\tProgram arguments: opt a.mlir\n #0 0x7f f(int) (/lib/a.so+0x1)",
            'Traceback (most recent call last):\n  File "a.py", line 1, in <module>',
            "Segmentation fault (core dumped)",
        ):
            log = f"{dump}{message}\n"
            with self.subTest(message):
                self.assertEqual(
                    self.faults(log + DOUBLE_FREE),
                    [("double-free", log.count("\n") + 5)],
                )

    def test_a_message_outside_a_log_is_an_error_and_hides_nothing(self):
        text = "a.mlir:1:1: error: oops\n" + DOUBLE_FREE
        self.assertEqual(self.faults(text), [("parse-error", 1), ("double-free", 6)])

    def test_a_marker_splits_a_module_only_when_a_run_line_asks(self):
        text = "module {\n" + function(ALLOC + "// -----\n" + USE + FREE)
        text += "// -----\n}\n"
        self.assertEqual(self.codes(text), [])
        run_line = "// RUN: mlir-opt --split-input-file %s\n"
        self.assertIn("parse-error", dict(self.faults(run_line + text)))
