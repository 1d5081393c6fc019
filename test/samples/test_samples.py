"""The programs in test/cases, whose answers were confirmed by running them."""

import re

from cli.workspace import CASES, Workspace


class Samples(Workspace):
    def faults(self, path):
        return [
            (found["code"], found["line"])
            for found in self.check(path)
            if found["severity"] in ("error", "warning")
            or found["code"] == "overlapping-slots"
        ]

    def find(self, *patterns):
        found = [sorted(CASES.glob(each)) for each in patterns]
        self.assertTrue(all(found), patterns)
        return [path for paths in found for path in paths]

    def test_each_fault_is_reported_on_its_line_and_alone(self):
        for path in self.find(
            "faults/*.bad.mlir", "missed/*.bad.mlir", "access/*.bad.mlir"
        ):
            marked = [
                (mark[1], number)
                for number, line in enumerate(path.read_text().splitlines(), 1)
                if (mark := re.search(r"// fault: (\S+)", line))
            ]
            with self.subTest(path.name):
                self.assertEqual(self.faults(path), marked)

    def test_correct_programs_get_no_warning(self):
        for path in self.find("*/*.good.mlir", "traps/*", "pipeline/[!1]*"):
            with self.subTest(path.name):
                self.assertEqual(self.faults(path), [])

    def test_no_sample_is_quiet_because_it_was_skipped(self):
        for path in self.find("correct/*", "missed/switch-*"):
            with self.subTest(path.name):
                self.assertNotIn("not-analysed", [d["code"] for d in self.check(path)])

    def test_code_before_deallocation_gets_one_warning_and_can_be_repaired(self):
        (path,) = self.find("pipeline/1-*")
        self.assertEqual([code for code, _ in self.faults(path)], ["missing-dealloc"])
        repaired = self.write("repaired.mlir", self.run_tool("fix", path).stdout)
        self.assertEqual(self.faults(repaired), [])
