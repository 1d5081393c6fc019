#include "analyses/checks/Witnesses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const access::AccessModel &model = analysis.getAccesses().getModel();
  for (auto [stored, write, read, byte] : findClobbers(model)) {
    const access::Memory &later =
        model.memories[std::max(write->memory, read->memory)];
    std::string victim = nameMemory(analysis, read->memory);
    Remark remark{Code::OverlappingSlots, later.value.getDefiningOp(),
                  nameMemory(analysis, write->memory) + " overwrites " +
                      victim + ", which is still to be read"};
    addNote(remark, stored->op, victim + " is written here");
    addNote(remark, write->op,
            llvm::formatv("this writes byte {0} of {1}", byte,
                          nameMemory(analysis, later.pool)));
    addNote(remark, read->op, "this reads that byte through " + victim);
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(A memory planner gives two buffers the same bytes only if their lifetimes do not
meet. This checks such a plan, by its `memref.view` ops. It is no warning,
because code may also view the same bytes twice on purpose. Every arena that a
fix makes is checked with it.

```mlir
func.func @f(%pool: memref<32xi8>, %x: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %a = memref.view %pool[%c0][] : memref<32xi8> to memref<4xf32>
  %b = memref.view %pool[%c0][] : memref<32xi8> to memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  linalg.fill ins(%y : f32) outs(%b : memref<4xf32>)
  %r = memref.load %a[%c0] : memref<4xf32>
  return %r : f32
}
```

Give one of the two another offset.

```mlir
func.func @f(%pool: memref<32xi8>, %x: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %a = memref.view %pool[%c0][] : memref<32xi8> to memref<4xf32>
  %b = memref.view %pool[%c16][] : memref<32xi8> to memref<4xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<4xf32>)
  linalg.fill ins(%y : f32) outs(%b : memref<4xf32>)
  %r = memref.load %a[%c0] : memref<4xf32>
  return %r : f32
}
```
)md";

const RuleFor<Code::OverlappingSlots> overlappingSlots{{
    .name = "overlapping-slots",
    .severity = Severity::Info,
    .summary = "A write through one view of a byte pool destroys what another "
               "still needs.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
