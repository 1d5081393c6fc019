#include "analyses/buffers/ownership/Interpreter.h"

#include "analyses/buffers/Forwarding.h"
#include "analyses/buffers/ownership/Calls.h"
#include "analyses/buffers/ownership/Containers.h"
#include "analyses/buffers/ownership/Deallocs.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint {
namespace ownership {

Interpreter::Interpreter(Machine &machine)
    : machine(machine), conditions(machine.conditions), heap(machine.heap),
      values(machine.values), timeline(machine.timeline), model(machine.model),
      effectCounts{0} {
  for (Operation *op : timeline.getOps())
    effectCounts.push_back(
        effectCounts.back() +
        (!model.getEffects(op).empty() || isa<CallOpInterface>(op) ||
         model.isDeadEnd(op) ||
         hasRole(op, Role::Assert, Role::Task, Role::Wait, Role::AddToGroup)));
}

bool Interpreter::hasEffects(Operation *op) const {
  Span span = timeline.getSpan(op);
  return effectCounts[span.end + 1] != effectCounts[span.begin];
}

SmallVector<Node> Interpreter::getAll(ValueRange range) {
  return llvm::map_to_vector(range, [&](Value value) {
    return values.isTracked(value) ? values.get(value) : unset;
  });
}

Node Interpreter::test(Operation *op, Value condition) {
  Node node = values.get(condition);
  machine.reporter.decide({op, condition}, node);
  return node;
}

Node Interpreter::isOnStackOf(Operation *scope, Node value) {
  return heap.gather(value, [&](ObjectId id) {
    return heap[id].scope && (!scope || heap[id].scope == scope)
               ? heap.hasStorage(id, Storage::Stack)
               : never;
  });
}

void Interpreter::checkScopeEnd(Operation *terminator) {
  Operation *scope = terminator->getParentOp();
  for (Value operand : terminator->getOperands()) {
    if (!model.carriesBuffer(operand) || operand.getType().isIntOrIndex())
      continue;
    Node value = values.get(operand);
    machine.reporter.reportError({FaultKind::StackEscape, terminator, operand},
                                 value, isOnStackOf(scope, value));
  }

  // A slot that nobody reads after the scope does no harm.
  Time end = timeline.getSpan(scope).end;
  llvm::erase_if(stackStores, [&](const StackStore &store) {
    Node held = heap.resolve(heap.read(store.place.first, store.place.second));
    Value stored = store.op->getOperand(0);
    if (!scope->isProperAncestor(store.op))
      return false;
    Node bad = conditions.both(
        isOnStackOf(scope, held), heap.gather(held, [&](ObjectId id) {
          const Buffer *buffer = machine.reporter.getBuffer(heap[id].site);
          return buffer && buffer->reach.lastUse.time > end &&
                         llvm::is_contained(machine.aliases.getOrigins(stored),
                                            buffer)
                     ? always
                     : never;
        }));
    machine.reporter.reportError({FaultKind::StackEscape, store.op, stored},
                                 held, bad);
    return true;
  });
}

/// A caller's memref and a global both outlive every stack buffer.
void Interpreter::checkStoredStack(Operation *store, Value stored) {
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
  Node outlives = heap.gather(values.get(memref), [&](ObjectId id) {
    return conditions.either(heap.hasStorage(id, Storage::Argument),
                             mayBeLent ? never
                                       : heap.hasStorage(id, Storage::Global));
  });
  Node value = values.get(stored);
  machine.reporter.reportError(
      {FaultKind::StackEscape, store, stored}, value,
      conditions.both(outlives, isOnStackOf(nullptr, value)));
}

void Interpreter::applyEffects(Operation *op) {
  // These ops are run whole, and only their captures are left to do.
  bool isModelled = model.getSummary(op) || hasRole(op, Role::DeallocList);
  Value lastUsed;
  for (const Effect &effect : model.getEffects(op)) {
    if (isModelled && effect.kind != Effect::Capture &&
        (isBufferOrPointer(effect.value.getType()) || effect.source))
      continue;
    switch (effect.kind) {
    case Effect::Define:
      if (effect.storage == Storage::Global)
        values.bind(effect.value, machine.globals[getGlobalName(op)]);
      else
        values.bind(effect.value, machine.define(effect.value, effect.storage,
                                                 conditions.path));
      break;
    case Effect::View:
      values.bind(effect.value, values.get(effect.source));
      if (effect.isShifted)
        machine.markSliced(values.get(effect.source));
      break;
    case Effect::Read:
    case Effect::Write:
    case Effect::Return:
      if (std::exchange(lastUsed, effect.value) != effect.value &&
          (effect.kind != Effect::Return ||
           !effect.value.getType().isIntOrIndex()))
        machine.use(op, effect.value);
      break;
    case Effect::Free:
      machine.free(op, effect.value, values.get(effect.value));
      break;
    case Effect::Capture:
      checkStoredStack(op, effect.value);
      machine.escape(values.get(effect.value), conditions.path);
      break;
    default:
      break;
    }
  }
}

void Interpreter::runOp(Operation *op) {
  conditions.spend(1);
  // What an earlier iteration worked out no longer holds.
  if (timeline.getLoop(op->getBlock()))
    for (Value result : op->getResults())
      values.bind(result, unset);
  machine.tasks.observe(op);

  if (const CallSummary *summary = model.getSummary(op))
    applySummary(machine, op, *summary);
  bool hasOwnEffects = !model.getEffects(op).empty();
  if (hasOwnEffects)
    applyEffects(op);

  if (op->getNumRegions() != 0) {
    runRegionOp(op);
  } else if (hasRole(op, Role::DeallocList)) {
    runBufferizationDealloc(machine, op);
  } else if (hasRole(op, Role::Assert)) {
    conditions.assume(values.get(op->getOperand(0)));
  } else if (model.isDeadEnd(op)) {
    conditions.path = never;
  } else if (!hasOwnEffects) {
    return;
  } else if (hasRole(op, Role::Select)) {
    Node condition = test(op, op->getOperand(0));
    machine.bindChoice(op->getResult(0),
                       conditions.choose(condition,
                                         values.get(op->getOperand(1)),
                                         values.get(op->getOperand(2))));
  } else if (isDeallocHelperCall(op)) {
    runDeallocHelper(machine, op);
  } else if (auto container = findContainer(machine, getAccessedMemRef(op))) {
    accessCell(machine, op, *container);
    if (op->getNumResults() == 0 && machine.scope != timeline.getRoot() &&
        isBufferType(op->getOperand(0).getType()))
      if (std::optional<Field> cell = findCell(machine, op))
        stackStores.push_back({op, {*container, *cell}});
  } else if (getAccessedMemRef(op) &&
             llvm::any_of(op->getResultTypes(), isBufferType)) {
    loadFromSharedMemRef(machine, op);
  }
}

Operation *Interpreter::runOps(Block &block) {
  for (Operation &op : block) {
    if (conditions.path == never || machine.isOutOfSteps()) {
      conditions.path = never;
      return nullptr;
    }
    runOp(&op);
  }
  return block.mightHaveTerminator() ? &block.back() : nullptr;
}

void Interpreter::defineInputs() {
  applyEffects(timeline.getRoot());
  for (const Buffer &buffer : machine.aliases.getBuffers()) {
    for (const std::string &name : model.getGlobals(buffer.value)) {
      if (auto [entry, isNew] = machine.globals.try_emplace(name); isNew) {
        entry->second = machine.define(buffer.value, Storage::Global, always);
        heap[*heap.getId(entry->second)].global = entry->first();
      }
    }
  }
}

SummaryRef Interpreter::run() {
  Operation *root = timeline.getRoot();
  auto function = dyn_cast<FunctionOpInterface>(root);
  machine.scope = function ? root : nullptr;
  defineInputs();
  ObjectId firstLocal = heap.size();

  SummaryRef summary;
  for (Region &region : root->getRegions()) {
    if (region.empty())
      continue;
    conditions.path = always;
    ObjectId first = heap.size();
    Edge exit = runRegion(region, {});
    if (function && &region == &function.getFunctionBody())
      summary = summarise(machine, exit, firstLocal);
    for (Node value : exit.values)
      machine.escape(value, exit.guard);
    machine.checkLeaks(first, exit.guard);
  }
  return summary;
}

} // namespace ownership

static Operation *findIrreducibleRegion(const Timeline &timeline) {
  for (Operation *op : timeline.getOps())
    if (op->getNumSuccessors() != 0 &&
        timeline.isIrreducible(*op->getParentRegion()))
      return op;
  return nullptr;
}

static Ownership conclude(ownership::Machine &machine, SummaryRef summary) {
  Operation *root = machine.timeline.getRoot();
  // Edges back into such a cycle are dropped, so the paths left are real ones.
  bool isIrreducible = findIrreducibleRegion(machine.timeline);
  bool isComplete = !isIrreducible && !machine.conditions.isExhausted();
  auto isMerePointer = [](const Buffer &buffer) {
    return isPointerType(buffer.value.getType()) &&
           buffer.storage != Storage::Heap && !buffer.reach.free;
  };
  if (!isComplete && !llvm::all_of(machine.aliases.getBuffers(), isMerePointer))
    machine.reporter.addGap(
        root, isIrreducible
                  ? "it has a cycle of blocks with more than one way in"
                  : "its conditions are too many to follow to the end");
  Ownership result = machine.reporter.finish(isComplete);
  result.summary = isComplete || !isa<FunctionOpInterface>(root)
                       ? std::move(summary)
                       : getUnknownSummary();
  if (isComplete)
    ownership::findLatentFaults(machine, result);
  return result;
}

Ownership analyseOwnership(const Timeline &timeline, const EffectModel &model,
                           const AliasGraph &aliases) {
  // One step inside a loop can spend what was kept for the code after it.
  constexpr size_t maxRestarts = 2;
  SmallVector<Operation *> ruinousNests;
  while (true) {
    ownership::Machine machine(timeline, model, aliases);
    machine.ruinousNests = ruinousNests;
    SummaryRef summary = ownership::Interpreter(machine).run();
    if (machine.ruinousNests.size() == ruinousNests.size() ||
        ruinousNests.size() >= maxRestarts)
      return conclude(machine, std::move(summary));
    ruinousNests = machine.ruinousNests;
  }
}

} // namespace memlint
