#include "analyses/checks/Witnesses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

using access::Bound;

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const auto &[bound, index, size, witness] :
       analysis.getAccesses().getBrokenBounds()) {
    if (bound->kind == Bound::Misalignment)
      continue;
    std::string name = bound->view ? facts.getName(bound->view) : "a buffer";
    Remark remark{Code::OutOfBounds, bound->op,
                  nameActor(bound->op) +
                      (index < 0 ? " reaches before the start of "
                                 : " reaches past the end of ") +
                      name + (bound->view ? "" : " with these arguments")};
    std::string fact =
        bound->kind == Bound::Byte || bound->kind == Bound::FlatElement
            ? llvm::formatv("it reaches {0} {1}, and there are {2}",
                            bound->kind == Bound::Byte ? "byte" : "element",
                            index, size)
                  .str()
            : llvm::formatv("it reaches index {0} of dimension {1}, whose size "
                            "is {2}",
                            index, bound->dimension, size)
                  .str();
    addNote(remark, bound->op, formatWitness(facts, witness) + fact);
    if (bound->view)
      noteDefinition(facts, remark, bound->view);
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(It covers loads and stores, vector accesses under their masks, views, copies,
`linalg` ops and DMAs. A note names an iteration in which it happens. Sizes may
be symbolic, but the fault must then happen for every size with which the op
runs. A fault that only a call's arguments cause is reported on the call.

```mlir
func.func @f(%out: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 9 {
    affine.store %x, %out[%i] : memref<8xf32>
  }
  return
}
```

Correct the loop's bound or the index. Clip the last tile of a tiled loop with
`affine.min`, or mask it.

```mlir
func.func @f(%out: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %out[%i] : memref<8xf32>
  }
  return
}
```
)md";

const RuleFor<Code::OutOfBounds> outOfBounds{{
    .name = "out-of-bounds",
    .severity = Severity::Error,
    .summary = "An access or a view reaches outside its memref.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
