#!/usr/bin/env python3
"""Reads what other MLIR releases print.

Each release bufferizes each model that it can. The result must be clean, a
planted double free must be found on its line, the arena must be as large as for
the same buffers in MLIR 22's spelling, and the release must accept
the fixed text. No `mlir-opt` of the main branch is needed: its spelling is made
from MLIR 22's output.

Each release also prints each of the other files, which must then give no syntax
error.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

from measuring import find_faults, find_files, make_parser, print_header, print_row, run
from models import get_pipeline

FREE = re.compile(r"^ *memref\.dealloc .*\n", re.MULTILINE)
ALIGNMENT = re.compile(r"\{alignment = (\d+) : i64\}")
SYNTAX_ERRORS = ("parse-error", "verify-error")
CHECK = ("check", "--format=json", "--allow-incomplete")
LENIENT = ("--allow-unregistered-dialect", "--split-input-file")


def spell_as_main(text: str) -> str:
    return ALIGNMENT.sub(r"alignment = \1", text)


def spell_as_22(text: str) -> str:
    """Respells a bufferized model without the tool, to have a second opinion."""
    text = re.sub(r"alignment = (\d+)(?! : i64)\b", r"{alignment = \1 : i64}", text)
    return re.sub(
        r"(linalg\.map outs\(%\w+ : memref<(?:\w+x)?([a-z]+\d+)\b.*\n *)\(\)",
        r"\1(%unused: \2)",
        text,
    )


def measure_arena(tool: Path, version: str, text: str) -> int:
    plan = run(tool, "plan", "--format=json", f"--mlir-version={version}", text=text)
    return sum(int(arena["bytes"]) for arena in plan.parse()["arenas"])


def judge_model(tool: Path, version: str, mlir_opt: Path, text: str) -> list[str]:
    def find_lines(text: str) -> list[tuple[str, int]]:
        faults = find_faults(run(tool, "check", "--format=json", text=text))
        return [(fault["code"], fault["line"]) for fault in faults]

    problems = [f"{code} on line {line}" for code, line in find_lines(text)]
    free = list(FREE.finditer(text))[-1]
    planted = text[: free.end()] + free[0] + text[free.end() :]
    if find_lines(planted) != [("double-free", text.count("\n", 0, free.end()) + 1)]:
        problems.append("the planted double free is not found, or not alone")
    if measure_arena(tool, version, text) != measure_arena(
        tool, "22", spell_as_22(text)
    ):
        problems.append("the arena differs from MLIR 22's")

    fixed = run(tool, "fix", "--apply=arena", text=text).require()
    if "%arena" not in fixed:
        problems.append("no arena is made")
    if version == "main":
        if ALIGNMENT.search(fixed):
            problems.append("the fix writes MLIR 22's spelling")
        fixed = spell_as_22(fixed)
    if run(mlir_opt, text=fixed).status != 0:
        problems.append("mlir-opt rejects the fixed text")
    return problems


def print_file(mlir_opt: Path, native: Path, text: str) -> str | None:
    """The generic form carries over what the release cannot read as written."""
    printed = run(mlir_opt, *LENIENT, text=text)
    if printed.status != 0:
        generic = run(native, *LENIENT, "--mlir-print-op-generic", text=text)
        if generic.status == 0:
            printed = run(mlir_opt, *LENIENT, text=generic.output)
    return printed.output if printed.status == 0 else None


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("models", type=Path, help="a folder of networks")
    parser.add_argument("files", type=Path, help="a folder of any valid files")
    parser.add_argument(
        "releases", nargs="*", metavar="N=MLIR_OPT", help="such as 21=bin/mlir-opt"
    )
    options = parser.parse_args()
    native = options.llvm_bin / "mlir-opt"
    releases = [each.partition("=")[::2] for each in options.releases]

    problems = []
    print_header("Release", "Models that pass", "Files without a syntax error")
    for version, path in (*releases, ("main", native)):
        mlir_opt = Path(path)
        respell = spell_as_main if version == "main" else str
        verdicts = []
        for model in find_files(options.models, "*.mlir"):
            text = model.read_text()
            printed = run(mlir_opt, get_pipeline(text), text=text)
            if printed.status == 0:
                found = judge_model(
                    options.tool, version, mlir_opt, respell(printed.output)
                )
                problems += [f"{model.name} from {version}: {each}" for each in found]
                verdicts.append(not found)

        readable = []
        for file in find_files(options.files, "*.mlir"):
            output = print_file(mlir_opt, native, file.read_text(errors="replace"))
            if output is None:
                continue
            check = run(options.tool, *CHECK, text=respell(output))
            errors = [d for d in find_faults(check) if d["code"] in SYNTAX_ERRORS]
            readable.append(not errors)
            if errors:
                message = errors[0]["message"]
                print(f"{file.name} from {version}: {message}", file=sys.stderr)
        if sum(readable) < 0.99 * len(readable):
            problems.append(f"over 1% of the files from {version} give an error")
        print_row(
            version, *(f"{sum(each)} of {len(each)}" for each in (verdicts, readable))
        )
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
