"""How `fix` delivers its result. What each fix does is tested in test/lit."""

import os
import signal
import subprocess

from cli.workspace import ALLOC, CLEAN, FREE, LEAK, USE, Workspace, function

# Each turns a clean file into one as an editor might save it.
SAVED_FORMS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "tabs": lambda data: data.replace(b"\n  ", b"\n\t"),
    "no last newline": lambda data: data.rstrip(),
    "latin-1 comment": lambda data: b"// caf\xe9\n" + data,
}


class PrintTest(Workspace):
    def test_prints_the_new_text_and_says_what_it_did(self):
        self.write("a.mlir", LEAK)
        result = self.run_tool("fix", "a.mlir", status=0)
        self.assertEqual(result.out, CLEAN)
        self.assertRegex(result.err, r"^a.mlir:2:3: applied insert-dealloc: ")
        self.assertEqual(self.read("a.mlir").decode(), LEAK)

    def test_a_refactoring_runs_only_when_named(self):
        self.assertEqual(self.run_tool("fix", "-", stdin=CLEAN, status=0).out, CLEAN)
        out = self.run_tool("fix", "--apply=elevate", "-", stdin=CLEAN, status=0).out
        self.assertIn("memref.get_global @global_alloc", out)

    def test_a_refusal_keeps_the_text_and_gives_its_reason(self):
        text = function(
            ALLOC + USE + FREE + "  call @f(%out) : (memref<4xf32>) -> ()\n"
        )
        result = self.run_tool("fix", "--apply=elevate", "-", stdin=text, status=0)
        self.assertEqual(result.out, text)
        self.assertRegex(result.err, r"^<stdin>:2:3: refused elevate: \S")

    def test_unsafe_elevates_a_buffer_that_escapes(self):
        text = (
            f"func.func @f() -> memref<4xf32> {{\n{ALLOC}return %a : memref<4xf32>\n}}"
        )
        arguments = ["fix", "--apply=elevate", "-"]
        self.assertEqual(self.run_tool(*arguments, stdin=text).out, text)
        self.assertIn(
            "get_global", self.run_tool(*arguments, "--unsafe", stdin=text).out
        )

    def test_a_file_that_does_not_parse_is_left_alone(self):
        text = LEAK + function("  memref.aloc\n", "g")
        result = self.run_tool("fix", "-", stdin=text, status=1)
        self.assertEqual(result.out, text)
        self.assertRegex(result.err, r"^<stdin>:7:3: error: .*\[parse-error\]")

    def test_an_expected_error_does_not_stop_it(self):
        rest = function("  memref.aloc // expected-error {{unknown}}\n", "g")
        out = self.run_tool("fix", "-", stdin=LEAK + rest, status=0).out
        self.assertEqual(out, CLEAN + rest)

    def test_several_files_print_as_sections(self):
        self.write("a.mlir", LEAK.rstrip())
        self.write("b.mlir", LEAK)
        self.assertEqual(self.run_tool("fix", ".").out, CLEAN + "// -----\n" + CLEAN)

    def test_an_arena_over_capacity_is_refused_with_status_1(self):
        arguments = ["fix", "--apply=arena", "-", "--capacity"]
        self.assertEqual(
            self.run_tool(*arguments, "15", stdin=CLEAN, status=1).out, CLEAN
        )
        out = self.run_tool(*arguments, "16", stdin=CLEAN, status=0).out
        self.assertIn("memref<16xi8>", out)


class DiffTest(Workspace):
    def test_git_applies_it(self):
        def make_file(body):
            return "".join(
                function(body + USE * i, f"f{i}") for i in [1, 9, 1]
            ).replace("@f1", "@first", 1)

        subprocess.run(["git", "init", "--quiet"], cwd=self.folder, check=True)
        forms = {**SAVED_FORMS, 'a "quoted" é': lambda data: data}
        for name, save in forms.items():
            self.write(f"sub/{name}.mlir", save(make_file(ALLOC + FREE).encode()))
        self.write("sub/clean.mlir", CLEAN)
        expected = {n: self.run_tool("fix", f"sub/{n}.mlir").stdout for n in forms}

        patch = self.run_tool("fix", "--diff", self.folder / "sub", status=0).stdout
        self.assertEqual(patch.count(b"\n+++ "), len(forms))
        command = ["git", "apply", "--whitespace=nowarn"]
        subprocess.run(command, cwd=self.folder, input=patch, check=True)
        self.assertEqual({n: self.read(f"sub/{n}.mlir") for n in forms}, expected)

    def test_a_patch_for_a_file_outside_the_folder_starts_at_the_repository(self):
        subprocess.run(["git", "init", "--quiet"], cwd=self.folder, check=True)
        self.write("src/x.mlir", LEAK)
        self.write("src/sub/y.mlir", LEAK)
        result = self.run_in_shell("cd src/sub && $TOOL fix --diff ../x.mlir y.mlir")
        self.assertIn(f"apply the patch in {self.folder}\n", result.err)
        self.run_command(["git", "apply"], result.stdout, status=0)
        for name in ["src/x.mlir", "src/sub/y.mlir"]:
            self.assertEqual(self.read(name).decode(), CLEAN)


class InPlaceTest(Workspace):
    def test_keeps_the_form_that_a_file_was_saved_in(self):
        for name, save in SAVED_FORMS.items():
            self.write(f"100% {name}/a.mlir", save(LEAK.encode()))
        self.assertEqual(self.run_tool("fix", "-i", ".", status=0).out, "")
        for name, save in SAVED_FORMS.items():
            self.assertEqual(self.read(f"100% {name}/a.mlir"), save(CLEAN.encode()))
            self.assertEqual(os.listdir(self.folder / f"100% {name}"), ["a.mlir"])

    def test_keeps_the_mode_and_a_symbolic_link(self):
        target = self.write("real/a.mlir", LEAK)
        target.chmod(0o750)
        link = self.folder / "link.mlir"
        link.symlink_to("real/a.mlir")
        self.run_tool("fix", "-i", "link.mlir", status=0)
        self.assertTrue(link.is_symlink())
        self.assertEqual(target.read_text(), CLEAN)
        self.assertEqual(target.stat().st_mode & 0o777, 0o750)

    def test_keeps_extended_attributes(self):
        path = self.write("a.mlir", LEAK)
        attributes = {"user.origin": b"model\0\xff", "user.empty": b""}
        try:
            for name, value in attributes.items():
                os.setxattr(path, name, value)
        except OSError as error:
            self.skipTest(f"this file system has none: {error}")
        self.run_tool("fix", "-i", "a.mlir", status=0)
        self.assertEqual(path.read_text(), CLEAN)
        self.assertEqual({n: os.getxattr(path, n) for n in attributes}, attributes)

    def test_keeps_hard_links(self):
        path = self.write("a.mlir", function(ALLOC + USE + FREE + FREE))
        os.link(path, self.folder / "b.mlir")
        self.run_tool("fix", "-i", ".", status=0)
        self.assertTrue(path.samefile(self.folder / "b.mlir"))
        self.assertEqual(path.read_text(), CLEAN)

    def test_does_not_write_a_file_that_needs_nothing(self):
        path = self.write("a.mlir", CLEAN)
        os.utime(path, (1, 1))
        self.run_tool("fix", "-i", "a.mlir", status=0)
        self.assertEqual(path.stat().st_mtime, 1)

    def test_refuses_a_read_only_file(self):
        self.write("a.mlir", LEAK).chmod(0o444)
        self.assert_fails(["fix", "-i", "a.mlir"], "a.mlir: cannot replace the file")
        self.assertEqual(self.read("a.mlir").decode(), LEAK)

    def test_a_write_that_fails_keeps_the_old_file(self):
        self.write("a.mlir", LEAK)
        result = self.run_in_shell("ulimit -f 0; $TOOL fix -i a.mlir", status=2)
        self.assertIn("a.mlir: cannot replace the file: File too large", result.err)
        self.assertEqual(os.listdir(self.folder), ["a.mlir"])
        self.assertEqual(self.read("a.mlir").decode(), LEAK)

    def test_killing_it_as_it_writes_leaves_the_old_file_or_the_new(self):
        padding = ("// " + "x" * 996 + "\n") * 20_000

        def look():
            status = (self.folder / "a.mlir").stat()
            return os.listdir(self.folder), status.st_size, status.st_mtime_ns

        for ending in [signal.SIGTERM, signal.SIGKILL]:
            self.write("a.mlir", LEAK + padding)
            untouched = look()
            with subprocess.Popen(
                [self.program, "fix", "-i", "a.mlir"],
                cwd=self.folder,
                stderr=subprocess.DEVNULL,
            ) as process:
                while process.poll() is None and look() == untouched:
                    pass
                process.send_signal(ending)
            text = self.read("a.mlir").decode()
            self.assertTrue(text in (LEAK + padding, CLEAN + padding), ending)
            if ending == signal.SIGTERM:
                self.assertEqual(os.listdir(self.folder), ["a.mlir"])
