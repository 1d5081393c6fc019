#include "analyses/checks/Checks.h"

namespace memlint::rules {

static constexpr llvm::StringLiteral explanation =
    R"md(The message is MLIR's own. It costs only the op that it is in: the rest of the
function is still checked, unless its braces do not match. The function gets no
fix until it parses.

```mlir
func.func @f() {
  %a = memref.alloc( : memref<4xf32>
  return
}
```

An op of an unknown dialect is no parse error, but a typo in a known one is.

```mlir
func.func @f() {
  %a = memref.alloca() : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::ParseError> parseError{{
    .name = "parse-error",
    .severity = Severity::Error,
    .summary = "MLIR cannot parse the text.",
    .explanation = explanation,
}};

} // namespace memlint::rules
