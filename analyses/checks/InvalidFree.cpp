#include "analyses/checks/Checks.h"
#include "analyses/symbolic/Machine.h"

using namespace mlir;
using namespace memlint::symbolic;

namespace memlint::rules {

namespace {
struct InvalidFreeChecker : Checker {
  using Checker::Checker;

  void onFree(const FreeEvent &event) override {
    Condition isWrong = heap.gather(
        event.pointer, [&](ObjectId id) { return heap.cannotBeFreed(id); });
    machine.log.reportError(makeFault(Event::Free, event.op, event.name),
                            event.pointer,
                            conditions.both(event.when, isWrong));
  }
};
} // namespace

static Remark describe(const BufferFacts &facts, const Fault &fault) {
  Storage storage = fault.buffer ? fault.buffer->storage : Storage::Global;
  return explainFault(facts, fault,
                      getBufferName(facts, fault) + " is freed, but " +
                          (fault.isUnconditional ? "" : "on some paths ") +
                          (storage == Storage::Stack ? "it is on the stack"
                           : storage == Storage::Lent
                               ? "it is only lent by the call that returns it"
                               : "it is a global"));
}

static constexpr llvm::StringLiteral explanation =
    R"md(Only heap buffers may be freed, and only by their owner. A runtime that lends a
buffer, as `sparseValuesF32` does, frees it itself.

```mlir
func.func @f() {
  %a = memref.alloca() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```

`remove-dealloc` removes a free that is wrong on every path. If the buffer is on
the heap on some paths, free it under the condition that put it there.

```mlir
func.func @f() {
  %a = memref.alloca() : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::InvalidFree> invalidFree{{
    .name = "invalid-free",
    .severity = Severity::Error,
    .summary = "A free can release a stack buffer, a global or a lent buffer.",
    .explanation = explanation,
    .blocks = Blocks::Rewrites,
    .risk = heapCorruption,
    .fixes = "remove-dealloc",
    .hasPath = true,
    .makeChecker = symbolic::makeChecker<InvalidFreeChecker>,
    .describe = describe,
}};

} // namespace memlint::rules
