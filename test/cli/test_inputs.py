"""Folders, streams, bytecode, limits and the configuration file."""

import json
import subprocess

from cli.workspace import (
    ALLOC,
    CASES,
    CLEAN,
    DOUBLE_FREE,
    FREE,
    LEAK,
    ROOT,
    USE,
    Workspace,
    function,
)


class InputsTest(Workspace):
    def files(self, *arguments):
        return [found["file"] for found in self.check(*arguments)]

    def test_a_folder_is_reported_in_one_order_on_any_number_of_cores(self):
        names = [f"d{i % 3}/{i:02}.mlir" for i in range(12)]
        for name in names:
            self.write(name, LEAK)
        slow = "".join(function("", f"g{i}") for i in range(300))
        self.write(names[0], LEAK + slow)
        for jobs in ["1", "4"]:
            self.assertEqual(self.files(".", "-j", jobs), sorted(names))

    def test_a_folder_gives_each_visible_mlir_file_once(self):
        for name in ["a.mlir", "notes.txt", ".git/b.mlir"]:
            self.write(name, LEAK)
        (self.folder / "loop").symlink_to(".")
        (self.folder / "same.mlir").symlink_to("a.mlir")
        self.assertEqual(self.files(".", "a.mlir"), ["a.mlir"])
        self.assertEqual(self.files("notes.txt"), ["notes.txt"])

    def test_an_empty_folder_gets_a_warning(self):
        self.assertIn("found no .mlir file", self.run_tool("check", ".", status=0).err)

    def test_bad_files_do_not_end_the_batch(self):
        crash = (CASES / "inputs" / "half-typed-attribute.mlir").read_text()
        self.write("a.mlir", crash + function(ALLOC + USE, "other"))
        self.write("b.mlir", LEAK.encode("utf-16"))
        self.write("c.mlir", DOUBLE_FREE)
        result = self.run_tool("check", "--format=json", "absent.mlir", ".", status=2)
        found = json.loads(result.stdout)["diagnostics"]
        self.assertEqual(
            [d["code"] for d in found],
            ["parse-error", "missing-dealloc", "double-free"],
        )
        self.assertIn("expected integer", found[0]["message"])
        self.assertIn("absent.mlir: No such file", result.err)
        self.assertIn("b.mlir: it is encoded in UTF-16", result.err)

    def test_a_pasted_character_is_named(self):
        names = {
            "\u00a0": "a no-break space",
            "\x1b[1m": "a terminal colour code",
            "\u201c": "a curly quote",
            "\u00d7": "it is not ASCII",
        }
        for character, name in names.items():
            [found] = self.check("-", stdin=function(character + ALLOC + USE + FREE))
            self.assertEqual(found["message"], f"unexpected character: {name}")

    def test_bytecode_is_checked_and_planned_but_not_fixed(self):
        self.write("a.txt", LEAK)
        command = ["mlir-opt", "--emit-bytecode", "a.txt", "-o", "a.mlirbc"]
        subprocess.run(command, cwd=self.folder, check=True)
        [found] = self.check(".", status=1)
        self.assertEqual((found["code"], found["fixes"]), ("missing-dealloc", []))
        self.assertIn("16 bytes", self.run_tool("plan", "a.mlirbc", status=0).out)
        self.assert_fails(["fix", "a.mlirbc"], "it is MLIR bytecode")
        self.write("cut.mlirbc", self.read("a.mlirbc")[:40])
        self.assert_fails(["check", "cut.mlirbc"], "cut.mlirbc: ")

    def test_a_file_past_the_size_limit_is_refused(self):
        with self.write("huge.mlir", "").open("r+b") as file:
            file.truncate((1 << 30) + 1)
        self.assert_fails(["check", "huge.mlir"], "larger than the limit of 1 GiB")

    def test_nesting_past_the_limit_is_refused(self):
        def nest(depth):
            opening = "scf.execute_region {\n" * depth
            return function(ALLOC + opening + USE + "scf.yield }\n" * depth)

        self.assertEqual(self.codes(nest(1000)), [("missing-dealloc", 2)])
        self.write("deep.mlir", nest(5000))
        self.assert_fails(["check", "deep.mlir"], "nests deeper than the limit")


class ConfigurationTest(Workspace):
    def severities(self, *arguments):
        return [found["severity"] for found in self.check(*arguments)]

    def test_the_nearest_file_applies_and_flags_override_it(self):
        self.configure({"profile": "strict"})
        self.configure({"rules": {"missing-dealloc": "hint"}}, "b")
        self.configure({"rules": {"missing-dealloc": "off"}}, "c")
        for name in ["a/deep/x.mlir", "b/x.mlir", "c/x.mlir"]:
            self.write(name, LEAK)
        self.assertEqual(self.severities("."), ["error", "hint"])
        self.assertEqual(self.severities("a", "--profile=default"), ["warning"])
        self.assertEqual(
            self.severities("a", "--config=b/.mlir-memlint.json"), ["hint"]
        )
        self.assertEqual(self.codes(LEAK, "--stdin-filename=c/new.mlir"), [])

    def test_an_excluded_path_is_checked_only_when_named(self):
        self.configure({"exclude": ["build"]})
        self.write("a.mlir", CLEAN)
        self.write("sub/build/b.mlir", LEAK)
        self.run_tool("check", ".", status=0)
        for path in ["sub/build", "sub/build/b.mlir"]:
            self.run_tool("check", path, status=1)
            self.run_tool("check", "--force-exclude", path, status=0)

    def test_a_pattern_for_folders_drops_no_file_of_that_name(self):
        self.write("a.mlir", LEAK)
        self.write("sub/b.mlir", LEAK)
        for pattern in ["*/", "/*/", "**/", "*/**", "*/."]:
            self.configure({"exclude": [pattern, "a.mlir/", "a.mlir/**"]})
            for arguments in [
                ["."],
                ["--force-exclude", "a.mlir", "sub", "sub/b.mlir"],
            ]:
                with self.subTest(pattern, arguments=arguments):
                    files = [found["file"] for found in self.check(*arguments)]
                    self.assertEqual(files, ["a.mlir"])

    def test_a_mistake_stops_the_run_and_names_file_and_key(self):
        self.configure({"rules": {"double-free": "fatal"}, "plugins": ["x.so"]})
        self.write("a.mlir", LEAK)
        result = self.run_tool("fix", "-i", "a.mlir", status=2)
        path = self.folder / ".mlir-memlint.json"
        self.assertIn(f"{path}: rules.double-free: unknown severity", result.err)
        self.assertIn(f"{path}: plugins: unknown key", result.err)
        self.assertEqual(self.read("a.mlir").decode(), LEAK)

    def test_the_schema_has_the_keys_and_words_that_the_tool_takes(self):
        path = ROOT / "server" / "config" / "mlir-memlint.schema.json"
        schema = json.loads(path.read_text())
        keys, definitions = schema["properties"], schema["definitions"]
        words, fields = definitions["declaration"]["anyOf"]
        wrong = "?" * 30
        for settings, expected in [
            ({wrong: 0}, keys),
            ({"profile": wrong}, keys["profile"]["enum"]),
            ({"algorithm": wrong}, keys["algorithm"]["enum"]),
            ({"arenaMode": wrong}, keys["arenaMode"]["enum"]),
            ({"rules": {wrong: "off"}}, keys["rules"]["properties"]),
            ({"rules": {"dead-alloc": wrong}}, definitions["severity"]["enum"]),
            ({"ops": {"a.b": wrong}}, words["enum"]),
            ({"ops": {"a.b": {wrong: 0}}}, fields["properties"]),
        ]:
            with self.subTest(settings):
                self.configure(settings)
                message = self.run_tool("check", "-", status=2).err
                valid = message.partition("use one of: ")[2].strip().split(", ")
                self.assertCountEqual(valid, expected)
