#include "analyses/symbolic/Heap.h"

namespace memlint::symbolic {

Heap::Heap(Conditions &conditions) : conditions(conditions) {
  addFlag("exists", Tracking::Ignored);
  addFlag("freed", Tracking::Exact);
  [[maybe_unused]] Field last = addFlag("escaped", Tracking::Growing);
  assert(last == field::escaped);
}

Field Heap::addFlag(llvm::StringRef name, Tracking tracking) {
  assert(objects.empty() && "flags come before objects");
  Field flag = ~Field(flags.size());
  flags.push_back({name, tracking});
  if (tracking >= Tracking::Growing)
    stateFlags.push_back(flag);
  return flag;
}

std::string Heap::getName(Field field) const {
  return field < 0 ? flags[~field].name.str() : "cell " + std::to_string(field);
}

Pointer Heap::create(Integer storage, Integer site, Condition guard) {
  ObjectId id = size();
  objects.push_back({storage, site});
  write(id, field::exists, guard);
  return getPointer(id);
}

Pointer Heap::create(Storage storage, unsigned site, Condition guard) {
  return create(conditions.makeInteger(int64_t(storage)),
                conditions.makeInteger(site), guard);
}

std::optional<ObjectId> Heap::getId(Node node) const {
  if (!conditions.isLeaf(node) || conditions.getLeaf(node).kind != Leaf::Object)
    return std::nullopt;
  return conditions.getLeaf(node).id;
}

Node Heap::readCell(ObjectId id, Field field) const {
  assert(id < size() && "no such object");
  return fields.lookup_or({id, field}, field < 0 ? never : unset);
}

void Heap::write(ObjectId id, Field field, Node value) {
  assert((field >= 0 || conditions.isCondition(value)) &&
         "a flag is a condition");
  Node old = readCell(id, field);
  if (old == value)
    return;
  journal.push_back({{id, field}, old});
  if (fields.insert_or_assign({id, field}, value).second && field >= 0)
    objects[id].cells.push_back(field);
  if (field == field::freed && objects[id].isMemoised)
    dangling.clear();
}

void Heap::raise(ObjectId id, Field field, Condition guard) {
  // What holds wherever the object exists may as well hold everywhere.
  Condition exists = read(id, field::exists);
  Condition raised = conditions.either(guard, read(id, field));
  write(id, field, raised == exists && raised != never ? always : raised);
}

Condition Heap::hasStorage(ObjectId id, Storage storage) {
  return conditions.map(objects[id].storage, [&](Node leaf) {
    return conditions.getInteger(leaf) == int64_t(storage) ? always : never;
  });
}

Condition Heap::cannotBeFreed(ObjectId id) {
  return conditions.either(hasStorage(id, Storage::Stack),
                           conditions.either(hasStorage(id, Storage::Global),
                                             hasStorage(id, Storage::Lent)));
}

bool Heap::hasTooManyTargets(Node value) {
  return conditions.getWeight(value) > maxTargets &&
         conditions.getLeaves(value).size() > maxTargets;
}

llvm::SmallVector<Target, 2> Heap::getTargets(Pointer value, Condition guard) {
  llvm::SmallVector<Target, 2> targets;
  if (guard == never)
    return targets;
  if (conditions.isLeaf(value) || hasTooManyTargets(value)) {
    for (Node leaf : conditions.getLeaves(value))
      if (std::optional<ObjectId> id = getId(leaf))
        targets.push_back({*id, guard});
    return targets;
  }
  for (Case one : conditions.split(value, guard))
    if (std::optional<ObjectId> id = getId(one.leaf))
      targets.push_back({*id, one.guard});
  return targets;
}

Condition Heap::isDangling(Pointer value) {
  if (std::optional<ObjectId> id = getId(value))
    return read(*id, field::freed);
  return conditions.map(
      value,
      [&](Node leaf) {
        std::optional<ObjectId> id = getId(leaf);
        if (!id)
          return never;
        objects[*id].isMemoised = true;
        return read(*id, field::freed);
      },
      dangling);
}

bool Heap::isVague(ObjectId id) const {
  std::optional<int64_t> storage = conditions.getInteger(objects[id].storage);
  return storage != int64_t(Storage::Heap) &&
         storage != int64_t(Storage::Stack);
}

Condition Heap::mayCoincide(ObjectId lhs, ObjectId rhs) {
  if ((!isVague(lhs) && !isVague(rhs)) ||
      (!objects[lhs].global.empty() && !objects[rhs].global.empty()))
    return never;
  auto isLocal = [&](ObjectId id) {
    return conditions.either(hasStorage(id, Storage::Heap),
                             hasStorage(id, Storage::Stack));
  };
  // A local buffer can come back from outside only once it has escaped.
  auto canComeBack = [&](ObjectId local, ObjectId other) {
    return conditions.both(read(local, field::escaped),
                           hasStorage(other, Storage::Foreign));
  };
  Condition possible = conditions.choose(
      isLocal(lhs), canComeBack(lhs, rhs),
      conditions.choose(isLocal(rhs), canComeBack(rhs, lhs), always));
  if (possible == never)
    return never;
  auto [entry, isNew] =
      coincidences.try_emplace({std::min(lhs, rhs), std::max(lhs, rhs)}, never);
  if (isNew)
    entry->second = conditions.addUncertain();
  return conditions.both(entry->second, possible);
}

Condition Heap::haveSameAddress(Pointer lhs, Pointer rhs,
                                llvm::function_ref<bool()> haveSameOffset) {
  auto compare = [&](Node leftLeaf, Node rightLeaf) {
    std::optional<ObjectId> left = getId(leftLeaf), right = getId(rightLeaf);
    if (!left || !right ||
        (left == right && objects[*left].isSliced && !haveSameOffset()))
      return conditions.addUncertain();
    return left == right ? always : mayCoincide(*left, *right);
  };
  return Condition(conditions.mapPairs(lhs, rhs, compare));
}

Pointer Heap::createStandIn(Pointer value, Condition guard) {
  Integer storage =
      gather(value, [&](ObjectId id) { return objects[id].storage; });
  Integer site = gather(value, [&](ObjectId id) { return objects[id].site; });
  Pointer standIn = create(storage, site, guard);
  for (Field flag : stateFlags)
    write(*getId(standIn), flag,
          gather(value, [&](ObjectId id) { return read(id, flag); }));
  return standIn;
}

Pointer Heap::merge(Pointer value, ObjectId first) {
  // The others are known by their identity elsewhere.
  auto isPlain = [&](Node leaf) {
    std::optional<ObjectId> id = getId(leaf);
    return id >= first && hasStorage(*id, Storage::Heap) == always &&
           !objects[*id].isSliced;
  };
  Condition moves =
      conditions.both(conditions.path, conditions.map(value, [&](Node leaf) {
        return isPlain(leaf) ? always : never;
      }));
  if (moves == never || hasTooManyTargets(value))
    return value;

  Pointer merged = createStandIn(conditions.simplify(value, moves), moves);
  objects.back().storage = conditions.makeInteger(int64_t(Storage::Heap));
  for (auto [id, guard] : getTargets(value, moves)) {
    Node &successor = objects[id].successor;
    successor = conditions.choose(guard, merged, successor);
    write(id, field::exists, conditions.butNot(read(id, field::exists), guard));
  }
  hasMerged = true;
  return conditions.simplify(conditions.choose(moves, merged, value),
                             conditions.path);
}

Pointer Heap::detach(Pointer value) {
  Pointer standIn = createStandIn(value, never);
  standIns[value] = standIn;
  return standIn;
}

Node Heap::resolveNode(Node value) {
  if (hasMerged)
    value = conditions.map(value, [&](Node leaf) {
      std::optional<ObjectId> id = getId(leaf);
      if (!id)
        return leaf;
      return conditions.map(objects[*id].successor, [&](Node successor) {
        return successor == unset ? leaf : resolve(successor);
      });
    });
  return standIns.lookup_or(value, value);
}

llvm::SmallVector<std::pair<Place, Node>>
Heap::getChanges(Checkpoint since) const {
  llvm::SmallVector<std::pair<Place, Node>> changes;
  llvm::SmallDenseSet<Place> seen;
  for (auto [place, old] : llvm::drop_begin(journal, since.journalSize))
    if (place.first < since.objectCount && seen.insert(place).second &&
        readCell(place.first, place.second) != old)
      changes.emplace_back(place, old);
  return changes;
}

void Heap::rollBack(Checkpoint to) {
  assert(to.journalSize <= journal.size() && "already rolled back further");
  for (; journal.size() > to.journalSize; journal.pop_back())
    fields[journal.back().first] = journal.back().second;
  dangling.clear();
}

} // namespace memlint::symbolic
