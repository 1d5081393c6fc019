"""`explain`, its examples, and the page that is made from it."""

import re

from cli.workspace import ROOT, Workspace


def find_blocks(language, markdown):
    return re.findall(f"^```{language}\n(.*?)^```", markdown, re.DOTALL | re.MULTILINE)


class ExplainTest(Workspace):
    def test_the_manual_is_up_to_date(self):
        self.assertEqual(
            (ROOT / "docs" / "rules.md").read_text(),
            self.run_tool("explain", "--all", status=0).out,
            "run scripts/generate",
        )

    def test_each_rule_reports_its_first_example_and_not_its_last(self):
        manual = self.run_tool("explain", "--all").out
        codes = re.findall(r"^## (\S+)$", manual, re.MULTILINE)
        self.assertIn("double-free", codes)
        for code in codes:
            with self.subTest(code):
                text = self.run_tool("explain", code, status=0).out
                self.assertIn(text, manual)
                bad, *_, good = find_blocks("mlir", text)
                self.write(f"{code}/bad.mlir", bad)
                self.write(f"{code}/good.mlir", good)
                for settings in find_blocks("json", text):
                    self.write(f"{code}/.mlir-memlint.json", settings)

        found = self.check(".")
        for code in codes:
            with self.subTest(code):
                bad = [d["code"] for d in found if d["file"] == f"{code}/bad.mlir"]
                self.assertIn(code, bad)
                for each in found:
                    if each["file"] == f"{code}/good.mlir":
                        self.assertNotEqual(each["code"], code)
                        self.assertIn(each["severity"], ["info", "hint"])

    def test_fixes_are_listed_and_explained(self):
        self.assertRegex(
            self.run_tool("explain", status=0).out, r"\n  hoist +refactoring"
        )
        self.assertIn("--apply hoist", self.run_tool("explain", "hoist", status=0).out)

    def test_the_configurations_in_the_manual_are_valid(self):
        for page in ["configuration.md", "dialects.md"]:
            blocks = find_blocks("json", (ROOT / "docs" / page).read_text())
            self.assertTrue(blocks, page)
            for block in blocks:
                self.write(".mlir-memlint.json", block)
                self.run_tool("check", "-", status=0)
