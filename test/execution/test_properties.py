"""A short run of scripts/soak."""

import os
import unittest

from execution import soak
from execution.properties import REFACTORINGS

SEEDS = range(48)


class GeneratedProgramsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.report = soak.run_trials(SEEDS, os.cpu_count() or 1)
        print("\n" + soak.summarise(cls.report))

    def test_no_false_alarm_and_no_harmful_fix(self):
        self.assertGreater(self.report.counts["clean"], 0.9 * len(SEEDS))
        failures = [f"{c.kind} on {c.name}: {c.detail}" for c in self.report.failures]
        self.assertEqual(failures, [], "scripts/soak --programs 48 saves them")

    def test_planted_faults_are_reported(self):
        for edit in ("drop", "repeat", "advance"):
            self.assertGreater(self.report.counts[f"faults by {edit}"], 10)
        share = self.report.share("faults: reported", "faults")
        self.assertGreaterEqual(share, soak.MIN_SHARE_REPORTED)

    def test_insert_dealloc_cures_leaks(self):
        share = self.report.share("insert-dealloc: clean", "insert-dealloc")
        self.assertGreaterEqual(share, soak.MIN_SHARE_CURED)

    def test_every_fix_changes_some_program(self):
        for label in ["repairs", *REFACTORINGS]:
            with self.subTest(label):
                self.assertGreater(self.report.counts[f"{label}: changed"], 0)
