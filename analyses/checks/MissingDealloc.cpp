#include "analyses/checks/Checks.h"
#include "analyses/symbolic/Machine.h"

using namespace mlir;
using namespace memlint::symbolic;

namespace memlint::rules {

namespace {
/// It finds `leak-on-path` too: which of the two a leak is shows only at the
/// end.
class LeakChecker : public Checker {
public:
  using Checker::Checker;

  bool onDrop(const DropEvent &event) override;

  void onFinish(Ownership &result) override {
    for (Fault &fault : result.faults) {
      if (!fault.buffer || (fault.code != Code::MissingDealloc &&
                            fault.code != Code::LeakOnPath))
        continue;
      BufferVerdict &verdict = result.verdicts[fault.buffer->id];
      verdict.leaks = true;
      if (verdict.isReleased)
        fault.code = Code::LeakOnPath;
    }
  }

private:
  void report(ObjectId id, Node site, const Judgement &judgement) {
    const Buffer *buffer = machine.log.getBuffer(site);
    if (const Object &object = heap[id]; !buffer && object.storedBy) {
      Fault fault = makeFault(Event::Drop, object.storedBy, object.storedIn);
      if (object.isReleased)
        fault.code = Code::LeakOnPath;
      machine.log.record(fault, id, judgement);
    }
    if (!buffer || !needsFree(*buffer))
      return;
    Fault fault = makeFault(Event::Drop, buffer->op, buffer->value);
    fault.buffer = buffer;
    machine.log.record(fault, id, judgement);
  }

  void suspect(Node sites, Condition when) {
    for (Node site : conditions.getLeaves(sites))
      if (const Buffer *buffer = machine.log.getBuffer(site))
        machine.log.suspect(Code::MissingDealloc, buffer->op, when);
  }
};
} // namespace

bool LeakChecker::onDrop(const DropEvent &event) {
  auto [id, reach, isOpen, isNeverReleased] = event;
  Integer site = heap[id].site;
  if (isNeverReleased) {
    suspect(site, reach);
    report(id, site, {Judgement::Certain, true});
    return true;
  }

  Condition bad = conditions.butNot(isOpen, heap.read(id, field::escaped));
  SmallVector<Case, 2> cases{{site, bad}};
  if (!heap.hasTooManyTargets(site))
    cases = conditions.split(site, bad);
  bool isDecided = true;
  for (Case one : cases) {
    Judgement judgement = machine.log.weigh(reach, one.guard);
    isDecided &= judgement.certainty != Judgement::Possible;
    if (judgement.certainty != Judgement::Impossible)
      suspect(one.leaf, conditions.both(reach, one.guard));
    if (judgement.certainty == Judgement::Certain)
      report(id, conditions.evaluate(one.leaf, judgement.witness), judgement);
  }
  return isDecided;
}

static Remark describe(const BufferFacts &facts, const Fault &fault) {
  return explainFault(facts, fault,
                      getBufferName(facts, fault) + " is never freed");
}

static constexpr llvm::StringLiteral explanation =
    R"md(A buffer from an alloc, or from a call that returns a new one, must be freed,
returned, or given to something that may keep it. Otherwise it leaks each time
the code runs.

```mlir
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  memref.copy %in, %a : memref<4xf32> to memref<4xf32>
  memref.copy %a, %out : memref<4xf32> to memref<4xf32>
  return
}
```

A section with no free at all and more than four leaks has not been through
deallocation yet, so it gets one warning with the other allocs as notes.

`insert-dealloc` frees the buffer after its last use. `arena` and `elevate` cure
the leak too.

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

const RuleFor<Code::MissingDealloc> missingDealloc{{
    .name = "missing-dealloc",
    .severity = Severity::Warning,
    .strictSeverity = Severity::Error,
    .summary = "No path frees a heap buffer or hands it on.",
    .explanation = explanation,
    .fixes = "insert-dealloc arena elevate",
    .makeChecker = symbolic::makeChecker<LeakChecker>,
    .describe = describe,
}};

} // namespace memlint::rules
