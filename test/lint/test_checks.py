"""The project's own checks must be able to fail."""

import os
import runpy
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = Path(os.environ["MEMLINT_BUILD_DIR"]) / "test/lint/libMemlintTidyScope.so"
count_suite = runpy.run_path(str(ROOT / "scripts/lib/count_tests.py"))["count_suite"]

SOURCE = """\
#include "server/Own.h"
#include <string>
namespace own {
typedef int Number;
bool isMoved(std::string text) {
  std::string Taken = std::move(text);
  return text.size() == 0;
}
} // namespace own
"""


class TidyScopeTest(unittest.TestCase):
    @unittest.skipUnless(PLUGIN.exists(), "built without clang's headers")
    def test_the_plugin_hides_no_finding(self):
        tidy = shutil.which("clang-tidy-22") or "clang-tidy"
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "server").mkdir()
            Path(scratch, "server/Own.h").write_text("void In_Header();\n")
            source = Path(scratch, "Own.cpp")
            source.write_text(SOURCE)
            command = [tidy, "--quiet", f"--config-file={ROOT}/.clang-tidy", source]
            plain, narrowed = (
                subprocess.run([*command, *load, "--"], capture_output=True, text=True)
                for load in ([], [f"--load={PLUGIN}"])
            )
        self.assertEqual(narrowed.returncode, 1, narrowed.stderr)
        self.assertEqual(narrowed.stdout, plain.stdout)
        for finding in ("'In_Header'", "'Taken'", "use-after-move", "use-using"):
            self.assertIn(finding, narrowed.stdout)


class CountTest(unittest.TestCase):
    def count(self, output, succeeded=False):
        counts = count_suite(output, succeeded)
        return counts["passed"], counts["failed"], counts["skipped"]

    def test_each_runner(self):
        for output in (
            "[==========] 9 tests from 2 test suites ran. (1 ms total)\n"
            "[  PASSED  ] 6 tests.\n[  SKIPPED ] 1 test, listed below:\n"
            "[  FAILED  ] 2 tests, listed below:\n",
            "Total Discovered Tests: 9\n  Unsupported: 1 (11.11%)\n"
            "  Passed     : 6 (66.67%)\n  Failed     : 2 (22.22%)\n",
            "# tests 9\n# pass 6\n# fail 1\n# cancelled 1\n# skipped 1\n",
            "Ran 9 tests in 0.1s\n\nFAILED (failures=1, errors=1, skipped=1)\n",
        ):
            self.assertEqual(self.count(output), (6, 2, 1), output)

    def test_a_suite_that_passes(self):
        self.assertEqual(self.count("Ran 3 tests in 0.1s\n\nOK\n", True), (3, 0, 0))

    def test_a_crash_and_an_empty_suite_fail(self):
        self.assertEqual(self.count("Segmentation fault"), (0, 1, 0))
        self.assertEqual(self.count("Ran 0 tests in 0.0s\n\nOK\n", True), (0, 1, 0))
