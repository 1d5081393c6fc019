#include "analyses/checks/Checks.h"

namespace memlint::rules {

static constexpr llvm::StringLiteral explanation =
    R"md(Nothing is wrong with the program: the op is checked like any other, and fixes
write the same release's spelling. But `mlir-opt` 22 would reject the file. Only
the first such op of a section gets the hint.

```mlir
func.func @f() {
  %a = memref.alloca() alignment = 64 : memref<4xf32>
  return
}
```

Set `mlirVersion` to the release that your project uses. The hint then goes away,
and any other release's spelling is an error. This is MLIR 22's:

```mlir
func.func @f() {
  %a = memref.alloca() {alignment = 64} : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::OtherVersion> otherVersion{{
    .name = "other-version",
    .severity = Severity::Hint,
    .summary = "The text is in another MLIR release's spelling.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
}};

} // namespace memlint::rules
