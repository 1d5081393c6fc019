"""Tasks that use buffers until they are awaited. None races with the program."""

from __future__ import annotations

from execution.generator import traits
from execution.generator.builder import SMALL, Buffer, Scope
from execution.generator.control import Generator

TOKEN = "!async.token"
VALUE = "!async.value<i32>"
COPY = f"""
    $r = async.execute {{
      memref.copy $0, $1 : {SMALL} to {SMALL}
      async.yield
    }}"""
COPY_THROUGH_SCRATCH = f"""
    $r = async.execute {{
      %.scratch = memref.alloc() : {SMALL}
      memref.copy $0, %.scratch : {SMALL} to {SMALL}
      memref.copy %.scratch, $1 : {SMALL} to {SMALL}
      +memref.dealloc %.scratch : {SMALL}
      async.yield
    }}"""
# Once lowered, the second task holds its own buffer while it is suspended.
COPY_AFTER_TASK = f"""
    %.first = async.execute {{
      async.yield
    }}
    $r = async.execute {{
      %.scratch = memref.alloc() : {SMALL}
      memref.copy $0, %.scratch : {SMALL} to {SMALL}
      async.await %.first : {TOKEN}
      memref.copy %.scratch, $1 : {SMALL} to {SMALL}
      +memref.dealloc %.scratch : {SMALL}
      async.yield
    }}"""
COPIES = [COPY, COPY, COPY_THROUGH_SCRATCH, COPY_AFTER_TASK]
AWAIT = f"async.await $0 : {TOKEN}"
AWAIT_DEPENDENT = f"""
    %.next = async.execute [$0] {{
      async.yield
    }}
    async.await %.next : {TOKEN}"""
AWAIT_GROUP = f"""
    %.size = arith.constant 1 : index
    %.group = async.create_group %.size : !async.group
    %.rank = async.add_to_group $0, %.group : {TOKEN}
    async.await_all %.group"""
AWAITS = [AWAIT, AWAIT, AWAIT_DEPENDENT, AWAIT_GROUP]
LOAD = f"""
    %.token, $r = async.execute -> {VALUE} {{
      %.x = memref.load $0[$1] : {SMALL}
      async.yield %.x : i32
    }}"""


def finish_copy(out: Generator, scope: Scope, token: str, *buffers: Buffer) -> None:
    """The last buffer is the one that the task writes."""
    operands = {token: TOKEN} | {buffer.name: SMALL for buffer in buffers}
    out.hide(out.random.choice(AWAITS), operands)
    out.load(scope, buffers[-1])


def copy_in_task(out: Generator, scope: Scope) -> None:
    is_shared = out.chance(0.5)
    source = out.pick_buffer(scope, SMALL) if is_shared else out.allocate_private(scope)
    target = out.allocate_private(scope)
    operands = {source.name: SMALL, target.name: SMALL}
    token = out.hide(out.random.choice(COPIES), operands, TOKEN)
    if is_shared:
        out.interlude(scope)
    else:
        out.statements(scope, out.random.randint(0, 2))
    finish_copy(out, scope, token, source, target)


def load_in_task(out: Generator, scope: Scope) -> None:
    source = out.pick_buffer(scope, SMALL)
    value = out.hide(LOAD, {source.name: SMALL, "%c1": "index"}, VALUE)
    out.interlude(scope)
    operands = {value: VALUE, source.name: SMALL}
    out.mix(scope, out.hide(f"$r = async.await $0 : {VALUE}", operands, "i32"))


def copy_in_callee(out: Generator, scope: Scope) -> None:
    """The task reads the callee's argument, or a buffer that the callee returns."""
    out.traits.add(traits.TASK_IN_CALLEE)
    source, target = out.allocate_private(scope), out.allocate_private(scope)
    start = out.stand_ins.add(out.random.choice(COPIES))
    start_type = f"({SMALL}, {SMALL}) -> {TOKEN}"
    out.require(f"func.func private {start}{start_type}")
    body = [f"%token = func.call {start}(%source, %target) : {start_type}"]
    values, types = "%token", TOKEN
    if is_staged := out.chance(0.5):
        body = [
            f"%staging = memref.alloc() : {SMALL}",
            f"memref.copy %source, %staging : {SMALL} to {SMALL}",
            body[0].replace("%source", "%staging"),
        ]
        values, types = "%token, %staging", f"{TOKEN}, {SMALL}"
    name = "@" + out.fresh("launch")[1:]
    header = (
        f"func.func private {name}(%source: {SMALL}, %target: {SMALL}) -> ({types}) {{"
    )
    out.require("\n  ".join([header, *body, f"return {values} : {types}"]) + "\n}")

    results = out.fresh("launched")
    call = f"func.call {name}({source.name}, {target.name})"
    out.emit(f"{results}:{1 + is_staged} = {call} : ({SMALL}, {SMALL}) -> ({types})")
    out.statements(scope, out.random.randint(0, 2))
    read = Buffer(f"{results}#1", SMALL) if is_staged else source
    finish_copy(out, scope, f"{results}#0", read, target)


def use_task(out: Generator, scope: Scope) -> None:
    out.traits.add(traits.TASK)
    kinds = [copy_in_task, copy_in_task, load_in_task, copy_in_callee]
    out.random.choice(kinds)(out, scope)
