"""A short run of scripts/soak."""

import os
import unittest

from execution import planning, samples, soak
from execution.properties import REFACTORINGS
from execution.report import summarise

# Each recipe with each way of freeing.
SEEDS = range(4 * len(samples.RECIPES))


class GeneratedProgramsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.report = soak.run_trials(SEEDS, os.cpu_count() or 1)
        print("\n" + summarise(cls.report, soak.LABELS))

    def test_no_false_alarm_and_no_harmful_fix(self):
        self.assertGreater(self.report.counts["clean"], 0.9 * len(SEEDS))
        failures = [f"{c.kind} on {c.name}: {c.detail}" for c in self.report.failures]
        self.assertEqual(
            failures, [], f"scripts/soak --programs {len(SEEDS)} saves them"
        )

    def test_faults_are_reported_and_leaks_are_cured(self):
        for edit in ("drop", "repeat", "advance"):
            self.assertGreater(self.report.counts[f"faults by {edit}"], 10)
        self.assertGreater(self.report.counts["insert-dealloc"], len(SEEDS) / 2)
        self.assertEqual(soak.find_missed_gates(self.report), [])

    def test_the_networks_reach_every_part_of_the_planner(self):
        counts = self.report.counts
        self.assertGreater(counts["networks"], len(SEEDS) / 4)
        self.assertEqual(counts["banks-single: banked"], 0)
        for label in (
            "banks-auto: banked",
            "banks-fast: banked",
            "gaps: cut at a gap",
            "network-arena-global: no malloc",
            "totals: exact",
        ):
            self.assertGreater(counts[label], 0, label)

    def test_some_fixes_run_optimised(self):
        self.assertGreater(self.report.counts["optimised"], 0)

    def test_every_fix_changes_some_program(self):
        for label in [
            "repairs",
            *REFACTORINGS,
            *planning.NETWORK_FIXES,
            *planning.KERNEL_FIXES,
        ]:
            with self.subTest(label):
                self.assertGreater(self.report.counts[f"{label}: changed"], 0)
