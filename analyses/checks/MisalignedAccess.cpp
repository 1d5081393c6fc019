#include "analyses/checks/BrokenBounds.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  addBrokenBounds(analysis, Code::MisalignedAccess, remarks);
}

static constexpr llvm::StringLiteral explanation =
    R"md(An `alignment` on a load or a store, or a `memref.assume_alignment`, lets the
compiler pick instructions that trap on any other address. It is reported when
the offset from an aligned allocation rules that alignment out.

```mlir
func.func @f(%v: vector<4xf32>) -> memref<8xf32> {
  %at = arith.constant 2 : index
  %a = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %a[%at] {alignment = 16} : memref<8xf32>, vector<4xf32>
  return %a : memref<8xf32>
}
```

Move the data, or state the alignment that it has.

```mlir
func.func @f(%v: vector<4xf32>) -> memref<8xf32> {
  %at = arith.constant 2 : index
  %a = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %a[%at] {alignment = 8} : memref<8xf32>, vector<4xf32>
  return %a : memref<8xf32>
}
```
)md";

const RuleFor<Code::MisalignedAccess> misalignedAccess{{
    .name = "misaligned-access",
    .severity = Severity::Error,
    .summary = "An address breaks the alignment that its op states.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
