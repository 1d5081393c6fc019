#!/usr/bin/env python3
"""Drives our server and the stock mlir-lsp-server, and prints ratios of medians.

A time runs from the first byte sent until the diagnostics of that version, or
the reply, have arrived. Each server gets edits in the form that it asks for.
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from editing import EDITS, ROOT, Edits, Session, retype_constant

BUFFER = "memref<64x64xf32>"
BUFFERIZE = (
    "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,"
    "tosa-to-tensor),canonicalize,convert-elementwise-to-linalg,one-shot-bufferize{"
    "bufferize-function-boundaries function-boundary-type-conversion="
    "identity-layout-map},canonicalize,buffer-deallocation-pipeline)"
)


def write_stage(index: int) -> str:
    """Eleven lines that allocate a buffer, compute into it and free it."""
    return f"""\
  %k{index} = arith.constant {index + 1}.0 : f32
  %t{index} = memref.alloc() {{alignment = 64 : i64}} : {BUFFER}
  scf.for %i = %c0 to %c64 step %c1 {{
    scf.for %j = %c0 to %c64 step %c1 {{
      %x = memref.load %in[%i, %j] : {BUFFER}
      %y = arith.mulf %x, %k{index} : f32
      memref.store %y, %t{index}[%i, %j] : {BUFFER}
    }}
  }}
  memref.copy %t{index}, %out : {BUFFER} to {BUFFER}
  memref.dealloc %t{index} : {BUFFER}
"""


def write_function(name: str, stages: int) -> str:
    """With four stages it has 50 lines."""
    return (
        f"func.func @{name}(%in: {BUFFER}, %out: {BUFFER}) {{\n"
        + "".join(f"  %c{n} = arith.constant {n} : index\n" for n in (0, 1, 64))
        + "".join(write_stage(index) for index in range(stages))
        + "  return\n}\n"
    )


def write_many_functions() -> str:
    return "".join(write_function(f"f{index}", 4) for index in range(2000))


def write_large_global() -> str:
    elements = 12_500_000
    weights = f"memref<{elements}xf32>"
    reader = f"""\
func.func @weights_of() -> {weights} {{
  %w = memref.get_global @weights : {weights}
  return %w : {weights}
}}
"""
    data = "0123ABCD89ABCD3F" * (elements // 2)
    definition = f'memref.global constant @weights : {weights} = dense<"0x{data}">\n'
    return reader + write_function("f", 4) + definition


def read_model(path: Path, mlir_opt: Path) -> dict[str, str]:
    """The model, bufferized and as loops."""

    def transform(text: str, option: str) -> str:
        return subprocess.check_output([mlir_opt, option], input=text, text=True)

    text = path.read_text()
    if "memref.dealloc" not in text:
        text = transform(text, f"--pass-pipeline={BUFFERIZE}")
    return {
        f"{path.stem}, bufferized": text,
        f"{path.stem}, as loops": transform(text, "--convert-linalg-to-loops"),
    }


def print_row(case: str, ours: float, stock: float, unit: str) -> None:
    def show(value: float) -> str:
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

    print(f"| {case} | {show(ours)} | {show(stock)} | {ours / stock:.2g} |", flush=True)


class Comparison:
    """The servers take turns, so that a busy moment slows both."""

    def __init__(self, servers: list[Path], runs: int) -> None:
        self.servers = servers
        self.runs = runs

    def print_times(self, case: str, rounds: list[list[float]]) -> None:
        ours, stock = (median(times) * 1000 for times in zip(*rounds))
        print_row(case, ours, stock, "ms")

    def open(self, case: str, text: str) -> None:
        def time_open(server: Path) -> float:
            with closing(Session(server, text)) as session:
                return session.open_seconds

        rounds = [
            [time_open(server) for server in self.servers] for _ in range(self.runs)
        ]
        self.print_times(f"Cold open, {case}", rounds)

    def start(self, stack: ExitStack, text: str) -> list[Session]:
        return [
            stack.enter_context(closing(Session(server, text)))
            for server in self.servers
        ]

    def repeat(
        self,
        case: str,
        sessions: list[Session],
        measure: Callable[[Session], float],
        runs: int,
    ) -> None:
        self.print_times(
            case, [[measure(session) for session in sessions] for _ in range(runs)]
        )

    def type(self, case: str, text: str, kinds: dict[str, Edits]) -> None:
        with ExitStack() as stack:
            sessions = self.start(stack, text)
            for kind, make_edits in kinds.items():
                for session in sessions:
                    session.start_editing(make_edits)
                self.repeat(
                    f"{kind}, {case}", sessions, Session.time_edit, 6 * self.runs
                )
            ours, stock = (session.sum_megabytes("VmHWM") for session in sessions)
            print_row(f"Peak memory, {case}", ours, stock, "MB")

    def open_and_type(self, case: str, text: str) -> None:
        self.open(case, text)
        self.type(case, text, EDITS)

    def hover(self, case: str, text: str) -> None:
        with ExitStack() as stack:
            sessions = self.start(stack, text)
            for session in sessions:
                session.start_editing(retype_constant)
            self.repeat(
                f"Hover after 30 keystrokes, {case}",
                sessions,
                Session.time_hover_after_burst,
                min(self.runs, 3),
            )


def print_memory_growth(server: Path, models: dict[str, str]) -> None:
    def weigh(session: Session) -> Iterator[float]:
        for rounds in (1, 99):
            for make_edits in rounds * list(EDITS.values()):
                session.start_editing(make_edits)
                for _ in range(100 // len(EDITS)):
                    session.time_edit()
            yield session.sum_megabytes("VmRSS")

    print(
        "\n| File | After 100 edits | After 10,000 edits | Growth |\n|---|---|---|---|"
    )
    for case, text in (
        ("100,000 lines", write_many_functions()),
        ("50 lines", write_function("f", 4)),
        *models.items(),
    ):
        with closing(Session(server, text)) as session:
            early, late = weigh(session)
        print(
            f"| {case} | {early:.0f} MB | {late:.0f} MB | {late / early - 1:+.1%} |",
            flush=True,
        )


def describe_machine() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {name[1] if name else platform.machine()}"


def main() -> None:
    cases = ["functions", "long-function", "models", "global", "burst", "growth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "models", nargs="*", type=Path, help="bufferized here if not yet"
    )
    parser.add_argument(
        "--server", type=Path, default=ROOT / "build/bin/mlir-memlint-server"
    )
    parser.add_argument(
        "--llvm-bin",
        type=Path,
        default="/usr/lib/llvm-22/bin",
        help="the folder of mlir-lsp-server and mlir-opt (default: %(default)s)",
    )
    parser.add_argument("--runs", type=int, default=7, help="cold opens in each case")
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    options = parser.parse_args()

    comparison = Comparison(
        [options.server, options.llvm_bin / "mlir-lsp-server"], options.runs
    )
    models: dict[str, str] = {}
    for path in options.models:
        models |= read_model(path, options.llvm_bin / "mlir-opt")
    print(f"Medians on {describe_machine()}.\n")
    print("| Case | mlir-memlint | mlir-lsp-server | Ratio |\n|---|---|---|---|")
    if "functions" in options.only:
        comparison.open_and_type(
            "100,000 lines in 2,000 functions", write_many_functions()
        )
    if "long-function" in options.only:
        comparison.open_and_type(
            "one function of 20,000 lines", write_function("f", 1818)
        )
    if "models" in options.only:
        for case, text in models.items():
            comparison.open_and_type(case, text)
    if "global" in options.only:
        comparison.type(
            "beside a global of 100 MB",
            write_large_global(),
            {"A constant": retype_constant},
        )
    if "burst" in options.only:
        comparison.hover("100,000 lines", write_many_functions())
    if "growth" in options.only:
        print_memory_growth(options.server, models)


if __name__ == "__main__":
    main()
