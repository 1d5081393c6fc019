#include "analyses/checks/Witnesses.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const access::Conflict &overlap :
       findOperandOverlaps(analysis.getAccesses().getModel())) {
    const access::Access &write = *overlap.access;
    Remark remark{Code::OverlappingOperands, write.op,
                  "the output " + facts.getName(write.view) +
                      " overlaps the input " +
                      facts.getName(overlap.other->view)};
    addNote(remark, write.op,
            (hasRole(write.op, Role::Call) ? "in " + nameActor(write.op) + ", "
                                           : "") +
                "one iteration writes " +
                nameElement(analysis, write.memory, overlap.element) +
                ", and another reads it");
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(A copy or a `linalg` op may visit its elements in any order, and tiling and
vectorizing change that order. To update each element in its own place is fine.

```mlir
func.func @f(%a: memref<4x4xf32>) {
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%a : memref<4x4xf32>)
                   permutation = [1, 0]
  return
}
```

Write to another buffer.

```mlir
func.func @f(%a: memref<4x4xf32>, %b: memref<4x4xf32>) {
  linalg.transpose ins(%a : memref<4x4xf32>) outs(%b : memref<4x4xf32>)
                   permutation = [1, 0]
  return
}
```
)md";

const RuleFor<Code::OverlappingOperands> overlappingOperands{{
    .name = "overlapping-operands",
    .severity = Severity::Warning,
    .summary = "An op's output overlaps an input, so its result depends on the "
               "order of iterations.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
