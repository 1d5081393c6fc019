#include "analyses/checks/Checks.h"

namespace memlint::rules {

/// The checker of `missing-dealloc` finds these.
static Remark describe(const BufferFacts &facts, const Fault &fault) {
  std::string name = getBufferName(facts, fault);
  Remark remark =
      explainFault(facts, fault, name + " is not freed on every path");
  const Reach &reach = fault.buffer->reach;
  if (reach.free)
    addNote(remark, reach.free->op, name + " is freed here on other paths");
  else if (reach.returned)
    addNote(remark, reach.returned, name + " is returned here on other paths");
  return remark;
}

static constexpr llvm::StringLiteral explanation =
    R"md(Some input or some iteration leaves the buffer behind. The notes give the branch
values that lead there.

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  }
  return
}
```

`insert-dealloc` frees it on exactly the paths that leak.

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}
```
)md";

const RuleFor<Code::LeakOnPath> leakOnPath{{
    .name = "leak-on-path",
    .severity = Severity::Warning,
    .summary = "A heap buffer is freed or handed on, but not on every path.",
    .explanation = explanation,
    .blocks = Blocks::NewOnes,
    .fixes = "insert-dealloc arena elevate",
    .describe = describe,
}};

} // namespace memlint::rules
