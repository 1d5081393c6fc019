#!/usr/bin/env python3
"""Applies `arena` to whole networks.

Each model is bufferized unless it already is. It must be clean before and
after the fix, verify, allocate only its arenas and what it returns, and have
arenas within 1% of the lower bound.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from measuring import find_faults, find_files, make_parser, print_header, print_row, run

ALLOC = re.compile(r"= (?:memref\.alloc|bufferization\.clone)\b")
FROM_TOSA = (
    "func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor),"
    "canonicalize,convert-elementwise-to-linalg,"
)
BUFFERIZE = (
    "one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map},"
    "canonicalize,buffer-deallocation-pipeline"
)


def get_pipeline(text: str) -> str:
    """The flag that bufferizes a model. It only prints one that already is."""
    passes = (FROM_TOSA if "tosa." in text else "") + BUFFERIZE
    return (
        f"--pass-pipeline=builtin.module({'' if 'memref.dealloc' in text else passes})"
    )


def bufferize(mlir_opt: Path, text: str) -> str:
    if "memref.dealloc" in text:
        return text
    return run(mlir_opt, get_pipeline(text), text=text).require()


def add_up(entries: list[dict[str, int]], key: str) -> int:
    return sum(entry[key] for entry in entries)


def measure(tool: Path, mlir_opt: Path, path: Path) -> list[str]:
    """Prints the model's row, and returns what is wrong with it."""
    before = bufferize(mlir_opt, path.read_text())
    plan = run(tool, "plan", "--format=json", text=before).parse()
    fix = run(tool, "fix", "--apply=arena", text=before)
    after = fix.require()

    problems = [
        f"{fault['code']} on line {fault['line']} {stage} the fix"
        for stage, text in (("before", before), ("after", after))
        for fault in find_faults(run(tool, "check", "--format=json", text=text))
    ]
    if run(mlir_opt, text=after).status != 0:
        problems.append("does not verify after the fix")
    returned = re.findall(r"%\w+", "".join(re.findall(r"\breturn .*", before)))
    problems += [
        f"{skipped['name']} is skipped: {skipped['reason']}"
        for skipped in plan["skipped"]
        if skipped["name"] not in returned and "by return" not in skipped["reason"]
    ]
    allocs = [len(ALLOC.findall(text)) for text in (before, after)]
    banks = sum(len(arena["banks"]) for arena in plan["arenas"])
    if allocs[1] != banks + len(plan["skipped"]):
        problems.append(f"{allocs[1]} allocs are left")
    size, bound = (add_up(plan["arenas"], key) for key in ("bytes", "lowerBound"))
    if not 0 < size <= 1.01 * bound:
        problems.append("the arena is not within 1% of the bound")

    fast = run(tool, "plan", "--format=json", "--banks=fast", text=before).parse()
    in_place = run(tool, "fix", "--apply=in-place", text=before).require()
    reused = run(tool, "plan", "--format=json", text=in_place).parse()
    figures = (
        allocs[0],
        add_up(plan["programs"], "peakBytes"),
        add_up(plan["programs"], "plannedBytes"),
        size,
        banks,
        add_up(fast["arenas"], "bytes"),
        add_up(reused["arenas"], "bytes"),
    )
    print_row(path.stem, *(f"{n:,}" for n in figures), f"{fix.cpu_seconds:.2f}")
    return [f"{path.name}: {problem}" for problem in problems]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    print_header(
        "Model",
        "Allocs",
        "As written",
        "Planned",
        "Arena",
        "Banks",
        "`fast`",
        "`in-place`",
        "Seconds",
    )
    problems = []
    for path in find_files(options.folder, "*.mlir"):
        problems += measure(options.tool, options.llvm_bin / "mlir-opt", path)
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
