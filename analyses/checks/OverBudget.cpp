#include "analyses/checks/Checks.h"

namespace memlint::rules {

static constexpr llvm::StringLiteral explanation =
    R"md(It is reported only when `.mlir-memlint.json` sets a budget, and the total
is over it or has no bound, both as written and as planned. With this
one, the function below is over it.

```json
{"memoryBudget": "1MiB"}
```

```mlir
func.func @f() {
  %a = memref.alloc() : memref<1048576xf32>
  memref.dealloc %a : memref<1048576xf32>
  return
}
```

`plan` shows which buffers are alive at the peak. Shrink those, or shorten their
lifetimes.

```mlir
func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::OverBudget> overBudget{{
    .name = "over-budget",
    .severity = Severity::Warning,
    .summary =
        "An entry function and its callees need more memory than the budget.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
}};

} // namespace memlint::rules
