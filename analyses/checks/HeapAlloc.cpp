#include "analyses/checks/Checks.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  // A callee in this file gets its own finding.
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (buffer.storage == Storage::Heap && !facts.model.getSummary(buffer.op) &&
        buffer.visibility == Visibility::Program &&
        !facts.model.hasEffect(buffer.op, Effect::Presume, buffer.value))
      remarks.push_back(
          {Code::HeapAlloc, buffer.op,
           facts.getName(buffer.value) + " is allocated on the heap"});
}

static constexpr llvm::StringLiteral explanation =
    R"md(Turn it on for code that may not call `malloc`, such as firmware.

```json
{"rules": {"heap-alloc": "error"}}
```

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```

Use the stack, or let `arena` plan the buffers into an argument or a global with
`--arena-mode`.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloca() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::HeapAlloc> heapAlloc{{
    .name = "heap-alloc",
    .severity = Severity::Warning,
    .summary = "A buffer is allocated on the heap.",
    .explanation = explanation,
    .isOffByDefault = true,
    .blocks = Blocks::Nothing,
    .check = check,
}};

} // namespace memlint::rules
