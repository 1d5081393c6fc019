#include "analyses/checks/Checks.h"
#include "analyses/eligibility/Waste.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (findDeadOps(facts, buffer))
      remarks.push_back({Code::DeadAlloc, buffer.op,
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

const RuleFor<Code::DeadAlloc> deadAlloc{{
    .name = "dead-alloc",
    .severity = Severity::Hint,
    .summary = "A buffer is never read.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
    .fixes = "remove-dead-alloc",
    .check = check,
}};

} // namespace memlint::rules
