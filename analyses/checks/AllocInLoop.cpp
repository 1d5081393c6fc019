#include "analyses/checks/Checks.h"
#include "analyses/eligibility/Hoisting.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    std::optional<Hoisting> hoisting = findHoisting(facts, buffer);
    if (!hoisting || !hoisting->loop || buffer.storage != Storage::Heap)
      continue;
    remarks.push_back(
        {Code::AllocInLoop,
         buffer.op,
         facts.getName(buffer.value) + " is allocated on every iteration",
         {{hoisting->loop, "it can move out of this loop"}}});
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(Its size does not change, and nothing keeps it from one iteration to the next.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  affine.for %i = 0 to 100 {
    %a = memref.alloc() : memref<4xf32>
    memref.copy %in, %a : memref<4xf32> to memref<4xf32>
    memref.copy %a, %out : memref<4xf32> to memref<4xf32>
    memref.dealloc %a : memref<4xf32>
  }
  return
}
```

`hoist` moves the alloc and its free out of the loop.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 100 {
    memref.copy %in, %a : memref<4xf32> to memref<4xf32>
    memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  }
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::AllocInLoop> allocInLoop{{
    .name = "alloc-in-loop",
    .severity = Severity::Hint,
    .summary = "One buffer could serve every iteration of a loop.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
    .fixes = "hoist",
    .check = check,
}};

} // namespace memlint::rules
