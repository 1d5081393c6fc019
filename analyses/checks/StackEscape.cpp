#include "analyses/checks/Checks.h"
#include "analyses/symbolic/Machine.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace memlint::symbolic;

namespace memlint::rules {

namespace {
class StackEscapeChecker : public Checker {
public:
  using Checker::Checker;

  void onCapture(Operation *store, Value stored) override;
  void onScopeEnd(Operation *terminator) override;
  void onStore(Operation *op, Place place) override {
    if (machine.scope != machine.timeline.getRoot())
      stackStores.push_back({op, place});
  }

private:
  Condition isOnStackOf(Operation *scope, Pointer value);

  /// Stores of buffers in containers, until their scope ends.
  struct StackStore {
    Operation *op;
    Place place;
  };
  std::vector<StackStore> stackStores;
};
} // namespace

Condition StackEscapeChecker::isOnStackOf(Operation *scope, Pointer value) {
  return heap.gather(value, [&](ObjectId id) {
    return heap[id].scope && (!scope || heap[id].scope == scope)
               ? heap.hasStorage(id, Storage::Stack)
               : never;
  });
}

void StackEscapeChecker::onScopeEnd(Operation *terminator) {
  Operation *scope = terminator->getParentOp();
  for (Value operand : terminator->getOperands()) {
    if (!machine.model.carriesBuffer(operand) ||
        operand.getType().isIntOrIndex())
      continue;
    Pointer value = machine.values.getPointer(operand);
    machine.log.reportError(makeFault(Event::Escape, terminator, operand),
                            value, isOnStackOf(scope, value));
  }

  // A slot that nobody reads after the scope does no harm.
  Time end = machine.timeline.getSpan(scope).end;
  llvm::erase_if(stackStores, [&](const StackStore &store) {
    Pointer held(
        heap.resolve(heap.readCell(store.place.first, store.place.second)));
    Value stored = store.op->getOperand(0);
    if (!scope->isProperAncestor(store.op))
      return false;
    Condition bad = conditions.both(
        isOnStackOf(scope, held), heap.gather(held, [&](ObjectId id) {
          const Buffer *buffer = machine.log.getBuffer(heap[id].site);
          return buffer && buffer->reach.lastUse.time > end &&
                         llvm::is_contained(machine.aliases.getOrigins(stored),
                                            buffer)
                     ? always
                     : never;
        }));
    machine.log.reportError(makeFault(Event::Escape, store.op, stored), held,
                            bad);
    return true;
  });
}

/// A caller's memref and a global both outlive every stack buffer.
void StackEscapeChecker::onCapture(Operation *store, Value stored) {
  Value memref = getAccessedMemRef(store);
  if (!memref || !isBufferType(stored.getType()))
    return;
  auto mayOverwrite = [&](Operation *user) {
    return user != store && !(getAccessedMemRef(user) && user->getNumResults());
  };
  // A function may lend its buffer to a callee through a global.
  auto isCall = [](Operation &op) { return isa<CallOpInterface>(op); };
  if (llvm::any_of(memref.getUsers(), mayOverwrite))
    return;
  bool mayBeLent =
      std::any_of(store->getIterator(), store->getBlock()->end(), isCall);
  Condition outlives =
      heap.gather(machine.values.getPointer(memref), [&](ObjectId id) {
        return conditions.either(
            heap.hasStorage(id, Storage::Argument),
            mayBeLent ? never : heap.hasStorage(id, Storage::Global));
      });
  Pointer value = machine.values.getPointer(stored);
  machine.log.reportError(
      makeFault(Event::Escape, store, stored), value,
      conditions.both(outlives, isOnStackOf(nullptr, value)));
}

static Remark describe(const BufferFacts &facts, const Fault &fault) {
  return explainFault(facts, fault,
                      "stack buffer " + getBufferName(facts, fault) +
                          " outlives its scope through " + quote(fault.op));
}

static constexpr llvm::StringLiteral explanation =
    R"md(A `memref.alloca` ends with its function, its `memref.alloca_scope` or its
`async.execute`. It must not be returned or yielded from there, or be left in a
memref that is read later.

```mlir
func.func @f() -> memref<4xf32> {
  %a = memref.alloca() : memref<4xf32>
  return %a : memref<4xf32>
}
```

Allocate it on the heap, or in the scope that needs it.

```mlir
func.func @f() -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  return %a : memref<4xf32>
}
```
)md";

const RuleFor<Code::StackEscape> stackEscape{{
    .name = "stack-escape",
    .severity = Severity::Error,
    .summary = "A stack buffer outlives its scope.",
    .explanation = explanation,
    .blocks = Blocks::Rewrites,
    .risk = heapCorruption,
    .hasPath = true,
    .makeChecker = symbolic::makeChecker<StackEscapeChecker>,
    .describe = describe,
}};

} // namespace memlint::rules
