#include "analyses/symbolic/Interpreter.h"

#include "analyses/model/Forwarding.h"
#include "analyses/ops/Indexing.h"
#include "analyses/ops/OpChange.h"
#include "analyses/symbolic/Calls.h"
#include "analyses/symbolic/Containers.h"
#include "analyses/symbolic/Deallocs.h"
#include "analyses/symbolic/Trace.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint {
namespace symbolic {

static bool isPlain(const EffectModel &model, Operation *op,
                    ArrayRef<Effect> effects) {
  if (op->getNumRegions() != 0)
    return effects.empty() && op->getNumResults() == 0 &&
           getRegionKind(op) == RegionKind::For && surelyRuns(op);
  return op->isRegistered() && llvm::all_of(effects, [&](const Effect &effect) {
           return (effect.kind == Effect::Read ||
                   effect.kind == Effect::Write) &&
                  !model.hasTables() && !model.getContainer(effect.value);
         });
}

Interpreter::Interpreter(Machine &machine)
    : machine(machine), conditions(machine.conditions), heap(machine.heap),
      values(machine.values), timeline(machine.timeline), model(machine.model),
      effectCounts{0}, intricateCounts{0} {
  ArrayRef<Actor> actors = model.getActors();
  effectCounts.reserve(timeline.getOps().size() + 1);
  for (Operation *op : timeline.getOps()) {
    bool isActor = !actors.empty() && actors.front().op == op;
    bool isSpecial =
        isCall(op) || model.isDeadEnd(op) || isDeviceOp(op) ||
        hasRole(op, Role::Assert, Role::Task, Role::Wait, Role::AddToGroup);
    effectCounts.push_back(effectCounts.back() + (isActor || isSpecial));
    intricateCounts.push_back(
        intricateCounts.back() +
        (isSpecial ||
         !isPlain(model, op,
                  isActor ? actors.front().effects : ArrayRef<Effect>())));
    actors = actors.drop_front(isActor);
  }
}

bool Interpreter::isPlainNest(Operation *op) const {
  Span span = timeline.getSpan(op);
  return intricateCounts[span.end + 1] == intricateCounts[span.begin];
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

Condition Interpreter::test(Operation *op, Value condition) {
  Condition node = values.getCondition(condition);
  machine.log.decide({op, condition}, node);
  return node;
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
        machine.markSliced(values.getPointer(effect.source));
      break;
    case Effect::Read:
    case Effect::Write:
      if (std::exchange(lastUsed, effect.value) != effect.value) {
        auto has = [&](Effect::Kind kind) {
          return effect.kind == kind || model.hasEffect(op, kind, effect.value)
                     ? always
                     : never;
        };
        machine.access(op, effect.value, has(Effect::Read), has(Effect::Write));
      }
      break;
    case Effect::Return:
      if (std::exchange(lastUsed, effect.value) != effect.value &&
          !effect.value.getType().isIntOrIndex())
        machine.handBack(op, effect.value);
      break;
    case Effect::Free:
      machine.free(op, effect.value, values.getPointer(effect.value));
      break;
    case Effect::Capture:
      for (const auto &checker : machine.checkers)
        checker->onCapture(op, effect.value);
      machine.escape(values.getPointer(effect.value), conditions.path);
      break;
    default:
      break;
    }
  }
}

/// Leaves pending what the op holds, if we can tell which op will end that.
void Interpreter::startUses(Operation *op) {
  SmallVector<PendingUse> uses;
  for (const Effect &effect : model.getEffects(op))
    if (effect.kind == Effect::Hold && (effect.until || findEndOfHold(op)))
      for (Target target :
           heap.getTargets(values.getPointer(effect.value), conditions.path))
        uses.push_back({op, effect.value, target.guard, 0, target.id});
  machine.tasks.start(op, uses);
}

void Interpreter::runOp(Operation *op) {
  Heap::Checkpoint before = heap.getCheckpoint();
  execute(op);
  traceOp(machine, op, before);
}

void Interpreter::execute(Operation *op) {
  conditions.spend(1);
  // What an earlier iteration worked out no longer holds.
  if (timeline.getLoop(op->getBlock()))
    for (Value result : op->getResults())
      values.bind(result, unset);
  Tasks::Undo ordered = machine.tasks.observe(op);

  if (const CallSummary *summary = model.getSummary(op))
    applySummary(machine, op, *summary);
  bool hasOwnEffects = !model.getEffects(op).empty();
  if (hasOwnEffects)
    applyEffects(op);
  machine.tasks.restore(ordered);
  startUses(op);
  if (!model.getSummary(op))
    machine.slots.run(op);

  if (op->getNumRegions() != 0) {
    runRegionOp(op);
  } else if (hasRole(op, Role::DeallocList)) {
    runBufferizationDealloc(machine, op);
  } else if (hasRole(op, Role::Assert)) {
    conditions.require(values.getCondition(op->getOperand(0)));
  } else if (model.isDeadEnd(op)) {
    conditions.path = never;
  } else if (!hasOwnEffects) {
    return;
  } else if (hasRole(op, Role::Select)) {
    Condition condition = test(op, op->getOperand(0));
    machine.bindChoice(op->getResult(0),
                       conditions.choose(condition,
                                         values.get(op->getOperand(1)),
                                         values.get(op->getOperand(2))));
  } else if (isDeallocHelperCall(op)) {
    runDeallocHelper(machine, op);
  } else if (auto container = findContainer(machine, getAccessedMemRef(op))) {
    accessCell(machine, op, *container);
    if (op->getNumResults() == 0 && isBufferType(op->getOperand(0).getType()))
      if (std::optional<Field> cell = findCell(machine, op))
        for (const auto &checker : machine.checkers)
          checker->onStore(op, {*container, *cell});
  }
}

Operation *Interpreter::runOps(Block &block) {
  for (Operation &op : block) {
    if (conditions.path == never || machine.isOutOfSteps()) {
      conditions.path = never;
      return nullptr;
    }
    if (!isIdle(&op))
      runOp(&op);
  }
  return block.mightHaveTerminator() ? &block.back() : nullptr;
}

void Interpreter::defineInputs() {
  applyEffects(timeline.getRoot());
  for (const Buffer &buffer : machine.aliases.getBuffers())
    for (const std::string &name : model.getGlobals(buffer.value))
      machine.getGlobal(name, buffer.value);
  machine.slots.defineInputs();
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
      machine.escape(Pointer(value), exit.guard);
    machine.slots.leave(exit.guard);
    machine.dropFrom(first, exit.guard);
  }
  return summary;
}

} // namespace symbolic

static Operation *findIrreducibleRegion(const Timeline &timeline) {
  if (!timeline.hasBranches())
    return nullptr;
  for (Operation *op : timeline.getOps())
    if (op->getNumSuccessors() != 0 &&
        timeline.isIrreducible(*op->getParentRegion()))
      return op;
  return nullptr;
}

static Ownership conclude(symbolic::Machine &machine, SummaryRef summary) {
  Operation *root = machine.timeline.getRoot();
  // Edges back into such a cycle are dropped, so the paths left are real ones.
  bool isIrreducible = findIrreducibleRegion(machine.timeline);
  bool isComplete = !isIrreducible && !machine.conditions.isExhausted();
  auto isMerePointer = [](const Buffer &buffer) {
    return isPointerType(buffer.value.getType()) &&
           buffer.storage != Storage::Heap && !buffer.reach.free;
  };
  if (!isComplete && !llvm::all_of(machine.aliases.getBuffers(), isMerePointer))
    machine.log.addGap(
        root, isIrreducible
                  ? "it has a cycle of blocks with more than one way in"
                  : "its conditions are too many to follow to the end");
  Ownership result = machine.log.finish(isComplete);
  result.summary = isComplete || !isa<FunctionOpInterface>(root)
                       ? std::move(summary)
                       : getUnknownSummary();
  if (isComplete)
    symbolic::findLatentFaults(machine, result);
  for (const auto &checker : machine.checkers)
    checker->onFinish(result);
  result.readReals = std::move(machine.values.readReals);
  return result;
}

Ownership analyseOwnership(const Timeline &timeline, const EffectModel &model,
                           const AliasGraph &aliases,
                           ArrayRef<CheckerKind> checkers) {
  // One step inside a loop can spend what was kept for the code after it.
  constexpr size_t maxRestarts = 2;
  SmallVector<Operation *> ruinousNests;
  DenseSet<Operation *> readReals;
  while (true) {
    symbolic::Machine machine(timeline, model, aliases, checkers);
    machine.ruinousNests = ruinousNests;
    machine.values.readReals = std::move(readReals);
    SummaryRef summary = symbolic::Interpreter(machine).run();
    if (machine.ruinousNests.size() == ruinousNests.size() ||
        ruinousNests.size() >= maxRestarts)
      return conclude(machine, std::move(summary));
    ruinousNests = machine.ruinousNests;
    readReals = std::move(machine.values.readReals);
  }
}

} // namespace memlint
