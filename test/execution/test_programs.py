"""Correct programs of kinds that the generator does not make.

Each section of programs/*.mlir has its name on its first line.
"""

import unittest
from pathlib import Path

from execution import planting, upstream
from execution.properties import REFACTORING_LABELS, Trial
from execution.report import summarise

FOLDER = Path(__file__).parent / "programs"
SECTIONS = [
    section.lstrip()
    for path in sorted(FOLDER.glob("*.mlir"))
    for section in path.read_text().split(upstream.SEPARATOR)
]
PROGRAMS = {text.split()[1]: text for text in SECTIONS}


class WrittenProgramsTest(unittest.TestCase):
    def test_no_false_alarm_and_no_harmful_fix(self):
        trial = Trial()
        trial.add_freed(PROGRAMS)
        self.assertEqual(len(trial.clean), len(SECTIONS), "each must run clean")
        trial.add_unfreed(
            {f"{name}.bare": planting.drop_all(text) for name, text in PROGRAMS.items()}
        )
        report = trial.run()
        print("\n" + summarise(report, REFACTORING_LABELS))
        failures = [f"{c.kind} on {c.name}: {c.detail}" for c in report.failures]
        self.assertEqual(failures, [])
        self.assertGreater(report.share("faults: reported", "faults"), 0.9)
