"""Flags, help and exit statuses."""

import re
import subprocess

from cli.workspace import CLEAN, DOUBLE_FREE, LEAK, ROOT, Workspace


class UsageTest(Workspace):
    def test_version_names_mlir(self):
        out = self.run_tool("--version", status=0).out
        self.assertRegex(out, r"^mlir-memlint \d+\.\d+\.\d+ \(MLIR 22\.\d+\.\d+\)\n$")

    def test_help_has_just_the_options_that_the_manual_has(self):
        helps = "".join(
            self.run_tool(*command, "--help", status=0).out
            for command in [[], ["check"], ["fix"], ["plan"], ["trace"], ["explain"]]
        )
        manual = (ROOT / "docs" / "command-line.md").read_text()
        rows = "".join(re.findall(r"^\| `-[^|]*", manual, re.MULTILINE))
        option = r"--[a-z][a-z-]*"
        self.assertEqual(set(re.findall(option, helps)), set(re.findall(option, rows)))

    def test_mistakes_are_named(self):
        self.write("a.mlir", CLEAN)
        for arguments, message in [
            ("chek a.mlir", "did you mean 'check'?"),
            ("check", "name a file"),
            ("check --fromat json a.mlir", "did you mean '--format'?"),
            ("check --format svg a.mlir", "use one of: text, json, sarif, github"),
            ("check a.mlir --format", "--format needs a value"),
            ("check --debug-only=x a.mlir", "unknown option '--debug-only'"),
            ("check -i a.mlir", "unknown option '-i'"),
            ("check --timeout 0 a.mlir", "--timeout: '0'"),
            ("fix --diff=yes a.mlir", "--diff takes no value"),
            ("fix --apply arena,elevat a.mlir", "did you mean 'elevate'?"),
            ("fix -i --diff a.mlir", "cannot be used together"),
            ("fix -i -", "cannot replace stdin"),
            ("plan a.mlir a.mlir", "one file"),
            ("plan .", "this is a folder"),
            ("plan --capacity -1 a.mlir", "not a size"),
            ("plan --capacity 4KB a.mlir", "unknown unit 'KB'"),
            ("explain leak", "unknown code 'leak'"),
            ("--pretty check a.mlir", "the command comes before options"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(arguments.split(), message)

    def test_flags_take_the_forms_of_llvm_tools(self):
        self.write("-a.mlir", LEAK)
        for arguments in ["-format=github -- -a.mlir", "./-a.mlir --format github -j1"]:
            with self.subTest(arguments):
                out = self.run_tool("check", *arguments.split(), status=1).out
                self.assertTrue(out.startswith("::warning"), out)

    def test_check_exits_with_1_only_for_an_error_or_a_warning(self):
        hint = CLEAN + "// memlint: ignore-file[double-free]\n"
        for text, status in [("", 0), (hint, 0), (LEAK, 1), (DOUBLE_FREE, 1), ("}", 1)]:
            with self.subTest(text):
                self.run_tool("check", "-", stdin=text, status=status)

    def test_output_that_cannot_be_written_is_a_failure(self):
        with self.write("read-only", "").open("rb") as output:
            result = subprocess.run(
                [self.program, "fix", "-"],
                input=LEAK.encode(),
                stdout=output,
                stderr=subprocess.PIPE,
                check=False,
            )
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"cannot write the output", result.stderr)
