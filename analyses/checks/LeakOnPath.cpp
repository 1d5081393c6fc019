#include "analyses/checks/Checks.h"

namespace memlint::rules {

static std::string nameRecipient(mlir::Operation *op) {
  std::string callee = getCalleeName(op);
  return callee.empty() ? quote(op) : "@" + callee;
}

/// The checker of `missing-dealloc` finds these.
static Remark describe(const BufferFacts &facts, const Fault &fault) {
  std::string name = getBufferName(facts, fault);
  auto explain = [&](const std::string &message, mlir::Operation *op,
                     const std::string &fate) {
    Remark remark = explainFault(facts, fault, name + message);
    if (op)
      addNote(remark, op, name + " is " + fate + " here on other paths");
    return remark;
  };
  if (!fault.buffer)
    return explain(" is not freed on every path", nullptr, "");
  const Reach &reach = fault.buffer->reach;
  if (!reach.free && reach.returned)
    return explain(" is returned on some paths, and never freed on the others",
                   reach.returned, "returned");
  if (!reach.free && reach.capture)
    return explain(" is handed to " + nameRecipient(reach.capture) +
                       " on some paths, and never freed on the others",
                   reach.capture, "handed on");
  return explain(" is not freed on every path",
                 reach.free ? reach.free->op : nullptr, "freed");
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
    .fixes = "insert-dealloc arena elevate",
    .hasPath = true,
    .describe = describe,
}};

} // namespace memlint::rules
