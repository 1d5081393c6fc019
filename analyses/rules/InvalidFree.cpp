#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Fault &fault : facts.ownership.faults) {
    if (fault.kind != FaultKind::InvalidFree)
      continue;
    Storage storage = fault.buffer ? fault.buffer->storage : Storage::Global;
    findings.push_back(
        explainFault(facts, fault, Code::InvalidFree,
                     getBufferName(facts, fault) + " is freed, but " +
                         (fault.isUnconditional ? "" : "on some paths ") +
                         (storage == Storage::Stack ? "it is on the stack"
                          : storage == Storage::Lent
                              ? "it is only lent by the call that returns it"
                              : "it is a global")));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(Only heap buffers may be freed, and only by their owner. A runtime that lends a
buffer, as `sparseValuesF32` does, frees it itself.

```mlir
func.func @f() {
  %a = memref.alloca() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```

`remove-dealloc` removes a free that is wrong on every path. If the buffer is on
the heap on some paths, free it under the condition that put it there.

```mlir
func.func @f() {
  %a = memref.alloca() : memref<4xf32>
  return
}
```
)md";

const Rule invalidFree{
    Code::InvalidFree,
    "invalid-free",
    Severity::Error,
    Severity::Error,
    "A free can release a stack buffer, a global or a lent buffer.",
    explanation,
    check};

} // namespace memlint::rules
