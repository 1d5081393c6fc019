#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Fault &fault : facts.ownership.faults) {
    if (fault.kind != FaultKind::Leak ||
        !facts.getVerdict(*fault.buffer).isReleased)
      continue;
    std::string name = getBufferName(facts, fault);
    Finding finding = explainFault(facts, fault, Code::LeakOnPath,
                                   name + " is not freed on every path");
    const Reach &reach = fault.buffer->reach;
    if (reach.free)
      addNote(facts, finding, reach.free->op,
              name + " is freed here on other paths");
    else if (reach.returned)
      addNote(facts, finding, reach.returned,
              name + " is returned here on other paths");
    findings.push_back(std::move(finding));
  }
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

const Rule leakOnPath{
    Code::LeakOnPath,
    "leak-on-path",
    Severity::Warning,
    Severity::Warning,
    "A heap buffer is freed or handed on, but not on every path.",
    explanation,
    check};

} // namespace memlint::rules
