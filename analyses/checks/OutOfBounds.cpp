#include "analyses/checks/BrokenBounds.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  addBrokenBounds(analysis, Code::OutOfBounds, remarks);
}

static constexpr llvm::StringLiteral explanation =
    R"md(It covers loads and stores, vector accesses under their masks, views, copies,
`linalg` ops and DMAs. A note names an iteration in which it happens. Sizes may
be symbolic, but the fault must then happen for every size with which the op
runs. A fault that only a call's arguments cause is reported on the access, with
a note on each such call. A suppression comment on a call excuses that call
alone.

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
