#include "analyses/checks/Checks.h"

namespace memlint::rules {

static constexpr llvm::StringLiteral explanation =
    R"md(The diagnostic that it names no longer appears there, and the comment would hide
a new one.

```mlir
func.func @f() {
  %a = memref.alloc() : memref<4xf32> // memlint: ignore[missing-dealloc]
  memref.dealloc %a : memref<4xf32>
  return
}
```

Remove the comment, or the code from its list.

```mlir
func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::UnusedSuppression> unusedSuppression{{
    .name = "unused-suppression",
    .severity = Severity::Hint,
    .summary = "A suppression comment silences nothing.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
}};

} // namespace memlint::rules
