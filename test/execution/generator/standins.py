"""Carries past upstream's deallocation the code that it refuses or misjudges.

Its passes see a call to `@standinN` with the buffers that must be alive there.
Afterwards each call is replaced by its text, in which:

  $0, $1   are the operands, and $r is the result;
  %.name   is a value of the text's own;
  +        starts a line that only a program with its frees has.

A result that only other stand-ins use may pretend to be `OPAQUE`.
"""

from __future__ import annotations

import itertools
import re
import textwrap

OPAQUE = "i64"
MANUAL = " {bufferization.manual_deallocation}"
CALL = re.compile(
    r"^( *)(?:(%\S+) = )?(?:func\.)?call @standin(\d+)\(([^)]*)\) : .*\n", re.MULTILINE
)
DECLARATION = re.compile(r"^ *func\.func private @standin\d+\(.*\n", re.MULTILINE)


class StandIns:
    def __init__(self) -> None:
        self.texts: list[str] = []

    def add(self, text: str) -> str:
        self.texts.append(textwrap.dedent(text).strip("\n"))
        return f"@standin{len(self.texts) - 1}"

    def expand(self, program: str, has_frees: bool) -> str:
        # Inlining may have copied a call.
        copies = itertools.count()

        def replace(call: re.Match[str]) -> str:
            indent, result, index, operands = call.groups()
            values = {str(n): each for n, each in enumerate(operands.split(", "))}
            values["r"] = result
            text = self.texts[int(index)].replace("%.", f"%s{next(copies)}_")
            text = re.sub(r"\$(\w)", lambda slot: values[slot[1]], text)
            return "".join(
                indent + re.sub(r"^( *)\+", r"\1", line) + "\n"
                for line in text.splitlines()
                if has_frees or not line.lstrip().startswith("+")
            )

        return CALL.sub(replace, DECLARATION.sub("", program)).replace(MANUAL, "")
