#!/usr/bin/env python3
"""Runs a model before and after `arena`, and compares its use of the heap.

The model needs a `@main() -> f32`, whose result must not change. Build the
allocator first, with `scripts/build memlint-counting-allocator`.
"""

from __future__ import annotations

import statistics
import sys
from pathlib import Path

from measuring import ROOT, make_parser, print_header, print_row, run

ROUNDS, RUNS_PER_ROUND = 5, 40
HARNESS = f"""
func.func private @measure(() -> f32, i32)
func.func @entry() {{
  %main = func.constant @main : () -> f32
  %runs = arith.constant {RUNS_PER_ROUND} : i32
  call @measure(%main, %runs) : (() -> f32, i32) -> ()
  return
}}
"""
LOWERING = (
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--finalize-memref-to-llvm=use-generic-functions",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
VERSIONS = {
    "As written": [],
    "`free-early`": ["--apply=free-early"],
    "`arena`": ["--apply=arena"],
    "`arena`, `global` mode": ["--apply=arena", "--arena-mode=global"],
}


def execute(llvm_bin: Path, allocator: Path, text: str) -> list[list[str]]:
    """For each run, the four fields that the allocator prints."""
    lowered = run(llvm_bin / "mlir-opt", *LOWERING, text=text + HARNESS).require()
    flags = "-O3", "-e=entry", "--entry-point-result=void", f"--shared-libs={allocator}"
    output = run(llvm_bin / "mlir-runner", *flags, text=lowered).require()
    return [line.split() for line in output.splitlines()]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument(
        "model", type=Path, nargs="?", default=ROOT / "examples/classifier.mlir"
    )
    parser.add_argument(
        "--allocator",
        type=Path,
        default=ROOT / "build/benchmarks/counting-allocator.so",
    )
    options = parser.parse_args()
    if not options.allocator.exists():
        parser.error("run `scripts/build memlint-counting-allocator` first")
    model = options.model.read_text()
    texts = {
        name: run(options.tool, "fix", *flags, text=model).require() if flags else model
        for name, flags in VERSIONS.items()
    }

    # In turns, so that a busy moment does not count against one version.
    runs: dict[str, list[list[str]]] = {name: [] for name in texts}
    for _ in range(ROUNDS):
        for name, text in texts.items():
            runs[name] += execute(options.llvm_bin, options.allocator.resolve(), text)

    print_header("Version", "Mallocs", "Peak heap", "Median run", "Result")
    for name, rows in runs.items():
        result, mallocs, peak, _seconds = rows[-1]
        median = statistics.median(float(row[3]) for row in rows)
        print_row(name, mallocs, f"{int(peak):,}", f"{median * 1000:.1f} ms", result)
    if len({row[0] for rows in runs.values() for row in rows}) != 1:
        sys.exit("the results differ")


if __name__ == "__main__":
    main()
