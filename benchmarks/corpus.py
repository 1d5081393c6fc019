#!/usr/bin/env python3
"""Runs `check`, `plan` and `fix` on a folder of files that stock MLIR parses.

No command may crash, and each file that a fix changes must still verify.
"""

from __future__ import annotations

import sys
from pathlib import Path
from xml.etree import ElementTree

from measuring import find_faults, find_files, make_parser, print_header, print_row, run

FIXES = ("arena,elevate", "elevate", "hoist,free-early", "insert-dealloc,sink-dealloc")


def verifies(mlir_opt: Path, text: str) -> bool:
    flags = "--split-input-file", "--allow-unregistered-dialect"
    return run(mlir_opt, *flags, text=text).status == 0


def inspect(tool: Path, text: str) -> list[str]:
    """What goes wrong in the commands that change nothing."""
    check = run(tool, "check", "--format=json", text=text)
    picture = run(tool, "plan", "--format=svg", text=text)
    problems = [r.errors for r in (check, picture) if r.status not in (0, 1)]
    if problems:
        return problems
    if picture.output:
        ElementTree.fromstring(picture.output)
    # The tool survives a crash of its worker, and reports it as a diagnostic.
    return [
        f"line {d['line']}: {d['message']}"
        for d in check.parse()["diagnostics"]
        if "crash" in d["message"] or d["code"] in ("parse-error", "verify-error")
    ]


def count_errors(tool: Path, text: str) -> int:
    faults = find_faults(run(tool, "check", "--format=json", text=text))
    return sum(fault["severity"] == "error" for fault in faults)


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    tool, mlir_opt = options.tool, options.llvm_bin / "mlir-opt"
    texts = {
        path: path.read_text(errors="surrogateescape")
        for path in find_files(options.folder, "*.mlir")
    }
    problems = [
        f"{path}: {problem}"
        for path, text in texts.items()
        for problem in inspect(tool, text)
    ]

    print_header("`fix --apply`", "Files", "Changed", "Still verify")
    for fixes in FIXES:
        changed = verified = 0
        for path, text in texts.items():
            fix = run(tool, "fix", f"--apply={fixes}", text=text)
            if fix.status != 0:
                problems.append(f"{path}: {fixes} failed: {fix.errors}")
            elif fix.output != text:
                changed += 1
                if verifies(mlir_opt, fix.output):
                    verified += 1
                else:
                    problems.append(f"{path}: does not verify after {fixes}")
                if count_errors(tool, fix.output) > count_errors(tool, text):
                    problems.append(f"{path}: has a new error after {fixes}")
        print_row(f"`{fixes}`", len(texts), changed, verified)
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
