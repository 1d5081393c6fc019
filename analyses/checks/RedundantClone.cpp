#include "analyses/checks/Checks.h"
#include "analyses/eligibility/Waste.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (findFreeOfRedundantClone(facts, buffer))
      remarks.push_back({Code::RedundantClone, buffer.op,
                         facts.getName(buffer.value) +
                             " is a needless copy of " +
                             facts.getName(buffer.op->getOperand(0))});
}

static constexpr llvm::StringLiteral explanation =
    R"md(Either the source is only freed after the clone, or neither changes while the
clone is in use. It is not reported when either has several frees.

```mlir
func.func @f(%in: memref<4xf32>) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  %b = bufferization.clone %a : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return %b : memref<4xf32>
}
```

`remove-clone` merges the two, and drops one free.

```mlir
func.func @f(%in: memref<4xf32>) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  return %a : memref<4xf32>
}
```
)md";

const RuleFor<Code::RedundantClone> redundantClone{{
    .name = "redundant-clone",
    .severity = Severity::Hint,
    .summary = "A clone could be its source.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
    .fixes = "remove-clone",
    .check = check,
}};

} // namespace memlint::rules
