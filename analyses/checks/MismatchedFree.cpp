#include "analyses/checks/Checks.h"
#include "analyses/eligibility/Allocators.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (auto [free, buffer, allocator] : findMismatchedFrees(facts)) {
    std::string name = facts.getName(buffer->value);
    Remark remark{Code::MismatchedFree, free->op,
                  name + " is freed by " + quote(free->op) + ", but needs " +
                      (allocator == Allocator::MemRef ? "'memref.dealloc'"
                                                      : "'gpu.dealloc'")};
    addNote(remark, buffer->op, name + " comes from " + quote(buffer->op));
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(`memref.dealloc` gives memory back to the host's allocator, and `gpu.dealloc` to
the device's. Neither knows the other's memory.

```mlir
func.func @f() {
  %a = gpu.alloc () : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```

`match-dealloc` writes the free that belongs to the alloc.

```mlir
func.func @f() {
  %a = gpu.alloc () : memref<4xf32>
  gpu.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::MismatchedFree> mismatchedFree{{
    .name = "mismatched-free",
    .severity = Severity::Error,
    .summary =
        "A buffer is freed by another allocator than the one that made it.",
    .explanation = explanation,
    .fixes = "match-dealloc",
    .check = check,
}};

} // namespace memlint::rules
