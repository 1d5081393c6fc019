#include "analyses/buffers/ownership/Interpreter.h"

#include "analyses/buffers/Forwarding.h"
#include "analyses/buffers/ownership/Calls.h"
#include "analyses/buffers/ownership/Containers.h"
#include "analyses/buffers/ownership/Deallocs.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint {
namespace ownership {

Interpreter::Interpreter(Machine &machine)
    : machine(machine), conditions(machine.conditions), heap(machine.heap),
      values(machine.values), timeline(machine.timeline), model(machine.model),
      effectCounts{0} {
  for (Operation *op : timeline.getOps())
    effectCounts.push_back(effectCounts.back() +
                           (!model.getEffects(op).empty() ||
                            isa<CallOpInterface, cf::AssertOp>(op) ||
                            op->getName().getDialectNamespace() == "async"));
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

void Interpreter::applyView(Operation *op, const Effect &view) {
  Node source = values.get(view.source);
  values.bind(view.value, source);
  bool movesPointer =
      movesAddress(op) ||
      (!isBufferType(view.source.getType()) && op->getNumOperands() > 1);
  if (movesPointer)
    for (Node leaf : conditions.getLeaves(source))
      if (std::optional<ObjectId> id = heap.getId(leaf))
        heap[*id].isSliced = true;
}

void Interpreter::applyEffects(Operation *op) {
  // These ops are run whole, and only their captures are left to do.
  bool isModelled = model.getSummary(op) || isa<bufferization::DeallocOp>(op);
  Value lastUsed;
  for (const Effect &effect : model.getEffects(op)) {
    if (isModelled && effect.kind != Effect::Capture &&
        (isBufferType(effect.value.getType()) || effect.source))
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
      applyView(op, effect);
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
  } else if (isa<bufferization::DeallocOp>(op)) {
    runBufferizationDealloc(machine, op);
  } else if (auto check = dyn_cast<cf::AssertOp>(op)) {
    conditions.assume(values.get(check.getArg()));
  } else if (isDeadEnd(op)) {
    conditions.path = never;
  } else if (!hasOwnEffects) {
    return;
  } else if (auto select = dyn_cast<arith::SelectOp>(op)) {
    Node condition = test(op, select.getCondition());
    machine.bindChoice(
        select, conditions.choose(condition, values.get(select.getTrueValue()),
                                  values.get(select.getFalseValue())));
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
    if (conditions.path == never || conditions.isExhausted()) {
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

Ownership analyseOwnership(const Timeline &timeline, const EffectModel &model,
                           const AliasGraph &aliases) {
  ownership::Machine machine(timeline, model, aliases);
  Operation *root = timeline.getRoot();
  // Edges back into such a cycle are dropped, so the paths left are real ones.
  bool isIrreducible = findIrreducibleRegion(timeline);
  SummaryRef summary = ownership::Interpreter(machine).run();

  bool isComplete = !isIrreducible && !machine.conditions.isExhausted();
  if (!isComplete && !aliases.getBuffers().empty())
    machine.reporter.addGap(
        root, isIrreducible
                  ? "it has a cycle of blocks with more than one way in"
                  : "its conditions are too many to follow to the end");
  Ownership result = machine.reporter.finish(isComplete);
  result.summary = isComplete || !isa<FunctionOpInterface>(root)
                       ? summary
                       : getUnknownSummary();
  return result;
}

} // namespace memlint
