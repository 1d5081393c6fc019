"""Programs of any size, each of a shape that tempts a tool to take quadratic time."""

from __future__ import annotations

from collections.abc import Callable, Iterator

Shape = Callable[[int], Iterator[str]]

TYPE = "memref<16xf32>"
PARAMETERS = "%at: index, %x: f32"
FAULT = "// planted"


def allocate(index: int) -> Iterator[str]:
    yield f"%b{index} = memref.alloc() : {TYPE}"
    yield f"memref.store %x, %b{index}[%at] : {TYPE}"


def load(name: str) -> str:
    return f"%read_{name} = memref.load %{name}[%at] : {TYPE}"


def compare(index: int) -> Iterator[str]:
    yield load(f"b{index}")
    yield f"%c{index} = arith.cmpf olt, %read_b{index}, %x : f32"


def free(index: int) -> str:
    return f"memref.dealloc %b{index} : {TYPE}"


def plant(name: str) -> str:
    return f"memref.store %x, %{name}[%at] : {TYPE} {FAULT}"


def all_alive(count: int) -> Iterator[str]:
    yield f"func.func @f({PARAMETERS}) {{"
    for index in range(count):
        yield from allocate(index)
    yield from (load(f"b{index}") for index in range(count))
    yield from map(free, range(count))
    yield from (plant(f"b{count // 2}"), "return", "}")


def freed_in_both_arms(count: int) -> Iterator[str]:
    yield f"func.func @f({PARAMETERS}) {{"
    for index in range(count):
        yield from allocate(index)
    for index in range(count):
        yield from compare(index)
        yield from (f"scf.if %c{index} {{", free(index), "} else {", free(index), "}")
    yield from (plant(f"b{count // 2}"), "return", "}")


def chain_of_selects(count: int) -> Iterator[str]:
    yield f"func.func @f({PARAMETERS}) {{"
    last = "b0"
    yield from allocate(0)
    for index in range(1, count):
        yield from allocate(index)
        yield from compare(index)
        yield f"%s{index} = arith.select %c{index}, %{last}, %b{index} : {TYPE}"
        last = f"s{index}"
    yield load(last)
    yield from map(free, range(count))
    yield from (plant(last), "return", "}")


def deep_calls(count: int) -> Iterator[str]:
    """Each function has a buffer, and only the last frees what the first gives."""
    signature = f"({TYPE}, index, f32) -> ()"
    yield f"func.func @f({PARAMETERS}) {{"
    yield from allocate(0)
    yield f"call @f1(%b0, %at, %x) : {signature}"
    yield from (plant("b0"), "return", "}")
    for index in range(1, count):
        yield f"func.func private @f{index}(%b0: {TYPE}, %at: index, %x: f32) {{"
        yield from (*allocate(1), load("b1"), free(1))
        call = f"call @f{index + 1}(%b0, %at, %x) : {signature}"
        yield from (call if index + 1 < count else free(0), "return", "}")


def loop_nests(count: int) -> Iterator[str]:
    """Each buffer is computed from the last, by a parallel loop over tiles."""
    yield f"func.func @f({PARAMETERS}) {{"
    yield from allocate(0)
    for index in range(1, count):
        yield f"%b{index} = memref.alloc() : {TYPE}"
        yield "affine.parallel (%t) = (0) to (16) step (5) {"
        yield "affine.for %i = affine_map<(t) -> (t)>(%t)"
        yield "    to min affine_map<(t) -> (t + 5, 16)>(%t) {"
        yield f"%old = affine.load %b{index - 1}[15 - %i] : {TYPE}"
        yield "%new = arith.addf %old, %x : f32"
        yield from (f"affine.store %new, %b{index}[%i] : {TYPE}", "}", "}")
        yield free(index - 1)
    yield from (free(count - 1), plant("b0"), "return", "}")


def leave_early(count: int, target: Callable[[int], str]) -> Iterator[str]:
    for index in range(count):
        yield from (*allocate(index), *compare(index))
        yield from (
            f"cf.cond_br %c{index}, {target(index)}, ^on{index}",
            f"^on{index}:",
        )


def early_exits(count: int) -> Iterator[str]:
    """After each alloc, a branch may leave for one block that frees nothing."""
    yield f"func.func @f({PARAMETERS}) {{"
    yield from leave_early(count, lambda _: "^failed")
    yield from (*map(free, range(count)), "return", "^failed:", "return", "}")


def live_exits(count: int) -> Iterator[str]:
    """Likewise, but each exit has a result, and every buffer is read at the end."""
    yield f"func.func @f({PARAMETERS}) -> f32 {{"
    yield from leave_early(count, lambda index: f"^failed(%read_b{index} : f32)")
    for index in range(count):
        yield from (f"%last{index} = memref.load %b{index}[%at] : {TYPE}", free(index))
    yield from ("return %x : f32", "^failed(%why: f32):", "return %why : f32", "}")


def freeing_callees(count: int) -> Iterator[str]:
    """Each callee returns a freed buffer, which their one caller would leak."""
    for index in range(count):
        yield f"func.func private @make{index}({PARAMETERS}) -> {TYPE} {{"
        yield from (*allocate(0), load("b0"), free(0), f"return %b0 : {TYPE}", "}")
    yield f"func.func @f({PARAMETERS}) {{"
    for index in range(count):
        yield f"%b{index} = call @make{index}(%at, %x) : (index, f32) -> {TYPE}"
        yield load(f"b{index}")
    yield from ("return", "}")


def wide_switch(count: int) -> Iterator[str]:
    """Only the default leaks the buffer."""
    yield f"func.func @f({PARAMETERS}, %choice: index) {{"
    yield from (*allocate(0), load("b0"), "scf.index_switch %choice")
    for index in range(count):
        yield from (f"case {index} {{", free(0), "scf.yield", "}")
    yield from ("default {", "}", "return", "}")


def busy_loop(count: int) -> Iterator[str]:
    """One loop allocates and frees every buffer."""
    yield f"func.func @f({PARAMETERS}, %from: index, %to: index, %step: index) {{"
    yield "scf.for %i = %from to %to step %step {"
    for index in range(count):
        yield from (*allocate(index), load(f"b{index}"), free(index))
    yield from ("}", "return", "}")


def replaced_buffers(count: int) -> Iterator[str]:
    """Each branch may go on with a copy of the last buffer, and nothing is freed."""
    yield from (f"func.func @f({PARAMETERS}) {{", *allocate(0))
    for index in range(count):
        yield from compare(index)
        yield f"%b{index + 1} = scf.if %c{index} -> {TYPE} {{"
        yield f"%copy = memref.alloc() : {TYPE}"
        yield f"memref.copy %b{index}, %copy : {TYPE} to {TYPE}"
        yield from (f"scf.yield %copy : {TYPE}", "} else {")
        yield from (f"scf.yield %b{index} : {TYPE}", "}")
    yield from (load(f"b{count}"), "return", "}")


def replaced_in_blocks(count: int) -> Iterator[str]:
    """Likewise, once the branches are lowered to blocks."""
    yield from (f"func.func @f({PARAMETERS}) {{", *allocate(0))
    for index in range(count):
        yield from compare(index)
        yield f"cf.cond_br %c{index}, ^copy{index}, ^join{index}(%b{index} : {TYPE})"
        yield from (f"^copy{index}:", f"%copy{index} = memref.alloc() : {TYPE}")
        yield f"memref.copy %b{index}, %copy{index} : {TYPE} to {TYPE}"
        yield f"cf.br ^join{index}(%copy{index} : {TYPE})"
        yield f"^join{index}(%b{index + 1}: {TYPE}):"
    yield from (load(f"b{count}"), "return", "}")
