"""Programs that a naive refactoring would break keep their results under ours."""

import unittest
from pathlib import Path

from execution import tool
from execution.properties import REFACTORINGS, find_harm
from execution.runner import Runner

FOLDER = Path(__file__).parent.parent / "cases" / "traps"
TRAPS = {path.name: path.read_text() for path in sorted(FOLDER.glob("*.mlir"))}


class TrapsTest(unittest.TestCase):
    def test_refactorings_keep_the_result_and_a_clean_heap(self):
        self.assertTrue(TRAPS)
        fixed = {
            label: tool.fix(TRAPS.values(), flags)
            for label, flags in REFACTORINGS.items()
        }
        changed = [text for each in fixed.values() for text in each.values()]
        behaviours = Runner().run([*TRAPS.values(), *changed])
        for name, program in TRAPS.items():
            self.assertTrue(behaviours[program].is_clean, name)
            for label, texts in fixed.items():
                with self.subTest(trap=name, fix=label):
                    after = behaviours[texts[program]]
                    self.assertEqual(find_harm(behaviours[program], after), "")

    def test_nothing_is_hoisted_out_of_a_parallel_loop(self):
        # The race would not show here, since the lowering is sequential.
        program = TRAPS["hoist-out-of-parallel.trap.mlir"]
        self.assertEqual(tool.fix([program], REFACTORINGS["hoist"])[program], program)
