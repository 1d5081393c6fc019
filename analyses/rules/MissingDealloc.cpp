#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Fault &fault : facts.ownership.faults) {
    if (fault.kind != FaultKind::Leak ||
        facts.getVerdict(*fault.buffer).isReleased)
      continue;
    findings.push_back(
        explainFault(facts, fault, Code::MissingDealloc,
                     getBufferName(facts, fault) + " is never freed"));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(A buffer from an alloc, or from a call that returns a new one, must be freed,
returned, or given to something that may keep it. Otherwise it leaks each time
the code runs.

```mlir
func.func @f(%out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  return
}
```

A section with no free at all and more than four leaks has not been through
deallocation yet, so it gets one warning with the other allocs as notes.

`insert-dealloc` frees the buffer after its last use. `arena` and `elevate` cure
the leak too.

```mlir
func.func @f(%out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const Rule missingDealloc{Code::MissingDealloc,
                          "missing-dealloc",
                          Severity::Warning,
                          Severity::Error,
                          "No path frees a heap buffer or hands it on.",
                          explanation,
                          check};

} // namespace memlint::rules
