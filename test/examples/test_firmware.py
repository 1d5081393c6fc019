"""Runs the recipe of docs/firmware.md as it is printed."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent


class FirmwareTest(unittest.TestCase):
    def test_the_object_file_needs_no_malloc_and_gives_the_result(self):
        self.follow_recipe("%s")

    def test_a_32_bit_index(self):
        layout = "dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>"
        self.follow_recipe(f"module attributes {{{layout}}} {{\n%s}}\n")

    def follow_recipe(self, wrapper):
        page = (ROOT / "docs/firmware.md").read_text()
        [recipe] = re.findall(r"(?s)```sh\n(.*?)```", page)
        [printed] = re.findall(r"It prints `(.*)`", page)
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples/firmware", folder, dirs_exist_ok=True)
            model = Path(folder, "model.mlir")
            model.write_text(wrapper % model.read_text())

            def run(*command):
                return subprocess.check_output(command, cwd=folder, text=True)

            self.assertEqual(
                run("bash", "-eo", "pipefail", "-c", recipe), printed + "\n"
            )
            self.assertNotRegex(run("llvm-nm", "-u", "model.o"), "alloc|free")
