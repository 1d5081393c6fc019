#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Fault &fault : facts.ownership.faults) {
    if (fault.kind != FaultKind::UseAfterFree)
      continue;
    std::string message = getBufferName(facts, fault);
    if (fault.isRace)
      message += " can be freed while this task still uses it";
    else if (facts.model.hasEffect(fault.op, Effect::Return))
      message += " is returned after it is freed";
    else
      message += " is used after it is freed";
    if (!fault.isUnconditional)
      message += ", on some paths";
    findings.push_back(
        explainFault(facts, fault, Code::UseAfterFree, std::move(message)));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(The memory may already belong to something else. A use through a view, a stored
memref or a raw pointer counts, and so does one in an `async.execute` that has
not been awaited. Reading sizes or the address does not. Only the first use
after each free is reported.

```mlir
func.func @f(%out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  return
}
```

`sink-dealloc` moves the free below the last use.

```mlir
func.func @f(%out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const Rule useAfterFree{Code::UseAfterFree,
                        "use-after-free",
                        Severity::Error,
                        Severity::Error,
                        "A buffer is used or returned after its free.",
                        explanation,
                        check};

} // namespace memlint::rules
