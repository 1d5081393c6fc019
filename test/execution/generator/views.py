"""Views whose address is not that of their buffer, passed in and out of calls."""

from __future__ import annotations

from execution.generator import traits
from execution.generator.builder import LARGE, SMALL, STRIDED, Buffer, Scope
from execution.generator.control import Generator

POOL = "memref<64xi8>"


def define_carver(out: Generator, source: str, result: str, may_allocate: bool) -> str:
    """A function that gives a part of its argument, or under its flag a new buffer."""
    offset = out.random.choice([0, 4, 8])
    if source == POOL:
        view = f"""%shift = arith.constant {4 * offset} : index
  %part = memref.view %whole[%shift][] : {POOL} to {SMALL}"""
    else:
        type_ = f"memref<4xi32, strided<[1], offset: {offset}>>"
        view = f"""%sub = memref.subview %whole[{offset}] [4] [1] : {LARGE} to {type_}
  %part = memref.cast %sub : {type_} to {STRIDED}"""
    ending = f"return %part : {result}"
    if may_allocate:
        ending = f"""%either = scf.if %is_new -> {result} {{
    %new = memref.alloc() : {SMALL}
    %cast = memref.cast %new : {SMALL} to {result}
    scf.yield %cast : {result}
  }} else {{
    scf.yield %part : {result}
  }}
  return %either : {result}"""
    name = "@" + out.fresh("carve")[1:]
    out.require(f"""\
func.func private {name}(%whole: {source}, %is_new: i1) -> {result} {{
  {view}
  {ending}
}}""")
    return name


def use_view(out: Generator, scope: Scope) -> None:
    out.traits.add(traits.VIEW)
    if out.chance(0.3):
        whole, type_ = out.pick_buffer(scope, LARGE), STRIDED
    else:
        whole = Buffer(out.define("pool", f"memref.alloc() : {POOL}"), POOL)
        type_ = SMALL

    if whole.type == POOL and out.chance(0.25):
        shift = out.define("shift", "arith.constant 16 : index")
        op = f"memref.view {whole.name}[{shift}][] : {POOL} to {SMALL}"
    else:
        carver = define_carver(out, whole.type, type_, out.chance(0.7))
        op = f"func.call {carver}({whole.name}, {out.pick_flag(scope)})"
        op += f" : ({whole.type}, i1) -> {type_}"
    part = out.add(scope, "part", op, type_)
    out.fill(scope, part)
    out.interlude(scope)
    out.load(scope, part)
    # The others go on into the program's own branches, loops and calls.
    if out.chance(0.5):
        scope.buffers.remove(part)
