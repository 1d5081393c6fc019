"""Input that is no plain file, and output that cannot be written."""

import os
import subprocess

from cli.workspace import CLEAN, DOUBLE_FREE, LEAK, Workspace

WAYS_IN = [
    "$TOOL {} /dev/stdin < a.mlir",
    "$TOOL {} /dev/fd/0 < a.mlir",
    "$TOOL {} /dev/fd/3 3< a.mlir",
    "cat a.mlir | $TOOL {} /dev/stdin",
    "$TOOL {} <(cat a.mlir)",
    '$TOOL {} /dev/stdin <<< "$(cat a.mlir)"',
    "ln -sf /dev/stdin link; $TOOL {} link < a.mlir",
]


class InputTest(Workspace):
    def test_every_command_reads_a_descriptor(self):
        self.write("a.mlir", LEAK)
        for script in WAYS_IN:
            with self.subTest(script):
                self.run_in_shell(script.format("check"), status=1)
                self.assertEqual(self.run_in_shell(script.format("fix")).out, CLEAN)
                self.assertIn("16 bytes", self.run_in_shell(script.format("plan")).out)

    def test_a_descriptor_takes_the_current_folders_configuration(self):
        self.configure({"profile": "strict"})
        self.write("a.mlir", LEAK)
        for script in WAYS_IN:
            with self.subTest(script):
                self.assertIn(
                    ": error: ", self.run_in_shell(script.format("check")).out
                )

    def test_only_a_file_that_is_named_is_replaced(self):
        path = self.write("a.mlir", LEAK)
        self.run_in_shell("$TOOL fix -i /dev/stdin < a.mlir", status=2)
        self.assertEqual(path.read_text(), LEAK)
        self.run_in_shell("$TOOL fix -i a.mlir < a.mlir", status=0)
        self.assertEqual(path.read_text(), CLEAN)

    def test_a_closed_stdin_is_not_an_empty_file(self):
        self.run_in_shell("$TOOL check - <&-", status=2)


class OutputTest(Workspace):
    def run_with_no_reader(self, stream, *arguments):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writer}
        command = [self.program, *arguments]
        return subprocess.run(command, cwd=self.folder, check=False, **streams)

    def test_a_closed_stdout_is_a_failure(self):
        self.write("a.mlir", LEAK)
        for command in ["check a.mlir", "fix a.mlir", "plan a.mlir", "explain"]:
            with self.subTest(command):
                result = self.run_in_shell(f"$TOOL {command} >&-", status=2)
                self.assertIn("cannot write the output", result.err)
                result = self.run_with_no_reader("stdout", *command.split())
                self.assertEqual(result.returncode, 2)
                self.assertNotIn(b"error", result.stderr)

    def test_fixing_in_place_needs_no_stream(self):
        path = self.write("a.mlir", LEAK)
        self.run_in_shell("$TOOL fix -i a.mlir <&- >&- 2>&-", status=0)
        self.assertEqual(path.read_text(), CLEAN)

    def test_a_closed_stderr_changes_nothing(self):
        self.write("clean.mlir", CLEAN)
        self.write("bad.mlir", DOUBLE_FREE)
        for command, status in [
            ("check clean.mlir", 0),
            ("check bad.mlir", 1),
            ("check absent.mlir clean.mlir", 2),
            ("fix bad.mlir", 0),
            ("chek", 2),
        ]:
            with self.subTest(command):
                out = self.run_tool(*command.split(), status=status).stdout
                for result in [
                    self.run_in_shell(f"$TOOL {command} 2>&-"),
                    self.run_in_shell(f"$TOOL {command} 2>/dev/full"),
                    self.run_with_no_reader("stderr", *command.split()),
                ]:
                    self.assertEqual((result.returncode, result.stdout), (status, out))

    def test_output_past_the_file_size_limit_is_a_failure(self):
        self.write("a.mlir", LEAK)
        result = self.run_in_shell("ulimit -f 0; $TOOL fix a.mlir > out", status=2)
        self.assertIn("File too large", result.err)
