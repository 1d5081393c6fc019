#include "analyses/checks/Witnesses.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  const AccessFacts &accesses = analysis.getAccesses();
  for (const access::UnwrittenRead &fault : accesses.getUnwrittenReads()) {
    const access::Access &read = *fault.read;
    std::string name = nameMemory(analysis, read.memory);
    Remark remark{Code::UninitializedRead, read.op,
                  name + (fault.isFirstTouch
                              ? " is read before it is written"
                              : " is read where it has not been written")};
    addNote(remark, read.op,
            formatWitness(facts, fault.witness) + nameActor(read.op) +
                " reads " +
                nameElement(analysis, read.memory,
                            fault.element.value_or(access::Element())));
    if (fault.copy)
      addNote(remark, fault.copy->op,
              "this copies it from an element that has not been written");
    noteDefinition(facts, remark,
                   accesses.getModel().memories[read.memory].value);
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(A new buffer holds whatever its memory held before. A matmul, a convolution and
a reduction all read their output, so it needs a value to start from.

```mlir
func.func @f(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %c = memref.alloc() : memref<4x4xf32>
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>)
                outs(%c : memref<4x4xf32>)
  return %c : memref<4x4xf32>
}
```

To copy an unwritten element is no fault until the copy is used or leaves the
function. A buffer that unknown code may have written counts as written. Each
buffer is reported once, and a section with more than four gets one warning with
the others as notes.

Write the buffer first. `zero-fill` does that for the accumulator of a sum.

```mlir
func.func @f(%a: memref<4x4xf32>) -> memref<4x4xf32> {
  %c = memref.alloc() : memref<4x4xf32>
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : memref<4x4xf32>)
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>)
                outs(%c : memref<4x4xf32>)
  return %c : memref<4x4xf32>
}
```
)md";

const RuleFor<Code::UninitializedRead> uninitializedRead{{
    .name = "uninitialized-read",
    .severity = Severity::Warning,
    .summary = "An op reads an element that nothing has written.",
    .explanation = explanation,
    .fixes = "zero-fill",
    .check = check,
}};

} // namespace memlint::rules
