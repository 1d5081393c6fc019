#include "analyses/buffers/ownership/Machine.h"

using namespace mlir;

namespace memlint::ownership {

static constexpr uint64_t baseSteps = 8'000'000, stepsPerOp = 400;
/// A value is worth merging when it may be this many objects, and one of them
/// has been through half as many frees.
static constexpr unsigned crowd = 8;
static constexpr unsigned maxSettledFrees = 32;

Machine::Machine(const Timeline &timeline, const EffectModel &model,
                 const AliasGraph &aliases)
    : timeline(timeline), model(model), aliases(aliases),
      conditions(baseSteps + stepsPerOp * timeline.getOps().size()),
      heap(conditions), values(conditions, heap, timeline, model, aliases),
      reporter(conditions, heap, aliases), tasks(conditions) {}

uint64_t Machine::getAllowance(unsigned opCount) const {
  uint64_t reserve = baseSteps / 8 + stepsPerOp / 2 * timeline.getOps().size();
  uint64_t left = conditions.getStepsLeft();
  return std::max((left - std::min(left, reserve)) / 2,
                  stepsPerOp / 2 * opCount);
}

Node Machine::define(Value value, Storage storage, Node guard) {
  const Buffer *buffer = value ? aliases.findBuffer(value) : nullptr;
  Node leaf = heap.create(
      storage, buffer ? buffer->id : aliases.getBuffers().size(), guard);
  if (storage == Storage::Stack)
    heap[*heap.getId(leaf)].scope = scope;
  return leaf;
}

Node Machine::fillIn(Type type, Node node) {
  return conditions.map(node, [&](Node leaf) {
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
    node = heap.merge(heap.resolve(node), firstOfPass);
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
    Node isTaken = conditions.simplify(edge.guard, joined.guard);
    for (auto [value, other] : llvm::zip(joined.values, edge.values))
      value = conditions.choose(isTaken, other, value);
  }
  return joined;
}

void Machine::use(Operation *op, Value name, Node when) {
  Node value = values.get(name);
  settle(value);
  Node guard = conditions.both(when, conditions.path);
  if (conditions.both(heap.isDangling(value), guard) != never) {
    // One free gets one report on each path, at the first use after it.
    Node bad = conditions.both(when, heap.gather(value, [&](ObjectId id) {
      return conditions.butNot(heap.read(id, field::freed),
                               heap.read(id, field::blamed));
    }));
    if (reporter.reportError({FaultKind::UseAfterFree, op, name}, value, bad))
      for (Target target : heap.getTargets(value, conditions.both(guard, bad)))
        heap.raise(target.id, field::blamed, target.guard);
  }

  if (conditions.getWeight(value) > Heap::maxTargets)
    return;
  auto isNoted = [&](Node leaf) {
    std::optional<ObjectId> id = heap.getId(leaf);
    return id && (tasks.isInTask() ||
                  (heap[*id].used != always &&
                   heap.hasStorage(*id, Storage::Argument) == always));
  };
  if (llvm::none_of(conditions.getLeaves(value), isNoted))
    return;
  for (Target target : heap.getTargets(value, guard)) {
    if (tasks.isInTask())
      tasks.addUse(op, name, target);
    if (heap.hasStorage(target.id, Storage::Argument) != always)
      continue;
    // Callers are told only which of their flags a use depends on.
    Node used = conditions.exists(target.guard, [&](Variable variable) {
      const Subject &subject = conditions.getOwner(variable);
      return !subject.argument || subject.max != 1;
    });
    heap[target.id].used = conditions.either(used, heap[target.id].used);
  }
}

void Machine::reportRaces(Operation *free, Target target) {
  for (const PendingUse &use : tasks.getPendingUses(target.id))
    reporter.reportError({.kind = FaultKind::UseAfterFree,
                          .op = use.op,
                          .value = use.value,
                          .freedBy = free,
                          .isRace = true},
                         conditions.makeLeaf({Leaf::Object, target.id}),
                         conditions.both(use.guard, target.guard));
}

/// Returns the object that stands for the value from now on.
Node Machine::deferFree(Operation *op, Node value, Node guard) {
  reporter.addGap(op, "it may free too many different buffers to follow each");
  for (Target target : heap.getTargets(value, guard)) {
    reporter.markUndecided(target.id);
    heap[target.id].isReleased = true;
    // A pass over a loop may be rolled back, and this record would not be.
    if (timeline.getLoop(op->getBlock()) ||
        !deferredFrees.try_emplace(target.id, DeferredFree{op, value, guard})
             .second)
      heap.raise(target.id, field::escaped, guard);
  }
  return heap.detach(value);
}

void Machine::settle(Node leaf) {
  std::optional<ObjectId> id = heap.getId(leaf);
  auto found = id ? deferredFrees.find(*id) : deferredFrees.end();
  if (found == deferredFrees.end())
    return;
  DeferredFree free = found->second;
  if (++settledCount > maxSettledFrees || firstOfPass != 0)
    return heap.raise(*id, field::escaped, free.guard);
  deferredFrees.erase(found);
  Node where =
      conditions.both(conditions.map(free.value,
                                     [&](Node other) {
                                       return other == leaf ? always : never;
                                     }),
                      free.guard);
  heap.raise(*id, field::freed, where);
  heap[*id].frees.emplace_back(free.op, where);
}

void Machine::free(Operation *op, Value name, Node value, Node when) {
  Node guard = conditions.both(when, conditions.path);
  if (guard == never)
    return;
  settle(value);
  auto isImmortal = [&](ObjectId id) {
    return conditions.either(
        heap.hasStorage(id, Storage::Stack),
        conditions.either(heap.hasStorage(id, Storage::Global),
                          heap.hasStorage(id, Storage::Lent)));
  };
  reporter.reportError({FaultKind::DoubleFree, op, name}, value,
                       conditions.both(when, heap.isDangling(value)));
  reporter.reportError({FaultKind::InvalidFree, op, name}, value,
                       conditions.both(when, heap.gather(value, isImmortal)));
  if (heap.hasTooManyTargets(value))
    value = deferFree(op, value, guard);

  SmallVector<Target, 2> targets = heap.getTargets(value, guard);
  if (targets.empty())
    reporter.markUseful(op);
  for (auto [id, where] : targets) {
    where = conditions.butNot(where, isImmortal(id));
    if (conditions.butNot(where, heap.read(id, field::freed)) == never)
      continue;
    reporter.markUseful(op);
    reportRaces(op, {id, where});
    heap.raise(id, field::freed, where);
    heap[id].isReleased = true;
    heap[id].frees.emplace_back(op, where);
    if (targets.size() >= crowd && heap[id].frees.size() >= crowd / 2)
      mergesWanted = crowd / 2;
  }
}

void Machine::markSliced(Node value) {
  for (Node leaf : conditions.getLeaves(value))
    if (std::optional<ObjectId> id = heap.getId(leaf))
      heap[*id].isSliced = true;
}

void Machine::escape(Node value, Node guard) {
  for (Target target : heap.getTargets(heap.resolve(value), guard)) {
    heap.raise(target.id, field::escaped, target.guard);
    heap[target.id].isReleased = true;
  }
}

void Machine::lose(Node value, Node guard) {
  escape(value, guard);
  for (Target target : heap.getTargets(heap.resolve(value), guard))
    reporter.markUndecided(target.id);
}

void Machine::forgetChanges(Heap::Checkpoint since, Node guard) {
  for (auto [place, old] : heap.getChanges(since)) {
    auto [id, field] = place;
    if (field == field::escaped) {
      heap.write(id, field, conditions.either(guard, old));
    } else if (field == field::freed) {
      heap.write(id, field, old);
      lose(conditions.makeLeaf({Leaf::Object, id}), guard);
    } else if (field >= 0) {
      lose(old, guard);
      lose(heap.read(id, field), guard);
      heap.write(id, field, conditions.choose(guard, unset, old));
    }
  }
}

bool Machine::checkLeaks(ObjectId first, Node ends) {
  bool areDecided = true;
  for (ObjectId id = first; id != heap.size(); ++id) {
    if (deferredFrees.contains(id))
      settle(conditions.makeLeaf({Leaf::Object, id}));
    areDecided &= reporter.checkLeak(id, ends);
  }
  return areDecided;
}

} // namespace memlint::ownership
