#include "analyses/checks/Checks.h"
#include "analyses/symbolic/Machine.h"

using namespace mlir;
using namespace memlint::symbolic;

namespace memlint::rules {

namespace {
struct DoubleFreeChecker : Checker {
  using Checker::Checker;

  void onFree(const FreeEvent &event) override {
    machine.log.reportError(
        makeFault(Event::Free, event.op, event.name), event.pointer,
        conditions.both(event.when, heap.isDangling(event.pointer)));
  }
};
} // namespace

static Remark describe(const BufferFacts &facts, const Fault &fault) {
  return explainFault(facts, fault,
                      getBufferName(facts, fault) + " is freed twice" +
                          (fault.isUnconditional ? "" : " on some paths"));
}

static constexpr llvm::StringLiteral explanation =
    R"md(The second free corrupts the heap. The first may be in an earlier iteration, in
a callee, in a `memref.realloc`, or under another name.

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %x = arith.select %c, %a, %b : memref<4xf32>
  memref.dealloc %x : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  memref.dealloc %b : memref<4xf32>
  return
}
```

`remove-dealloc` removes a free that is wrong on every path, and `sink-dealloc`
moves one out of a loop or a branch. Freeing each buffer once is correct under
any names:

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %x = arith.select %c, %a, %b : memref<4xf32>
  %y = arith.select %c, %b, %a : memref<4xf32>
  memref.dealloc %x : memref<4xf32>
  memref.dealloc %y : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::DoubleFree> doubleFree{{
    .name = "double-free",
    .severity = Severity::Error,
    .summary = "A buffer is freed again on a feasible path.",
    .explanation = explanation,
    .blocks = Blocks::Rewrites,
    .risk = heapCorruption,
    .fixes = "remove-dealloc sink-dealloc",
    .hasPath = true,
    .makeChecker = symbolic::makeChecker<DoubleFreeChecker>,
    .describe = describe,
}};

} // namespace memlint::rules
