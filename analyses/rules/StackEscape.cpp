#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Fault &fault : facts.ownership.faults)
    if (fault.kind == FaultKind::StackEscape)
      findings.push_back(
          explainFault(facts, fault, Code::StackEscape,
                       "stack buffer " + getBufferName(facts, fault) +
                           " outlives its scope through " + quote(fault.op)));
}

static constexpr llvm::StringLiteral explanation =
    R"md(A `memref.alloca` ends with its function, its `memref.alloca_scope` or its
`async.execute`. It must not be returned or yielded from there, or be left in a
memref that is read later.

```mlir
func.func @f() -> memref<4xf32> {
  %a = memref.alloca() : memref<4xf32>
  return %a : memref<4xf32>
}
```

Allocate it on the heap, or in the scope that needs it.

```mlir
func.func @f() -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  return %a : memref<4xf32>
}
```
)md";

const Rule stackEscape{Code::StackEscape,
                       "stack-escape",
                       Severity::Error,
                       Severity::Error,
                       "A stack buffer outlives its scope.",
                       explanation,
                       check};

} // namespace memlint::rules
