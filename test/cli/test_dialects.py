"""The ways to teach the tool a dialect, with test/dialect as the example."""

import shutil
from pathlib import Path

from cli.workspace import ALLOC, FREE, ROOT, USE, Workspace, function

ACQUIRE = "  %a = pool.acquire : memref<4xf32>\n"
RELEASE = "  pool.release %a : memref<4xf32>\n"
RELEASED_TWICE = function(ACQUIRE + USE + RELEASE + RELEASE)
DECLARATIONS = {"ops": {"pool.acquire": "allocates", "pool.release": "frees"}}
IRDL = f"--irdl-file={ROOT}/test/dialect/pool.irdl.mlir"


def find_plugin():
    return Path(shutil.which("pool-memlint")).with_name("PoolPlugin.so")


class DeclarationTest(Workspace):
    def test_an_unknown_dialect_is_one_note(self):
        text = RELEASED_TWICE + function(ACQUIRE, "g")
        self.assertEqual(self.codes(text), [("not-analysed", 2)])

    def test_declared_ops_are_checked(self):
        self.configure(DECLARATIONS)
        self.assertEqual(self.codes(RELEASED_TWICE), [("double-free", 5)])

    def test_the_note_moves_to_the_first_op_that_is_not_declared(self):
        self.configure({"ops": {"pool.acquire": "allocates"}})
        self.assertEqual(self.codes(RELEASED_TWICE), [("not-analysed", 4)])

    def test_a_dialect_that_borrows_does_not_hide_a_leak(self):
        self.configure({"dialects": {"pool": "borrows"}})
        self.assertEqual(
            self.codes(function(ALLOC + RELEASE)), [("missing-dealloc", 2)]
        )

    def test_a_view_is_an_alias(self):
        self.configure({"ops": {"pool.slice": "views"}})
        view = "  %v = pool.slice %a : memref<4xf32> -> memref<4xf32>\n"
        text = function(ALLOC + view + FREE + USE.replace("%a", "%v"))
        self.assertEqual(self.codes(text), [("use-after-free", 5)])

    def test_an_external_function_can_free(self):
        call = "  call @drop(%out, %a) : (memref<4xf32>, memref<4xf32>) -> ()\n"
        text = function(ALLOC + call + FREE)
        text += "func.func private @drop(memref<4xf32>, memref<4xf32>)\n"
        self.assertEqual(self.codes(text), [])
        self.configure({"functions": {"drop": {"frees": [1]}}})
        self.assertEqual(self.codes(text), [("double-free", 4)])


class LoadingTest(Workspace):
    def test_a_plugin_brings_its_effects(self):
        shutil.copy(find_plugin(), self.folder)
        found = self.codes(RELEASED_TWICE, "--load-dialect-plugin=PoolPlugin.so")
        self.assertEqual(found, [("double-free", 5)])

    def test_irdl_verifies_ops_and_declarations_give_their_effects(self):
        self.configure(DECLARATIONS)
        acquire = '  %a = "pool.acquire"() : () -> memref<4xf32>\n'
        self.assertEqual(
            self.codes(function(acquire + USE), IRDL), [("missing-dealloc", 2)]
        )
        wrong = function(acquire.replace("memref<4xf32>", "i32"))
        self.assertEqual(self.codes(wrong, IRDL), [("verify-error", 2)])

    def test_what_cannot_be_loaded_is_reported_once(self):
        for name in ["a.mlir", "b.mlir", "junk"]:
            self.write(name, "junk")
        for flag in ["--load-dialect-plugin", "--irdl-file"]:
            for path in ["junk", "absent"]:
                with self.subTest(flag=flag, path=path):
                    result = self.run_tool("check", flag, path, ".", status=2)
                    self.assertEqual(result.err.count(f"load dialects: {path}:"), 1)
                    self.assertEqual(result.out, "")


class OwnToolTest(Workspace):
    program = "pool-memlint"

    def test_its_dialect_is_checked(self):
        self.assertEqual(self.codes(RELEASED_TWICE), [("double-free", 5)])
        self.assertEqual(self.codes(function("  pool.aquire\n")), [("parse-error", 2)])

    def test_a_crash_or_a_hang_costs_one_function(self):
        for op in ["pool.crash", "pool.hang"]:
            with self.subTest(op):
                text = RELEASED_TWICE + function(f"  {op}\n", "g")
                self.assertEqual(
                    self.codes(text, "--timeout=2"),
                    [("double-free", 5), ("not-analysed", 8)],
                )
