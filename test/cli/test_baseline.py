"""Baselines: what they accept, what they survive, and their stored form."""

import json
import os
import shutil
import subprocess

from cli.workspace import ALLOC, CLEAN, DOUBLE_FREE, LEAK, USE, Workspace, function

# As version 1 was written. It must keep opening, and keep matching.
VERSION_1 = """{
  "version": 1,
  "findings": [
    {"file": "src/a.mlir", "function": "m::f", "code": "missing-dealloc", \
"hash": "467d43b07585e3f5", "message": "%a is never freed"}
  ]
}
"""
NESTED_LEAK = "module @m {\n" + LEAK + "}\n"


def leaks(*names):
    return function("".join((ALLOC + USE).replace("%a", "%" + n) for n in names))


class BaselineTest(Workspace):
    def record(self, *paths, status=0):
        arguments = ["check", "--write-baseline", "base.json", *(paths or ["."])]
        return self.run_tool(*arguments, status=status)

    def recheck(self, *arguments, status):
        return self.run_tool(
            "check", "--baseline", "base.json", *arguments, ".", status=status
        )

    def get_new(self):
        found = self.check("--baseline", "base.json", ".")
        return [(each["file"], each["message"]) for each in found]

    def get_files(self):
        return [each["file"] for each in json.loads(self.read("base.json"))["findings"]]

    def test_version_1_is_written_and_read(self):
        self.write("src/a.mlir", NESTED_LEAK)
        self.write("base.json", VERSION_1)
        self.assertIn("accepts 1 finding.", self.recheck(status=0).err)
        self.record()
        self.assertEqual(self.read("base.json").decode(), VERSION_1)

    def test_names_that_are_not_utf8(self):
        first, second = (
            os.fsdecode(b"%41" + end + b".mlir") for end in (b"\xe9", b"\xff")
        )
        self.write(first, LEAK)
        self.write(second, DOUBLE_FREE)
        self.write("other.mlir", CLEAN)
        self.record()
        self.assertEqual(self.get_files(), ["%2541%E9.mlir", "%2541%FF.mlir"])
        self.record("other.mlir")
        for path, accepted in [(".", 2), ("other.mlir", 0)]:
            arguments = ["check", "--format=json", "--baseline=base.json", path]
            report = json.loads(self.run_tool(*arguments, status=0).out)
            self.assertEqual(report["baseline"], {"accepted": accepted, "stale": 0})

    def test_survives_moved_lines_new_names_and_another_checkout(self):
        self.write("old/a.mlir", DOUBLE_FREE + LEAK.replace("@f", "@g"))
        self.run_in_shell("cd old && $TOOL check --write-baseline b.json .", status=0)
        shutil.move(self.folder / "old", self.folder / "new")
        text = self.read("new/a.mlir").decode().replace("%a", "%17")
        self.write("new/a.mlir", "// A comment.\n\n" + text.replace(" : ", "\n : "))
        self.configure({"baseline": "b.json"}, "new")
        self.assertNotIn("stale", self.run_tool("check", "new", status=0).err)

    def test_a_new_leak_is_told_from_its_folded_twins(self):
        self.write("a.mlir", leaks(*"bcdefgh"))
        self.record()
        self.write("a.mlir", leaks("new", *"bcdefgh"))
        self.assertEqual(self.get_new(), [("a.mlir", "%new is never freed")])

    def test_an_entry_holds_for_one_file_and_function(self):
        self.write("a.mlir", LEAK)
        self.record()
        self.write("a.mlir", CLEAN + LEAK.replace("@f", "@g"))
        self.write("b.mlir", LEAK)
        self.assertEqual([file for file, _ in self.get_new()], ["a.mlir", "b.mlir"])

    def test_stale_entries_are_counted_and_pass(self):
        for name in ["fixed", "deleted", "kept"]:
            self.write(name + ".mlir", LEAK)
        self.record()
        self.write("fixed.mlir", CLEAN)
        (self.folder / "deleted.mlir").unlink()
        self.assertIn("2 stale entries", self.recheck(status=0).err)
        report = json.loads(self.recheck("--format=json", status=0).out)
        self.assertEqual(report["baseline"], {"accepted": 1, "stale": 2})

    def test_a_run_on_some_files_leaves_the_others_alone(self):
        for name in "cab":
            self.write(name + ".mlir", LEAK)
        self.record("c.mlir", "a.mlir", "b.mlir")
        self.assertEqual(self.get_files(), ["a.mlir", "b.mlir", "c.mlir"])
        result = self.run_tool("check", "--baseline=base.json", "a.mlir", status=0)
        self.assertNotIn("stale", result.err)
        self.write("a.mlir", CLEAN)
        (self.folder / "c.mlir").unlink()
        self.record("a.mlir")
        self.assertEqual(self.get_files(), ["b.mlir"])

    def test_accepts_a_skipped_function_but_not_the_next(self):
        tangle = (
            "func.func @f(%c: i1) {\n" + ALLOC + "cf.cond_br %c, ^a, ^b\n"
            "^a: cf.br ^b\n^b: cf.cond_br %c, ^a, ^end\n^end: return }\n"
        )
        self.write("a.mlir", tangle)
        self.run_tool("check", ".", status=2)
        self.record()
        self.recheck(status=0)
        self.write("a.mlir", tangle + tangle.replace("@f", "@g"))
        self.assertIn("@g was skipped", self.recheck(status=2).err)

    def test_fix_still_repairs_what_it_accepts(self):
        self.write("a.mlir", LEAK)
        self.configure({"baseline": "base.json"})
        self.record()
        self.assertEqual(self.run_tool("fix", "a.mlir").out, CLEAN)

    def test_a_missing_or_broken_one_names_the_cause(self):
        self.write("a.mlir", CLEAN)
        self.assertIn("base.json: No such file", self.recheck(status=2).err)
        for text, cause in [
            ("", "unexpected end of input"),
            ("[" * 100_000, "unexpected end of input"),
            ("[]", 'no "version"'),
            ('{"version": 2}', "it is of version 2"),
            ('{"version": 1, "findings": [3]}', 'findings[0] has no string "file"'),
            ("{\n<<<<<<< ours\n", "merge conflict"),
        ]:
            self.write("base.json", text)
            self.assertIn(cause, self.recheck(status=2).err)

    def test_never_replaces_another_kind_of_file(self):
        self.write("a.mlir", LEAK)
        self.assert_fails(["check", "--write-baseline", "a.mlir", "."], "delete it")
        self.assertEqual(self.read("a.mlir").decode(), LEAK)

    def test_two_branches_merge(self):
        names = ["a.mlir", "b.mlir", "c.mlir", "d.mlir"]
        for version, fixed in [("ours", "a.mlir"), ("theirs", "c.mlir"), ("old", "")]:
            for name in names:
                self.write(name, CLEAN if name == fixed else LEAK)
            self.record()
            self.write(version, self.read("base.json"))
        command = ["git", "merge-file", "ours", "old", "theirs"]
        subprocess.run(command, cwd=self.folder, check=True)
        self.write("base.json", self.read("ours"))
        self.assertEqual([file for file, _ in self.get_new()], ["a.mlir", "c.mlir"])
