#include "analyses/symbolic/Fixpoint.h"

namespace memlint::symbolic {

static constexpr unsigned maxStates = 512;

Fixpoint::Fixpoint(Machine &machine, Edge entry, Heap::Checkpoint loopStart)
    : machine(machine), conditions(machine.conditions), heap(machine.heap),
      entry(std::move(entry)), firstLocal(loopStart.objectCount),
      start(heap.getCheckpoint()), lastInput(conditions.getNewestVariable()) {
  watchChanges(loopStart);
  restart();
}

/// Returns whether a field has changed that the states do not cover yet.
bool Fixpoint::watchChanges(Heap::Checkpoint since) {
  bool isNew = false;
  for (auto [place, old] : heap.getChanges({since.journalSize, firstLocal})) {
    if (heap.getTracking(place.second) == Tracking::Growing)
      isNew |= growing.insert(place);
    else if (heap.getTracking(place.second) == Tracking::Exact)
      isNew |= watched.insert(place);
  }
  return isNew;
}

std::optional<Shapes> Fixpoint::findStates(const Edge &edge) {
  llvm::SmallVector<Node> values = edge.values;
  for (auto [id, field] : watched)
    values.push_back(heap.readCell(id, field));
  return findShapes(conditions, heap, values, edge.guard, firstLocal);
}

void Fixpoint::addMembers(const Shapes &shapes) {
  models.resize(std::max(models.size(), shapes.members.size()));
  for (auto [model, members] : llvm::zip(models, shapes.members)) {
    for (ObjectId id : members) {
      for (Node site : conditions.getLeaves(heap[id].site))
        model.sites.insert(Integer(site));
      model.isSliced |= heap[id].isSliced;
      model.scope = model.scope ? model.scope : heap[id].scope;
    }
  }
}

void Fixpoint::restart() {
  std::optional<Shapes> shapes = findStates(entry);
  viable = shapes && shapes->guards.size() <= maxStates;
  if (!viable)
    return;
  addMembers(*shapes);
  states = std::move(shapes->guards);
  heldAtEntry = std::move(shapes->held);
}

/// `guards` say which state is the case, given that the loop gets this far.
Node Fixpoint::createLocal(unsigned number, llvm::ArrayRef<Condition> guards) {
  Condition exists = never;
  Integer storage(unset);
  llvm::ArrayRef<Field> flags = heap.getStateFlags();
  llvm::SmallVector<Condition> raised(flags.size(), never);
  for (auto [state, guard] :
       llvm::zip(llvm::make_first_range(states), guards)) {
    if (number >= state.locals.size())
      continue;
    const Shape::Local &local = state.locals[number];
    Integer kind = conditions.makeInteger(int64_t(local.storage));
    storage = storage == unset ? kind : conditions.choose(guard, kind, storage);
    exists = conditions.either(guard, exists);
    for (auto [flag, when] : llvm::zip(flags, raised))
      if (local.has(flag))
        when = conditions.either(guard, when);
  }
  if (storage == unset)
    return unset;

  const Model &model = models[number];
  Integer site = model.sites.front();
  for (Integer other : llvm::drop_begin(model.sites))
    site = conditions.choose(conditions.addUncertain(), other, site);
  Pointer leaf =
      heap.create(storage, site, conditions.both(exists, entry.guard));
  ObjectId id = *heap.getId(leaf);
  for (auto [flag, when] : llvm::zip(flags, raised))
    heap.write(id, flag, when);
  heap[id].scope = model.scope;
  heap[id].isSliced = model.isSliced;
  return leaf;
}

llvm::SmallVector<Node> Fixpoint::install() {
  for (auto [id, guard] : heldAtEntry)
    heap.write(id, field::exists,
               conditions.butNot(heap.read(id, field::exists), guard));
  for (auto [id, flag] : growing)
    heap.raise(id, flag, entry.guard);

  llvm::SmallVector<Condition> guards =
      conditions.pickOne(llvm::to_vector(llvm::make_second_range(states)));
  for (Condition &guard : guards)
    guard = conditions.simplify(guard, entry.guard);
  firstOfPass = heap.size();
  llvm::SmallVector<Node> locals;
  for (unsigned number = 0; number != models.size(); ++number)
    locals.push_back(createLocal(number, guards));

  llvm::SmallVector<Node> values(entry.values.size() + watched.size(), unset);
  bool isFirst = true;
  for (auto [state, guard] :
       llvm::zip(llvm::make_first_range(states), guards)) {
    for (auto [value, slot] : llvm::zip(values, state.slots))
      value = conditions.choose(isFirst ? always : guard,
                                slot.local < 0 ? slot.leaf : locals[slot.local],
                                value);
    isFirst = false;
  }
  for (auto [place, value] :
       llvm::zip(watched, llvm::drop_begin(values, entry.values.size())))
    heap.write(place.first, place.second,
               conditions.choose(entry.guard, value,
                                 heap.readCell(place.first, place.second)));
  values.truncate(entry.values.size());
  return values;
}

bool Fixpoint::extend(const Edge &again) {
  if (watchChanges(start)) {
    rollBack();
    restart();
    return true;
  }
  Edge feasible = again;
  feasible.guard = conditions.both(again.guard, conditions.assumptions.recent);
  feasible.values.resize(entry.values.size(), unset);
  std::optional<Shapes> shapes = findStates(feasible);
  viable = shapes.has_value();
  bool isNew = !viable;
  if (shapes) {
    for (const auto &[shape, guard] : shapes->guards) {
      Condition &known = states[shape];
      Condition inputs = conditions.exists(
          guard, [&](Variable variable) { return variable > lastInput; });
      isNew |= conditions.butNot(inputs, known) != never;
      known = conditions.either(inputs, known);
    }
    auto countSites = [&] {
      size_t count = 0;
      for (const Model &model : models)
        count += model.sites.size();
      return count;
    };
    size_t siteCount = countSites();
    addMembers(*shapes);
    isNew |= countSites() != siteCount;
    heldAtEnd = std::move(shapes->held);
    viable = states.size() <= maxStates;
  }
  if (isNew)
    rollBack();
  return isNew;
}

void Fixpoint::checkDropped(const Edge &again) {
  for (ObjectId id = firstOfPass; id != heap.size(); ++id) {
    Condition held = heldAtEnd.lookup(id);
    // What is carried on is the next iteration's to free.
    Condition wasFreed = heap.read(id, field::freed);
    heap.write(id, field::freed, conditions.either(held, wasFreed));
    machine.drop(id, again.guard);
    heap.write(id, field::freed, wasFreed);
  }
}

} // namespace memlint::symbolic
