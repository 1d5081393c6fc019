#include "analyses/checks/Checks.h"

namespace memlint::rules {

static constexpr llvm::StringLiteral explanation =
    R"md(The message is the verifier's own, shown on the op whatever its `loc()` says. The
rest of the function is still checked, but it gets no fix until it verifies.

```mlir
func.func @f() {
  %a = memref.alloca() : memref<?xf32>
  return
}
```

Here the dynamic dimension needs an operand:

```mlir
func.func @f(%n: index) {
  %a = memref.alloca(%n) : memref<?xf32>
  return
}
```
)md";

const RuleFor<Code::VerifyError> verifyError{{
    .name = "verify-error",
    .severity = Severity::Error,
    .summary = "The text parses, but breaks a rule of one of MLIR's ops.",
    .explanation = explanation,
}};

} // namespace memlint::rules
