#include "analyses/symbolic/Machine.h"

using namespace mlir;

namespace memlint::symbolic {

static constexpr uint64_t baseSteps = 8'000'000, stepsPerOp = 400;
/// A value is worth merging when it may be this many objects, and one of them
/// has been through half as many frees.
static constexpr unsigned crowd = 8;
static constexpr unsigned maxSettledFrees = 32, maxFreedArguments = 16;

Machine::Machine(const Timeline &timeline, const EffectModel &model,
                 const AliasGraph &aliases, ArrayRef<CheckerKind> kinds)
    : timeline(timeline), model(model), aliases(aliases),
      conditions(baseSteps + stepsPerOp * timeline.getOps().size()),
      heap(conditions), values(conditions, heap, timeline, model, aliases),
      log(conditions, heap, aliases), tasks(conditions, model), slots(*this) {
  for (const CheckerKind &kind : kinds)
    checkers.push_back(kind.make(*this, kind));
}

Checker::Checker(Machine &machine, const CheckerKind &kind)
    : machine(machine), conditions(machine.conditions), heap(machine.heap),
      kind(kind) {}

uint64_t Machine::getAllowance(unsigned opCount) const {
  uint64_t reserve = baseSteps / 8 + stepsPerOp / 2 * timeline.getOps().size();
  uint64_t left = conditions.getStepsLeft();
  return std::max((left - std::min(left, reserve)) / 2,
                  stepsPerOp / 2 * opCount);
}

Pointer Machine::define(Value value, Storage storage, Condition guard) {
  const Buffer *buffer = value ? aliases.findBuffer(value) : nullptr;
  Pointer leaf = heap.create(
      storage, buffer ? buffer->id : aliases.getBuffers().size(), guard);
  if (buffer && storage != Storage::Foreign)
    heap[*heap.getId(leaf)].sizes = values.getSizes(value);
  if (storage == Storage::Stack)
    heap[*heap.getId(leaf)].scope = scope;
  return leaf;
}

Pointer Machine::getGlobal(StringRef name, Value value) {
  auto [entry, isNew] = globals.try_emplace(name);
  if (isNew) {
    entry->second = define(value, Storage::Global, always);
    heap[*heap.getId(entry->second)].global = entry->first();
  }
  return entry->second;
}

Node Machine::fillIn(Type type, Node node) {
  return conditions.map(node, [&](Node leaf) -> Node {
    if (leaf != unset)
      return leaf;
    if (isBufferType(type))
      return define({}, Storage::Foreign, conditions.path);
    return type.isIntOrIndex() ? values.makeUnknown(type, {.isUncertain = true})
                               : unset;
  });
}

void Machine::bindChoice(Value value, Node node) {
  if (mergesWanted != 0 && isBufferType(value.getType()) &&
      conditions.getWeight(node) >= crowd) {
    --mergesWanted;
    node = heap.merge(heap.resolve(Pointer(node)), firstOfPass);
  }
  values.bind(value, node);
}

Edge Machine::join(ArrayRef<Edge> edges) {
  Edge joined;
  for (const Edge &edge : edges)
    joined.guard = conditions.either(edge.guard, joined.guard);
  bool isFirst = true;
  for (const Edge &edge : llvm::reverse(edges)) {
    if (edge.guard == never)
      continue;
    if (std::exchange(isFirst, false)) {
      joined.values = edge.values;
      joined.target = edge.target;
      continue;
    }
    if (edge.values == joined.values)
      continue;
    Condition isTaken = conditions.simplify(edge.guard, joined.guard);
    for (auto [value, other] : llvm::zip(joined.values, edge.values))
      value = conditions.choose(isTaken, other, value);
  }
  return joined;
}

void Machine::access(Operation *op, Value name, Condition readIf,
                     Condition writtenIf) {
  access({op, name, values.getPointer(name), readIf, writtenIf});
}

void Machine::access(const AccessEvent &event) {
  settle(event.pointer);
  for (const auto &checker : checkers)
    checker->onAccess(event);
  noteAccess(event);
  noteHazards(event);
}

void Machine::noteHazards(const AccessEvent &event) {
  std::optional<ObjectId> used = heap.getId(event.pointer);
  if (freedArguments.empty() || !used ||
      heap.hasStorage(*used, Storage::Argument) != always)
    return;
  for (ObjectId freed : freedArguments) {
    Condition bad =
        conditions.both(conditions.either(event.readIf, event.writtenIf),
                        heap.read(freed, field::freed));
    if (freed == *used ||
        log.weigh(conditions.path, bad).certainty != Judgement::Certain)
      continue;
    Condition &known = hazards[{freed, *used}];
    known = conditions.either(conditions.both(conditions.path, bad), known);
  }
}

void Machine::handBack(Operation *exit, Value name) {
  // The caller may go on to read it.
  AccessEvent event{exit, name, values.getPointer(name), always, never};
  settle(event.pointer);
  for (const auto &checker : checkers)
    checker->onReturn(event);
  noteAccess(event);
}

/// Remembers the access for the task that it is in, and for the summary.
void Machine::noteAccess(const AccessEvent &event) {
  auto [op, name, pointer, readIf, writtenIf] = event;
  if (conditions.getWeight(pointer) > Heap::maxTargets)
    return;
  auto isNoted = [&](Node leaf) {
    std::optional<ObjectId> id = heap.getId(leaf);
    return id && (tasks.isInTask() ||
                  (((readIf != never && heap[*id].readIf != always) ||
                    (writtenIf != never && heap[*id].writtenIf != always)) &&
                   heap.hasStorage(*id, Storage::Argument) == always));
  };
  if (llvm::none_of(conditions.getLeaves(pointer), isNoted))
    return;
  Condition guard =
      conditions.both(conditions.either(readIf, writtenIf), conditions.path);
  for (Target target : heap.getTargets(pointer, guard)) {
    if (tasks.isInTask())
      tasks.addUse(op, name, target);
    if (heap.hasStorage(target.id, Storage::Argument) != always)
      continue;
    // Callers are told only which of their flags an access depends on.
    auto add = [&](Condition when, Condition &known) {
      Condition possible = conditions.exists(
          conditions.both(when, target.guard), [&](Variable variable) {
            const Subject &subject = conditions.getOwner(variable);
            return !subject.argument || subject.max != 1;
          });
      known = conditions.either(possible, known);
    };
    add(readIf, heap[target.id].readIf);
    add(writtenIf, heap[target.id].writtenIf);
  }
}

/// Returns the object that stands for the value from now on.
Pointer Machine::deferFree(Operation *op, Pointer value, Condition guard) {
  log.addGap(op, "it may free too many different buffers to follow each");
  for (Target target : heap.getTargets(value, guard)) {
    log.markUndecided(target.id);
    heap[target.id].isReleased = true;
    // A pass over a loop may be rolled back, and this record would not be.
    if (timeline.getLoop(op->getBlock()) ||
        !deferredFrees.try_emplace(target.id, DeferredFree{op, value, guard})
             .second)
      heap.raise(target.id, field::escaped, guard);
  }
  return heap.detach(value);
}

void Machine::settle(Pointer leaf) {
  std::optional<ObjectId> id = heap.getId(leaf);
  auto found = id ? deferredFrees.find(*id) : deferredFrees.end();
  if (found == deferredFrees.end())
    return;
  DeferredFree free = found->second;
  if (++settledCount > maxSettledFrees || firstOfPass != 0)
    return heap.raise(*id, field::escaped, free.guard);
  deferredFrees.erase(found);
  Condition where =
      conditions.both(conditions.map(free.value,
                                     [&](Node other) {
                                       return other == leaf ? always : never;
                                     }),
                      free.guard);
  heap.raise(*id, field::freed, where);
  heap[*id].frees.emplace_back(free.op, where);
}

void Machine::free(Operation *op, Value name, Pointer value, Condition when) {
  Condition guard = conditions.both(when, conditions.path);
  if (guard == never)
    return;
  // Under its guard, the end of a long chain of choices may be one buffer.
  if (conditions.getWeight(value) >= crowd)
    value = conditions.simplify(value, guard);
  settle(value);
  for (const auto &checker : checkers)
    checker->onFree({op, name, value, when});
  if (heap.hasTooManyTargets(value))
    value = deferFree(op, value, guard);

  SmallVector<Target, 2> targets = heap.getTargets(value, guard);
  if (targets.empty())
    log.markUseful(op);
  for (auto [id, where] : targets) {
    where = conditions.butNot(where, heap.cannotBeFreed(id));
    if (conditions.butNot(where, heap.read(id, field::freed)) == never)
      continue;
    log.markUseful(op);
    for (const auto &checker : checkers)
      checker->onRelease(op, {id, where});
    heap.raise(id, field::freed, where);
    if (heap.hasStorage(id, Storage::Argument) == always &&
        freedArguments.size() < maxFreedArguments)
      freedArguments.insert(id);
    heap[id].isReleased = true;
    heap[id].frees.emplace_back(op, where);
    if (targets.size() >= crowd && heap[id].frees.size() >= crowd / 2)
      mergesWanted = crowd / 2;
  }
}

void Machine::markSliced(Pointer value) {
  for (Node leaf : conditions.getLeaves(value))
    if (std::optional<ObjectId> id = heap.getId(leaf))
      heap[*id].isSliced = true;
}

void Machine::escape(Pointer value, Condition guard) {
  for (Target target : heap.getTargets(heap.resolve(value), guard)) {
    heap.raise(target.id, field::escaped, target.guard);
    heap[target.id].isReleased = true;
  }
}

void Machine::lose(Pointer value, Condition guard) {
  escape(value, guard);
  for (Target target : heap.getTargets(heap.resolve(value), guard))
    log.markUndecided(target.id);
}

void Machine::forgetChanges(Heap::Checkpoint since, Condition guard) {
  for (auto [place, old] : heap.getChanges(since)) {
    auto [id, field] = place;
    if (field >= 0) {
      lose(Pointer(old), guard);
      lose(Pointer(heap.readCell(id, field)), guard);
      heap.write(id, field, conditions.choose(guard, unset, old));
    } else if (heap.getTracking(field) == Tracking::Growing) {
      heap.write(id, field, conditions.either(guard, Condition(old)));
    } else if (heap.getTracking(field) == Tracking::Exact) {
      heap.write(id, field, old);
      lose(heap.getPointer(id), guard);
    }
  }
}

bool Machine::drop(ObjectId id, Condition ends) {
  Condition freed = heap.read(id, field::freed);
  if (freed == always || heap.hasStorage(id, Storage::Heap) == never)
    return true;
  Condition reach = conditions.both(heap.read(id, field::exists), ends);
  Condition isOpen =
      conditions.butNot(heap.hasStorage(id, Storage::Heap), freed);
  Condition survives = conditions.both(reach, isOpen);
  if (survives == never)
    return true;
  const Buffer *buffer = log.getBuffer(heap[id].site);
  bool isNeverReleased =
      buffer && !buffer->canBeReleased() && !conditions.isExhausted();
  if (!isNeverReleased &&
      conditions.both(survives, conditions.assumptions.all) == never)
    return true;

  bool isDecided = true;
  for (const auto &checker : checkers)
    isDecided &= checker->onDrop({id, reach, isOpen, isNeverReleased});
  log.markSurvivor(id, isDecided);
  return isDecided;
}

bool Machine::dropFrom(ObjectId first, Condition ends) {
  bool areDecided = true;
  for (ObjectId id = first; id != heap.size(); ++id) {
    if (deferredFrees.contains(id))
      settle(heap.getPointer(id));
    areDecided &= drop(id, ends);
  }
  return areDecided;
}

} // namespace memlint::symbolic
