"""Reads and writes of a buffer through its address, which no result depends on."""

from __future__ import annotations

from execution.generator import traits
from execution.generator.builder import SMALL, STATIC, Buffer, Scope
from execution.generator.control import Generator

POINTER = "!llvm.ptr"
# The pointer may lead into the buffer, so the clone is needed.
OVERWRITE = f"""\
func.func @overwrite(%buffer: {SMALL}, %pointer: {POINTER}, %value: i32) -> i32 {{
  %c0 = arith.constant 0 : index
  %old = bufferization.clone %buffer : {SMALL} to {SMALL}
  llvm.store %value, %pointer : i32, {POINTER}
  %x = memref.load %old[%c0] : {SMALL}
  return %x : i32
}}"""


def walk_in_loop(out: Generator, address: str) -> str:
    """The address of the fourth element, as the last value of a loop's counter."""
    length = out.define("length", f"arith.addi {address}, %c15 : index")
    counter, carried = out.fresh("address"), out.fresh("last")
    last = out.define(
        "last",
        f"scf.for {counter} = {address} to {length} step %c4"
        f" iter_args({carried} = %c0) -> (index) {{",
    )
    with out.indented():
        out.emit(f"scf.yield {counter} : index")
    out.emit("}")
    return last


def take_pointer(out: Generator, buffer: Buffer) -> str:
    op = f"memref.extract_aligned_pointer_as_index {buffer.name}"
    address = out.define("address", f"{op} : {buffer.type} -> index")
    if out.chance(0.25):
        address = walk_in_loop(out, address)
    elif out.chance(0.3):
        address = out.define("address", f"arith.addi {address}, %c4 : index")
    number = out.define("number", f"arith.index_cast {address} : index to i64")
    return out.define("pointer", f"llvm.inttoptr {number} : i64 to {POINTER}")


def use_pointer(out: Generator, scope: Scope) -> None:
    out.traits.add(traits.POINTER)
    if out.chance(0.5):
        buffer = out.allocate_private(scope)
    else:
        buffer = out.pick_buffer(scope, out.random.choice(STATIC))
    pointer = take_pointer(out, buffer)

    slot = ""
    if out.chance(0.2):
        out.traits.add(traits.PASSED_POINTER)
        one = out.define("one", "arith.constant 1 : i64")
        slot = out.define("slot", f"llvm.alloca {one} x {POINTER} : (i64) -> {POINTER}")
        out.emit(f"llvm.store {pointer}, {slot} : {POINTER}, {POINTER}")
    out.statements(scope, out.random.randint(0, 2))
    if slot:
        pointer = out.define("pointer", f"llvm.load {slot} : {POINTER} -> {POINTER}")

    if buffer.type == SMALL and out.chance(0.2):
        out.traits.add(traits.PASSED_POINTER)
        out.require(OVERWRITE)
        op = f"func.call @overwrite({buffer.name}, {pointer}, {scope.checksum})"
        out.mix(scope, out.define("x", f"{op} : ({SMALL}, {POINTER}, i32) -> i32"))
    elif out.chance(0.3):
        out.emit(f"llvm.store {scope.checksum}, {pointer} : i32, {POINTER}")
        out.interlude(scope)
    out.mix(scope, out.define("x", f"llvm.load {pointer} : {POINTER} -> i32"))
    out.hold(buffer)
