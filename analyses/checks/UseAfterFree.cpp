#include "analyses/checks/Checks.h"
#include "analyses/symbolic/Machine.h"

using namespace mlir;
using namespace memlint::symbolic;

namespace memlint::rules {

namespace {
class UseAfterFreeChecker : public Checker {
public:
  using Checker::Checker;

  void onAccess(const AccessEvent &event) override {
    check(Event::Access, event);
  }
  void onReturn(const AccessEvent &event) override {
    check(Event::Return, event);
  }

  void onRelease(Operation *free, Target target) override {
    for (const PendingUse &use : machine.tasks.getPendingUses(target.id)) {
      Fault fault = makeFault(Event::Access, use.op, use.value);
      // A call shows nothing of its task, so there the free is what to look at.
      if (machine.model.getSummary(use.op) &&
          machine.model.hasEffect(use.op, Effect::Hold))
        fault.holder = std::exchange(fault.op, free);
      else
        fault.freedBy = free;
      fault.isRace = true;
      machine.log.reportError(fault, heap.getPointer(target.id),
                              conditions.both(use.guard, target.guard));
    }
  }

private:
  void check(Event kind, const AccessEvent &event) {
    Condition when = conditions.either(event.readIf, event.writtenIf);
    Condition guard = conditions.both(when, conditions.path);
    if (conditions.both(heap.isDangling(event.pointer), guard) == never)
      return;
    Condition bad =
        conditions.both(when, heap.gather(event.pointer, [&](ObjectId id) {
          return conditions.butNot(heap.read(id, field::freed),
                                   heap.read(id, blamed));
        }));
    if (machine.log.reportError(makeFault(kind, event.op, event.name),
                                event.pointer, bad))
      for (Target target :
           heap.getTargets(event.pointer, conditions.both(guard, bad)))
        heap.raise(target.id, blamed, target.guard);
  }

  /// One free gets one report on each path, at the first use after it.
  const Field blamed = heap.addFlag("blamed", Tracking::Noted);
};
} // namespace

static Remark describe(const BufferFacts &facts, const Fault &fault) {
  std::string message = getBufferName(facts, fault);
  if (fault.holder)
    message += " is freed while a task still uses it";
  else if (fault.isRace)
    message += facts.model.hasEffect(fault.op, Effect::Hold)
                   ? " can be freed while " + quote(fault.op) + " still uses it"
                   : " can be freed while this task still uses it";
  else if (fault.event == Event::Return)
    message += " is returned after it is freed";
  else
    message += " is used after it is freed";
  if (!fault.isUnconditional)
    message += ", on some paths";
  Remark remark = explainFault(facts, fault, std::move(message));
  if (fault.holder)
    addNote(remark, fault.holder,
            "this call starts the task, which has not been awaited");
  return remark;
}

static constexpr llvm::StringLiteral explanation =
    R"md(The memory may already belong to something else. A use through a view, a stored
memref or a raw pointer counts, and so does one by a task, a GPU stream or a DMA
that has not been waited for. Reading sizes or the address does not. Only the first use
after each free is reported.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  return
}
```

`sink-dealloc` moves the free below the last use.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::UseAfterFree> useAfterFree{{
    .name = "use-after-free",
    .severity = Severity::Error,
    .summary = "A buffer is used or returned after its free.",
    .explanation = explanation,
    .blocks = Blocks::Rewrites,
    .risk = heapCorruption,
    .fixes = "remove-dealloc sink-dealloc",
    .hasPath = true,
    .makeChecker = symbolic::makeChecker<UseAfterFreeChecker>,
    .describe = describe,
}};

} // namespace memlint::rules
