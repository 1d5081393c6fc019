"""Adds up the tests inside the suites of a CTest JUnit report.

CTest counts a whole suite as one test. Each suite's own runner knows better,
and says so in the last lines of its output.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

# GoogleTest, lit, Node.js and unittest, in that order.
PATTERNS = {
    "total": [
        r"^\[=+\] (\d+) tests? from .* ran\.",
        r"^Total Discovered Tests: (\d+)",
        r"^\S tests (\d+)$",
        r"^Ran (\d+) tests? in ",
    ],
    "failed": [
        r"^\[  FAILED  \] (\d+) tests?, listed",
        r"^  (?:Failed|Unresolved|Timed Out|Unexpectedly Passed) *: +(\d+)",
        r"^\S (?:fail|cancelled) (\d+)$",
        r"^FAILED \(failures=(\d+)",
        r"^FAILED \(.*\berrors=(\d+)",
    ],
    "skipped": [
        r"^\[  SKIPPED \] (\d+) tests?, listed",
        r"^  (?:Unsupported|Skipped) *: +(\d+)",
        r"^\S skipped (\d+)$",
        r"^(?:OK|FAILED) \(.*\bskipped=(\d+)",
    ],
}


def count_suite(output: str, succeeded: bool) -> Counter[str]:
    """A suite that crashes, or that runs no test, counts as one failure."""
    total, failed, skipped = (
        sum(
            int(number)
            for pattern in PATTERNS[kind]
            for number in re.findall(pattern, output, re.MULTILINE)
        )
        for kind in ("total", "failed", "skipped")
    )
    passed = max(total - failed - skipped, 0)
    if not succeeded or total == 0:
        failed = max(failed, 1)
    return Counter(passed=passed, failed=failed, skipped=skipped)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("--other-failures", type=int, default=0)
    arguments = parser.parse_args()

    totals = Counter(failed=arguments.other_failures)
    suites = list(ElementTree.parse(arguments.report).iter("testcase"))
    for suite in suites:
        output = suite.findtext("system-out", "")
        counts = count_suite(output, suite.get("status") == "run")
        skipped = f" ({counts['skipped']} skipped)" if counts["skipped"] else ""
        ran = counts["passed"] + counts["failed"]
        print(f"  {suite.get('name')}: {counts['passed']} of {ran}{skipped}")
        for reason in sorted(set(re.findall(r"# (skipped: .*)", output))):
            print(f"    {reason}")
        totals.update(counts)

    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return 1 if totals["failed"] or not suites else 0


if __name__ == "__main__":
    sys.exit(main())
