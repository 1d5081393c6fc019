"""A scratch folder in which to run mlir-memlint, and small programs for it."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "test" / "cases"

ALLOC = "  %a = memref.alloc() : memref<4xf32>\n"
USE = "  memref.copy %a, %a : memref<4xf32> to memref<4xf32>\n"
FREE = "  memref.dealloc %a : memref<4xf32>\n"


def function(body, name="f"):
    return f"func.func @{name}(%out: memref<4xf32>) {{\n{body}  return\n}}\n"


CLEAN = function(ALLOC + USE + FREE)
LEAK = function(ALLOC + USE)
DOUBLE_FREE = function(ALLOC + USE + FREE + FREE)


def encode(text):
    return text if isinstance(text, bytes) else text.encode()


class Workspace(unittest.TestCase):
    program = "mlir-memlint"
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(text))
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def configure(self, settings, folder="."):
        self.write(f"{folder}/.mlir-memlint.json", json.dumps(settings))

    def run_tool(self, *arguments, stdin="", status=None):
        return self.run_command([self.program, *arguments], stdin, status)

    def run_in_shell(self, script, status=None):
        """The script calls the program `$TOOL`."""
        command = ["bash", "-c", f'TOOL="$0"; {script}', self.program]
        return self.run_command(command, "", status)

    def run_command(self, command, stdin, status):
        """The result has `out` and `err` as text, with line ends untouched."""
        result = subprocess.run(
            command,
            cwd=self.folder,
            input=encode(stdin),
            capture_output=True,
            check=False,
        )
        result.out = result.stdout.decode(errors="replace")
        result.err = result.stderr.decode(errors="replace")
        if status is not None:
            self.assertEqual(result.returncode, status, result.out + result.err)
        return result

    def check(self, *arguments, **options):
        result = self.run_tool("check", "--format", "json", *arguments, **options)
        return json.loads(result.stdout)["diagnostics"]

    def codes(self, text, *arguments):
        return [(d["code"], d["line"]) for d in self.check(*arguments, "-", stdin=text)]

    def assert_fails(self, arguments, message):
        self.assertIn(message, self.run_tool(*arguments, status=2).err)
