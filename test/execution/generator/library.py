"""External functions, whose bodies only the runner sees.

Each has two names. `.mlir-memlint.json` tells the truth about `@known_NAME`, and
says nothing of `@NAME`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from execution.generator.builder import SMALL

KNOWN = "known_"
SLOT = f'memref.global "private" @kept : memref<{SMALL}> = uninitialized'
GET_SLOT = f"%slot = memref.get_global @kept : memref<{SMALL}>"
GET_KEPT = f"{GET_SLOT} %a = memref.load %slot[] : memref<{SMALL}>"
LOAD = f"%i = arith.constant 1 : index %x = memref.load %a[%i] : {SMALL}"
FREE = f"memref.dealloc %a : {SMALL}"
ALLOC = f"%new = memref.alloc() : {SMALL}"


@dataclass(frozen=True)
class External:
    # The body calls them %a and %b.
    arguments: tuple[str, ...]
    results: tuple[str, ...]
    body: str
    # What the configuration would say; empty if it has no word for this.
    truth: str

    @property
    def type(self) -> str:
        return f"({', '.join(self.arguments)}) -> ({', '.join(self.results)})"

    def define(self, name: str) -> str:
        named = ", ".join(map(": ".join, zip(["%a", "%b"], self.arguments)))
        results = ", ".join(self.results)
        return f"func.func private @{name}({named}) -> ({results}) {{ {self.body} }}"


EXTERNALS = {
    "exchange": External(
        (SMALL, "i32"),
        ("i32",),
        f"{LOAD} memref.store %b, %a[%i] : {SMALL} return %x : i32",
        "borrows",
    ),
    "make": External(
        ("i32",),
        (SMALL,),
        f"{ALLOC} linalg.fill ins(%a : i32) outs(%new : {SMALL}) return %new : {SMALL}",
        "allocates",
    ),
    "consume": External((SMALL,), ("i32",), f"{LOAD} {FREE} return %x : i32", "frees"),
    "same": External((SMALL,), (SMALL,), f"return %a : {SMALL}", "views"),
    "bind": External(
        (SMALL,),
        (),
        f"{GET_SLOT} memref.store %a, %slot[] : memref<{SMALL}> return",
        "captures",
    ),
    "peek": External((), ("i32",), f"{GET_KEPT} {LOAD} return %x : i32", "borrows"),
    "unbind": External((), (), f"{GET_KEPT} {FREE} return", "borrows"),
    "copy_if": External(
        (SMALL, "i1"),
        (SMALL, "i1"),
        f"%r = scf.if %b -> {SMALL} {{ {ALLOC}"
        f" memref.copy %a, %new : {SMALL} to {SMALL} scf.yield %new : {SMALL} }}"
        f" else {{ scf.yield %a : {SMALL} }} return %r, %b : {SMALL}, i1",
        "",
    ),
    "reenter": External(
        ("index", "i32"),
        ("i32",),
        "%x = func.call @visit(%a, %b) : (index, i32) -> i32 return %x : i32",
        "",
    ),
}


def declare(*prefixes: str) -> dict[str, str]:
    """The configuration's `functions`, for the names with these prefixes."""
    return {
        prefix + name: external.truth
        for name, external in EXTERNALS.items()
        for prefix in prefixes
        if external.truth
    }


def attach_bodies(program: str) -> str:
    """Adds a `//lib` comment for each of these functions that is declared."""
    bodies = [
        EXTERNALS[name].define(prefix + name)
        for prefix, name in re.findall(rf"func\.func private @({KNOWN})?(\w+)", program)
        if name in EXTERNALS
    ]
    if any("@kept" in body for body in bodies):
        bodies.append(SLOT)
    return program + "".join(f"//lib {body}\n" for body in bodies)
