#include "analyses/checks/Witnesses.h"
#include "analyses/model/Sizes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const AccessFacts &accesses = analysis.getAccesses();
  if (!accesses.getStack().excess)
    return;
  auto [largest, runs, last, bytes] = *accesses.getStack().excess;
  Remark remark{
      Code::StackOverflow, largest->op,
      llvm::formatv("{0} takes the stack to {1}, over the budget of {2}",
                    analysis.facts.getName(largest->op->getResult(0)),
                    formatBytes(bytes),
                    formatBytes(accesses.getStackBudget()))};
  if (runs > 1)
    addNote(remark, largest->op,
            llvm::formatv("it takes {0} in each of {1} iterations, and nothing "
                          "gives that back",
                          formatBytes(largest->bytes), runs));
  if (last != largest)
    addNote(remark, last->op,
            llvm::formatv("the budget is passed here, where {0} takes {1}",
                          nameActor(last->op), formatBytes(last->bytes)));
  remarks.push_back(std::move(remark));
}

static constexpr llvm::StringLiteral explanation =
    R"md(Each alloca counts once for every iteration of the loops around it, up to a
`memref.alloca_scope`. A callee's stack counts while it runs. The budget is
`stackBudget` in `.mlir-memlint.json`, and 8 MiB by default.

```mlir
func.func @f(%in: memref<256xf32>) {
  affine.for %i = 0 to 100000 {
    %a = memref.alloca() : memref<256xf32>
    memref.copy %in, %a : memref<256xf32> to memref<256xf32>
  }
  return
}
```

`hoist` takes an alloca out of its loops. Put a large buffer on the heap.

```mlir
func.func @f(%in: memref<256xf32>) {
  %a = memref.alloca() : memref<256xf32>
  affine.for %i = 0 to 100000 {
    memref.copy %in, %a : memref<256xf32> to memref<256xf32>
  }
  return
}
```
)md";

const RuleFor<Code::StackOverflow> stackOverflow{{
    .name = "stack-overflow",
    .severity = Severity::Warning,
    .summary = "The stack surely grows past its budget.",
    .explanation = explanation,
    .fixes = "hoist",
    .check = check,
}};

} // namespace memlint::rules
