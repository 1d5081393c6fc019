"""One language server with one file, and the ways in which someone edits it."""

from __future__ import annotations

import itertools
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "test"))

from protocol.client import Client, Json, encode  # noqa: E402

URI = "file:///benchmark.mlir"
# Each edit takes a new one, so that no cache has seen its text.
numbers = itertools.count(10_000)


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    # Of the errors and warnings afterwards; None if the line is half typed.
    codes: tuple[str, ...] | None = ()


# The first edit prepares the place, and is not timed.
Edits = Callable[[str], Iterator[Edit]]


def find_middle(pattern: str, text: str) -> re.Match[str]:
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    return matches[len(matches) // 2]


def find_product(text: str) -> re.Match[str]:
    return find_middle(r"^( {4,})%\w+ = arith\.mulf (%\w+), %\w+ : f32$", text)


def retype_constant(text: str) -> Iterator[Edit]:
    """A model's constants stand at its top, so one is first put into a loop."""
    product = find_product(text)
    indent, operand, name = product[1], product[2], f"%k{next(numbers)}"
    head = f"{indent}{name} = arith.constant "
    tail = f".0 : f32\n{indent}{name}_sum = arith.addf {operand}, {name} : f32\n"
    line = product[0].replace(f"mulf {operand}", f"mulf {name}_sum")
    digits = "1"
    yield Edit(*product.span(), head + digits + tail + line)
    start = product.start() + len(head)
    while True:
        end, digits = start + len(digits), str(next(numbers))
        yield Edit(start, end, digits)


def write_sum(product: re.Match[str]) -> str:
    indent, operand = product.groups()
    return f"\n{indent}%v{next(numbers)} = arith.addf {operand}, {operand} : f32"


def add_line(text: str) -> Iterator[Edit]:
    """Each new op takes the place of the last, so that the file does not grow."""
    product = find_product(text)
    line = ""
    while True:
        end, line = product.end() + len(line), write_sum(product)
        yield Edit(product.end(), end, line)


def add_access(text: str) -> Iterator[Edit]:
    """Doubles a store or a copy, and takes that back."""
    access = find_middle(r"^ *memref\.(store|copy) .*\n", text)
    yield Edit(access.start(), access.start(), "")
    while True:
        yield Edit(access.end(), access.end(), access[0])
        yield Edit(*access.span(), "")


def type_line(text: str) -> Iterator[Edit]:
    product = find_product(text)
    start = product.end()
    while True:
        line = write_sum(product)
        for index, key in enumerate(line):
            yield Edit(start + index, start + index, key, None)
        yield Edit(start, start + len(line), "")


def toggle_dealloc(text: str) -> Iterator[Edit]:
    free = find_middle(r"^ *memref\.dealloc .*\n", text)
    yield Edit(free.start(), free.start(), "")
    while True:
        yield Edit(*free.span(), "", ("missing-dealloc",))
        yield Edit(free.start(), free.start(), free[0])


EDITS: dict[str, Edits] = {
    "A constant": retype_constant,
    "A new line of arithmetic": add_line,
    "A new access": add_access,
    "A dealloc": toggle_dealloc,
    "A key of a half-typed line": type_line,
}


class Session:
    def __init__(self, server: Path, text: str) -> None:
        self.client = Client([str(server), "--log=error"])
        sync = self.client.initialize()["capabilities"]["textDocumentSync"]
        self.is_incremental = sync["change"] == 2
        self.is_ours = "memlint" in server.name
        self.original = self.text = text
        self.version = 1
        self.edits: Iterator[Edit] = iter(())

        item = {"uri": URI, "languageId": "mlir", "version": 1, "text": text}
        self.open_seconds = self.time_diagnostics(
            encode("textDocument/didOpen", {"textDocument": item}), ()
        )

    def close(self) -> None:
        self.client.close()

    def locate(self, offset: int) -> Json:
        return {
            "line": self.text.count("\n", 0, offset),
            "character": offset - self.text.rfind("\n", 0, offset) - 1,
        }

    def encode_edit(self, edit: Edit) -> bytes:
        change: Json = {"text": edit.text}
        if self.is_incremental:
            start, end = self.locate(edit.start), self.locate(edit.end)
            change["range"] = {"start": start, "end": end}
        self.text = self.text[: edit.start] + edit.text + self.text[edit.end :]
        if not self.is_incremental:
            change["text"] = self.text
        self.version += 1
        document = {"uri": URI, "version": self.version}
        params = {"textDocument": document, "contentChanges": [change]}
        return encode("textDocument/didChange", params)

    def time_diagnostics(self, message: bytes, codes: tuple[str, ...] | None) -> float:
        start = time.perf_counter()
        self.client.write(message)
        diagnostics = self.client.take_diagnostics(URI, self.version)
        # Giving up is quick, and must not count as being fast.
        found = tuple(
            each.get("code", each["message"])
            for each in diagnostics
            if each["severity"] <= 2 or each.get("code") == "not-analysed"
        )
        if codes is not None and found != (codes if self.is_ours else ()):
            sys.exit(f"expected {codes}, but got {found}")
        return self.client.received_at - start

    def start_editing(self, make_edits: Edits) -> None:
        if self.text != self.original:
            reset = Edit(0, len(self.text), self.original)
            self.time_diagnostics(self.encode_edit(reset), ())
        self.edits = make_edits(self.text)
        self.time_edit()

    def time_edit(self) -> float:
        edit = next(self.edits)
        return self.time_diagnostics(self.encode_edit(edit), edit.codes)

    def time_hover_after_burst(self) -> float:
        edits = list(itertools.islice(self.edits, 30))
        burst = [self.encode_edit(edit) for edit in edits]
        position = self.locate(edits[0].start - 4)
        params = {"textDocument": {"uri": URI}, "position": position}
        start = time.perf_counter()
        for keystroke in burst:
            self.client.write(keystroke)
        if not self.client.request("textDocument/hover", params):
            sys.exit("the hover is empty")
        seconds = self.client.received_at - start
        self.client.take_diagnostics(URI, self.version)
        return seconds

    def sum_megabytes(self, field: str) -> float:
        """Pages that the processes share count once for each of them."""
        total = 0
        for pid in [self.client.process.pid, *self.client.list_workers()]:
            status = Path(f"/proc/{pid}/status").read_text()
            total += int(status.split(f"{field}:")[1].split()[0])
        return total * 1024 / 1e6
