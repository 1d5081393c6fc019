#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Fault &fault : facts.ownership.faults)
    if (fault.kind == FaultKind::DoubleFree)
      findings.push_back(
          explainFault(facts, fault, Code::DoubleFree,
                       getBufferName(facts, fault) + " is freed twice" +
                           (fault.isUnconditional ? "" : " on some paths")));
}

static constexpr llvm::StringLiteral explanation =
    R"md(The second free corrupts the heap. The first may be in an earlier iteration, in
a callee, in a `memref.realloc`, or under another name.

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %x = arith.select %c, %a, %b : memref<4xf32>
  memref.dealloc %x : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  return
}
```

`remove-dealloc` removes a free that is wrong on every path, and `sink-dealloc`
moves one out of a loop or a branch. Freeing each buffer once is correct under
any names:

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %x = arith.select %c, %a, %b : memref<4xf32>
  %y = arith.select %c, %b, %a : memref<4xf32>
  memref.dealloc %x : memref<4xf32>
  memref.dealloc %y : memref<4xf32>
  return
}
```
)md";

const Rule doubleFree{Code::DoubleFree,
                      "double-free",
                      Severity::Error,
                      Severity::Error,
                      "A buffer is freed again on a feasible path.",
                      explanation,
                      check};

} // namespace memlint::rules
