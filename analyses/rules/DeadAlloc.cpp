#include "analyses/buffers/Waste.h"
#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (findDeadOps(facts, buffer))
      findings.push_back({Code::DeadAlloc, facts.getRange(buffer.op),
                          facts.getName(buffer.value) + " is never read"});
}

static constexpr llvm::StringLiteral explanation =
    R"md(Nothing can observe what is written to it. A buffer that is itself stored as a
value, or whose address is taken, does not count.

```mlir
func.func @f(%in: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```

`remove-dead-alloc` removes it with its views, writes and frees.

```mlir
func.func @f(%in: memref<4xf32>) {
  return
}
```
)md";

const Rule deadAlloc{
    Code::DeadAlloc,           "dead-alloc", Severity::Hint, Severity::Hint,
    "A buffer is never read.", explanation,  check};

} // namespace memlint::rules
