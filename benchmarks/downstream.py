#!/usr/bin/env python3
"""Measures how well `check` reads files in other projects' dialects.

Each .mlir file gets two frees after its first `memref.alloc`, and `check` must
report a double free on the second. A second copy gets them after every alloc.
The faults reported in the unmodified files are listed, to be read.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ALLOC = re.compile(
    r"^[ \t]*(?P<name>%[\w$.-]+)\s*=\s*"
    r'(?:memref\.alloc\s*\([^)]*\)[^:{]*(?:\{[^}]*\}\s*)?:|"memref\.alloc".*?->)'
    r"\s*(?P<type>memref<.*>|![\w$.-]+).*$",
    re.MULTILINE,
)
ERRORS = ("double-free", "use-after-free", "invalid-free", "stack-escape")
LEAKS = ("missing-dealloc", "leak-on-path")


def find_allocs(text: str) -> Iterator[re.Match[str]]:
    """The allocs, in text whose comments have been blanked."""
    return ALLOC.finditer(re.sub(r"//.*", lambda m: " " * len(m[0]), text))


def plant(text: str, limit: int | None) -> tuple[str, set[int]]:
    """Frees the first `limit` allocs twice. Also gives each second free's line."""
    planted, copied, lines = "", 0, set()
    for alloc in islice(find_allocs(text), limit):
        planted += text[copied : alloc.end()]
        planted += f"\nmemref.dealloc {alloc['name']} : {alloc['type']}" * 2
        lines.add(planted.count("\n") + 1)
        copied = alloc.end()
    return planted + text[copied:], lines


def check(tool: Path, text: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.mlir")
        path.write_text(text, errors="surrogateescape")
        command = [str(tool), "check", "--format", "json", str(path)]
        result = subprocess.run(command, capture_output=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"check failed: {result.stderr.decode(errors='replace')}")
    return list(json.loads(result.stdout)["diagnostics"])


def count_found(tool: Path, text: str, limit: int | None) -> tuple[int, int]:
    """How many of the planted faults are found, and how many there are."""
    planted, lines = plant(text, limit)
    found = {d["line"] for d in check(tool, planted) if d["code"] == "double-free"}
    return len(lines & found), len(lines)


def format_share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/mlir-memlint")
    parser.add_argument("--leaks", action="store_true", help="list the leaks too")
    arguments = parser.parse_args()
    paths = sorted(p for folder in arguments.folders for p in folder.rglob("*.mlir"))
    if not paths:
        parser.error("the folders hold no .mlir file")

    listed = ERRORS + LEAKS if arguments.leaks else ERRORS
    totals: Counter[str] = Counter()
    for path in paths:
        text = path.read_text(errors="surrogateescape")
        first, _ = count_found(arguments.tool, text, 1)
        found, planted = count_found(arguments.tool, text, None)
        totals.update(files=first, found=found, planted=planted)
        if not first or found != planted:
            first_result = "found" if first else "missed"
            print(f"{path}: first alloc {first_result}; {found} of {planted} in all")
        for diagnostic in check(arguments.tool, text):
            totals[diagnostic["code"]] += 1
            if diagnostic["code"] in listed:
                print(f"{path}:{diagnostic['line']}: {diagnostic['message']}")

    print(f"Files with the fault found: {format_share(totals['files'], len(paths))}")
    print(f"Found at every alloc: {format_share(totals['found'], totals['planted'])}")
    print("In the unmodified files:")
    for code in (*ERRORS, *LEAKS, "parse-error", "verify-error"):
        print(f"  {code}: {totals[code]}")


if __name__ == "__main__":
    main()
