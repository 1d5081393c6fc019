"""Joins programs into one module, whose `@entry` runs the `@main` of each."""

from __future__ import annotations

import re

WITH_INPUTS = "(i1, i1, i1, index) -> i32"
WITHOUT_INPUTS = "() -> i32"
MARKER = "// The next program"
LIBRARY = re.compile(r"^//lib (.*)$", re.MULTILINE)
DECLARATION = re.compile(
    r"^ *(?:func\.func private|llvm\.func) @(\w+)\((?!.*(?:\{$|\breturn\b)).*$",
    re.MULTILINE,
)


def supply_bodies(program: str) -> str:
    """Puts the text of the `//lib` comments in place of the declarations."""
    library = "\n".join(LIBRARY.findall(program))
    defined = re.findall(r"func\.func private @(\w+)", library)
    rest = DECLARATION.sub(
        lambda found: "" if found[1] in defined else found[0], LIBRARY.sub("", program)
    )
    return re.sub(r"(?ms)^module \{$(.*)^\}$", r"\1", rest) + library


def add_prefix(text: str, prefix: str, shared: set[str]) -> str:
    return re.sub(
        r"(@|#(?=map|set))(\w+)",
        lambda name: name[0] if name[2] in shared else name[1] + prefix + name[2],
        text,
    )


def link(programs: list[str]) -> str:
    parts, calls = [], []
    # What is still only declared comes from libc or from MLIR's runtime.
    declarations: dict[str, str] = {}
    for index, program in enumerate(programs):
        type_, run = WITH_INPUTS, "@runOnAllInputs"
        if "@main()" in program:
            type_, run = WITHOUT_INPUTS, "@runWithoutInputs"
        text = supply_bodies(program)
        own = {found[1]: found[0] for found in DECLARATION.finditer(text)}
        declarations |= own
        parts += [MARKER, add_prefix(DECLARATION.sub("", text), f"p{index}_", set(own))]
        calls.append(f"%f{index} = func.constant @p{index}_main : {type_}")
        calls.append(f"func.call {run}(%f{index}) : ({type_}) -> ()")
    parts += [MARKER, *declarations.values()]
    parts.append(f"func.func private @runOnAllInputs({WITH_INPUTS})")
    parts.append(f"func.func private @runWithoutInputs({WITHOUT_INPUTS})")
    return "\n".join([*parts, "func.func @entry() {", *calls, "return", "}"])


def find_program(module: str, line: int) -> int:
    """The index of the program that has this line of the module."""
    return module.split("\n")[:line].count(MARKER) - 1
