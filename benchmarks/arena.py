#!/usr/bin/env python3
"""Runs a model before and after `arena`, and compares its use of the heap.

The model must be bufferized, and have a `@main() -> f32` or a `@forward` from one
memref to another. Its result must not change. Build the allocator first, with
`scripts/build memlint-counting-allocator`.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from measuring import ROOT, make_parser, print_header, print_row, run

HARNESS = """
func.func private @measure(() -> f32, i32)
func.func @entry() {
  %main = func.constant @main : () -> f32
  %runs = arith.constant RUNS : i32
  call @measure(%main, %runs) : (() -> f32, i32) -> ()
  return
}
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
    "`arena`, `--banks single`": ["--apply=arena", "--banks=single"],
    "`arena`": ["--apply=arena"],
    "`arena`, `--banks fast`": ["--apply=arena", "--banks=fast"],
    "`in-place,arena`": ["--apply=in-place,arena"],
    "`arena`, `global` mode": ["--apply=arena", "--arena-mode=global"],
}


def add_main(model: str) -> str:
    """Calls `@forward` on a constant input, and returns its first score."""
    found = re.search(r"@forward\(%\w+: (memref<\w+>)\) -> (memref<\w+>)", model)
    if not found or "@main(" in model:
        return model
    source, scores = found.groups()
    first = ", ".join(["%c0"] * (scores.count("x")))
    return (
        re.sub(r"(?ms)^module [^\n]*\{$(.*)^\}$", r"\1", model)
        + f"""
memref.global "private" constant @input : {source} = dense<0.5>
func.func @main() -> f32 {{
  %c0 = arith.constant 0 : index
  %input = memref.get_global @input : {source}
  %scores = call @forward(%input) : ({source}) -> {scores}
  %score = memref.load %scores[{first}] : {scores}
  memref.dealloc %scores : {scores}
  return %score : f32
}}
"""
    )


def execute(llvm_bin: Path, allocator: Path, text: str) -> list[list[str]]:
    """For each run, the four fields that the allocator prints."""
    lowered = run(llvm_bin / "mlir-opt", *LOWERING, text=text).require()
    support = next((llvm_bin.parent / "lib").glob("libmlir_c_runner_utils.*"))
    libraries = f"--shared-libs={allocator},{support}"
    flags = "-O3", "-e=entry", "--entry-point-result=void", libraries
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
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--runs", type=int, default=40, help="in each round")
    parser.add_argument("--only", default="", help="a word in the versions to run")
    options = parser.parse_args()
    if not options.allocator.exists():
        parser.error("run `scripts/build memlint-counting-allocator` first")
    model = add_main(options.model.read_text())
    harness = HARNESS.replace("RUNS", str(options.runs))
    texts = {
        name: run(options.tool, "fix", *flags, text=model).require() if flags else model
        for name, flags in VERSIONS.items()
        if not flags or options.only in name
    }

    # In turns, so that a busy moment does not count against one version.
    runs: dict[str, list[list[str]]] = {name: [] for name in texts}
    for _ in range(options.rounds):
        for name, text in texts.items():
            runs[name] += execute(
                options.llvm_bin, options.allocator.resolve(), text + harness
            )

    print_header("Version", "Mallocs", "Peak heap", "Best run", "Ratio", "Result")
    best = {name: min(float(row[3]) for row in rows) for name, rows in runs.items()}
    for name, rows in runs.items():
        result, mallocs, peak, _seconds = rows[-1]
        time, ratio = f"{best[name] * 1000:.1f} ms", best[name] / best["As written"]
        print_row(name, mallocs, f"{int(peak):,}", time, f"{ratio:.2f}", result)
    if len({row[0] for rows in runs.values() for row in rows}) != 1:
        sys.exit("the results differ")


if __name__ == "__main__":
    main()
