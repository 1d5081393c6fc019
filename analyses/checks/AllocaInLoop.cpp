#include "analyses/checks/Checks.h"
#include "analyses/eligibility/Hoisting.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    const Loop *loop = facts.timeline.getLoop(buffer.getBlock());
    if (buffer.storage != Storage::Stack || !loop || !loop->isSequential ||
        isScopedWithin(buffer, *loop, facts.timeline))
      continue;
    Operation *op = loop->op       ? loop->op
                    : loop->header ? loop->header->getTerminator()
                                   : buffer.op;
    remarks.push_back(
        {Code::AllocaInLoop,
         buffer.op,
         facts.getName(buffer.value) + " grows the stack on every iteration",
         {{op, "nothing in this loop gives the memory back"}}});
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(Stack memory is given back only when the function or a `memref.alloca_scope`
ends, so a long loop can overflow the stack.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  affine.for %i = 0 to 100 {
    %a = memref.alloca() : memref<4xf32>
    memref.copy %in, %a : memref<4xf32> to memref<4xf32>
    memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  }
  return
}
```

`hoist` moves the alloca above the loop. Or wrap the body in
`memref.alloca_scope`.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloca() : memref<4xf32>
  affine.for %i = 0 to 100 {
    memref.copy %in, %a : memref<4xf32> to memref<4xf32>
    memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  }
  return
}
```
)md";

const RuleFor<Code::AllocaInLoop> allocaInLoop{{
    .name = "alloca-in-loop",
    .severity = Severity::Hint,
    .summary = "The stack grows on every iteration.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
    .fixes = "hoist",
    .check = check,
}};

} // namespace memlint::rules
