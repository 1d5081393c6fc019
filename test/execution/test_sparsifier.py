"""The output of upstream's sparsifier is clean, and no fix changes its result."""

import subprocess
import unittest
from functools import reduce
from pathlib import Path

from execution import planting, tool
from execution.properties import REFACTORINGS
from execution.runner import Mode, Runner

SOURCE = Path(__file__).parent.parent / "cases" / "sparse" / "csr-matmul.mlir"
EXPECTED = reduce(lambda digits, each: 31 * digits + each, [11, 14, 21, 24, 19, 28])


def sparsify(uses_runtime):
    """The pipeline ends in LLVM, so this takes its last step that is on memrefs."""
    command = [
        "mlir-opt",
        SOURCE,
        f"--sparsifier=enable-runtime-library={int(uses_runtime)}",
        "--mlir-print-ir-after=sparse-storage-specifier-to-llvm",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stderr.partition("\n")[2]


class SparsifierTest(unittest.TestCase):
    def assert_right(self, programs):
        """`programs` goes from the flags of a fix to its output."""
        for mode in [Mode.CHECKED, Mode.OPTIMISED]:
            runner = Runner() if mode == Mode.CHECKED else Runner(mode, batch_size=1)
            behaviours = runner.run(programs.values())
            for flags, program in programs.items():
                with self.subTest(mode.name, fix=flags):
                    self.assertTrue(behaviours[program].is_clean, behaviours[program])
                    self.assertEqual(set(behaviours[program].results), {EXPECTED})

    def assert_clean_and_kept(self, program):
        self.assert_right({"none": program})
        alarms = [str(each) for each in tool.check([program])[program] if each.is_alarm]
        with self.subTest("check"):
            self.assertEqual(alarms, [])
        fixed = {
            f: tool.fix([program], f)[program] for f in ["", *REFACTORINGS.values()]
        }
        self.assertIn("memref.view", fixed[REFACTORINGS["arena"]])
        self.assert_right(fixed)

    def test_the_runtime_library(self):
        program = sparsify(uses_runtime=True)
        self.assertIn("@sparseValuesI32", program)
        self.assert_clean_and_kept(program)

    def test_generated_code(self):
        program = sparsify(uses_runtime=False)
        self.assertIn("memref.realloc", program)
        self.assert_clean_and_kept(program)

    def test_a_real_leak_beside_the_runtime_library_is_repaired(self):
        leaking = planting.drop_all(sparsify(uses_runtime=True))
        self.assertFalse(Runner().run([leaking])[leaking].is_clean)
        self.assert_right({"": tool.fix([leaking])[leaking]})
