"""Saying what is normal in a project, and choosing how much to see."""

import json

from cli.workspace import ALLOC, DOUBLE_FREE, LEAK, USE, Workspace, function


def leak_in(space):
    memref = f"memref<4xf32, {space}>"
    return function(
        f"  %a = memref.alloc() : {memref}\n"
        f"  memref.copy %a, %a : {memref} to {memref}\n"
    )


class OverridesTest(Workspace):
    def test_a_later_override_wins_for_the_files_that_it_names(self):
        for name in ["a.mlir", "test/b.mlir", "test/strict/c.mlir"]:
            self.write(name, LEAK)
        overrides = [
            {"files": ["test/"], "rules": {"missing-dealloc": "off"}},
            {"files": ["test/strict/*.mlir"], "rules": {"missing-dealloc": "error"}},
        ]
        self.configure({"overrides": overrides})
        self.assertEqual(
            [(each["file"], each["severity"]) for each in self.check(".")],
            [("a.mlir", "warning"), ("test/strict/c.mlir", "error")],
        )
        self.assertEqual(self.run_tool("fix", "test/b.mlir").out, LEAK)

    def test_mistakes_name_their_key(self):
        for settings, message in [
            ({"overrides": [{"rules": {}}]}, "overrides[0]: an override needs"),
            ({"overrides": [{"files": "a"}]}, "overrides[0].files: expected an array"),
            ({"neverFreed": {"memorySpaces": [-1]}}, "memorySpaces[0]: expected"),
            ({"neverFreed": {"functions": ["["]}}, "neverFreed.functions[0]: "),
            ({"baseline": ""}, "baseline: expected a path"),
        ]:
            self.configure(settings)
            self.assert_fails(["check", "-"], message)


class NeverFreedTest(Workspace):
    def test_memory_spaces_in_every_spelling(self):
        self.configure({"neverFreed": {"memorySpaces": [2, "L1", "#my.space<a, 1>"]}})
        for space in ["2", "2 : i32", '"L1"', "#my.space<a,1>"]:
            self.assertEqual(self.codes(leak_in(space)), [], space)
            self.assertEqual(
                self.run_tool("fix", "-", stdin=leak_in(space)).out, leak_in(space)
            )
        for space in ["0", "1", '"L2"', "#my.space<b, 1>"]:
            self.assertEqual(self.codes(leak_in(space)), [("missing-dealloc", 2)])

    def test_an_arena_is_freed_only_where_the_code_frees(self):
        self.configure({"neverFreed": {"memorySpaces": [2, "L1"]}})
        free = "  memref.dealloc %a : memref<4xf32, 2>\n  return"
        for text, frees in [
            (leak_in("2"), 0),
            (leak_in("2 : i32"), 0),
            (leak_in('"L1"'), 0),
            (leak_in("1"), 1),
            (leak_in("2").replace("  return", free), 1),
        ]:
            for fix in ("arena", "program-arena"):
                fixed = self.run_tool("fix", "--apply", fix, "-", stdin=text).out
                self.assertIn("memref.view", fixed)
                self.assertEqual(fixed.count("memref.dealloc"), frees, fixed)

    def test_functions_keep_their_other_faults(self):
        self.configure({"neverFreed": {"functions": ["@f", "test_*"]}})
        self.assertEqual(self.codes(LEAK + function(ALLOC + USE, "test_a")), [])
        self.assertEqual(len(self.codes(function(ALLOC + USE, "ff"))), 1)
        self.assertEqual(self.codes(DOUBLE_FREE), [("double-free", 5)])


class NoiseTest(Workspace):
    def test_a_dialect_is_noted_where_it_first_touches_a_buffer(self):
        idle = '  %n = "my.count"() : () -> !my.int\n'
        self.assertEqual(self.codes(function(idle)), [])
        for touching in [
            "  my.put %out : memref<4xf32>\n",
            '  %b = "my.get"() : () -> memref<4xf32>\n',
            '  "my.loop"() ({\n memref.copy %out, %out : memref<4xf32> to '
            'memref<4xf32>\n "my.end"() : () -> () }) : () -> ()\n',
        ]:
            found = self.codes(function(idle + touching))
            self.assertEqual(found, [("not-analysed", 3)])

    def test_a_dialect_is_noted_once_for_a_run(self):
        for name, dialect in [("a", "my"), ("b", "my"), ("c", "other")]:
            self.write(
                name + ".mlir", function(f"{dialect}.put %out : memref<4xf32>\n")
            )
        self.assertEqual([d["file"] for d in self.check(".")], ["a.mlir", "c.mlir"])

    def test_a_leak_says_who_is_handed_the_buffer(self):
        body = ALLOC + "scf.if %c { my.put %a : memref<4xf32> }\n"
        found = self.check("-", stdin=f"func.func @f(%c: i1) {{\n{body}return }}")
        self.assertEqual(
            found[0]["message"],
            "%a is handed to 'my.put' on some paths, and never freed on the others",
        )

    def test_statistics_count_each_rule(self):
        for name, text in [("a", DOUBLE_FREE), ("b", LEAK), ("c", LEAK)]:
            self.write(name + ".mlir", text)
        self.assertEqual(
            self.run_tool("check", "--statistics", ".", status=1).out,
            "      2  warning  missing-dealloc\n      1  error    double-free\n",
        )
        out = self.run_tool("check", "--statistics", "--format=json", ".").out
        self.assertEqual(
            json.loads(out)["statistics"][0],
            {"code": "missing-dealloc", "severity": "warning", "count": 2},
        )

    def test_what_is_below_the_least_severity_neither_shows_nor_fails(self):
        arguments = ["check", "--min-severity=error", "-"]
        self.assertEqual(self.run_tool(*arguments, stdin=LEAK, status=0).out, "")
        self.run_tool(*arguments, stdin=DOUBLE_FREE, status=1)
