"""Statements that call the external functions of library.py."""

from __future__ import annotations

from execution.generator import traits
from execution.generator.builder import SMALL, Scope
from execution.generator.control import Generator
from execution.generator.library import EXTERNALS, KNOWN
from execution.generator.standins import MANUAL, OPAQUE

# Its buffer is alive while the external function calls it again.
VISIT = f"""\
func.func @visit(%depth: index, %sum: i32) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 3 : i32
  %own = memref.alloc() : {SMALL}
  linalg.fill ins(%sum : i32) outs(%own : {SMALL})
  %more = arith.cmpi ne, %depth, %c0 : index
  %inner = scf.if %more -> i32 {{
    %less = arith.subi %depth, %c1 : index
    %next = arith.addi %sum, %step : i32
    %back = func.call @reenter(%less, %next) : (index, i32) -> i32
    scf.yield %back : i32
  }} else {{
    scf.yield %step : i32
  }}
  %x = memref.load %own[%c1] : {SMALL}
  %both = arith.addi %x, %inner : i32
  return %both : i32
}}"""


class ExternalCalls:
    """The calls of one program, whose functions are all declared or none."""

    def __init__(self, is_declared: bool) -> None:
        self.is_declared = is_declared

    def __call__(self, out: Generator, scope: Scope) -> None:
        kinds = [self.borrow, self.make, self.consume, self.alias, self.keep]
        if not self.is_declared:
            kinds += [self.borrow_or_copy, self.call_back]
        out.traits.add(traits.DECLARED if self.is_declared else traits.UNDECLARED)
        out.random.choice(kinds)(out, scope)

    def call(self, out: Generator, name: str, *operands: str) -> str:
        symbol, type_ = f"@{KNOWN * self.is_declared}{name}", EXTERNALS[name].type
        out.require(f"func.func private {symbol}{type_}")
        return f"func.call {symbol}({', '.join(operands)}) : {type_}"

    def break_convention(self, out: Generator) -> None:
        if not self.is_declared:
            out.traits.add(traits.UNCONVENTIONAL)

    def borrow(self, out: Generator, scope: Scope) -> None:
        buffer = out.pick_buffer(scope, SMALL)
        op = self.call(out, "exchange", buffer.name, scope.checksum)
        out.mix(scope, out.define("x", op))

    def make(self, out: Generator, scope: Scope) -> None:
        op = self.call(out, "make", scope.checksum)
        out.load(scope, out.add(scope, "made", op, SMALL))

    def consume(self, out: Generator, scope: Scope) -> None:
        self.break_convention(out)
        buffer = out.allocate_private(scope, is_manual=True)
        out.statements(scope, out.random.randint(0, 1))
        out.mix(scope, out.define("x", self.call(out, "consume", buffer.name)))

    def alias(self, out: Generator, scope: Scope) -> None:
        self.break_convention(out)
        buffer = out.pick_buffer(scope, SMALL)
        call = self.call(out, "same", "$0")
        alias = out.hide(f"$r = {call}", {buffer.name: SMALL}, OPAQUE)
        out.statements(scope, out.random.randint(0, 2))
        operands = {alias: OPAQUE, "%c1": "index", buffer.name: SMALL}
        out.mix(scope, out.hide(f"$r = memref.load $0[$1] : {SMALL}", operands, "i32"))

    def keep(self, out: Generator, scope: Scope) -> None:
        out.traits.add(traits.KEEPER)
        # No fix may free what is declared to be kept, so that must not leak.
        owners = ["library", "program"] + ["passes"] * 2 * (not self.is_declared)
        owner = out.random.choice(owners)
        buffer = out.allocate_private(scope, is_manual=owner != "passes")
        out.emit(self.call(out, "bind", buffer.name))
        out.interlude(scope)
        out.mix(scope, out.define("x", self.call(out, "peek")))
        if owner == "library":
            out.emit(self.call(out, "unbind"))
        elif owner == "program":
            out.emit(f"memref.dealloc {buffer.name}{MANUAL} : {SMALL}")
        else:
            out.hold(buffer)

    def borrow_or_copy(self, out: Generator, scope: Scope) -> None:
        self.break_convention(out)
        buffer = out.pick_buffer(scope, SMALL)
        text = f"""
            %.result, %.owned = {self.call(out, "copy_if", "$0", "$1")}
            $r = memref.load %.result[$2] : {SMALL}
            scf.if %.owned {{
              memref.dealloc %.result : {SMALL}
            }}"""
        operands = {buffer.name: SMALL, out.pick_flag(scope): "i1", "%c1": "index"}
        out.mix(scope, out.hide(text, operands, "i32"))

    def call_back(self, out: Generator, scope: Scope) -> None:
        out.require(f"func.func private @reenter{EXTERNALS['reenter'].type}")
        out.require(VISIT)
        operands = f"{out.pick_count(scope)}, {scope.checksum}"
        op = f"func.call @visit({operands}) : (index, i32) -> i32"
        out.mix(scope, out.define("x", op))
