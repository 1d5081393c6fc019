#include "analyses/symbolic/Deallocs.h"

#include "analyses/symbolic/Containers.h"

using namespace mlir;

namespace memlint::symbolic {

namespace {
/// Objects, each a member under its own condition.
class ObjectSet {
public:
  explicit ObjectSet(Machine &machine)
      : conditions(machine.conditions), heap(machine.heap) {}

  void add(Pointer value, Condition when = always) {
    for (Target target : heap.getTargets(value, when)) {
      auto [entry, isNew] = members.try_emplace(target.id, never);
      entry->second = conditions.either(target.guard, entry->second);
      if (isNew && heap.isVague(target.id))
        vague.push_back(target.id);
    }
  }

  Condition contains(ObjectId id) {
    Condition found = members.lookup(id);
    auto consider = [&](ObjectId other) {
      if (other != id)
        found = conditions.either(
            conditions.both(heap.mayCoincide(id, other), members[other]),
            found);
    };
    if (heap.isVague(id))
      llvm::for_each(members.keys(), consider);
    else
      llvm::for_each(vague, consider);
    return found;
  }

  Condition containsValue(Pointer value) {
    return heap.gather(value, [&](ObjectId id) { return contains(id); });
  }

  llvm::MapVector<ObjectId, Condition> members;

private:
  Conditions &conditions;
  Heap &heap;
  SmallVector<ObjectId> vague;
};
} // namespace

void runBufferizationDealloc(Machine &machine, Operation *op) {
  Conditions &conditions = machine.conditions;
  DeallocList dealloc = getDeallocList(op);
  auto get = [&](Value value) {
    return conditions.simplify(machine.values.getPointer(value),
                               conditions.path);
  };
  auto getFlag = [&](Value value) {
    return conditions.simplify(machine.values.getCondition(value),
                               conditions.path);
  };
  if (llvm::any_of(op->getOperands(), [&](Value operand) {
        return machine.heap.hasTooManyTargets(get(operand));
      })) {
    machine.log.addGap(op,
                       "it may free too many different buffers to follow each");
    machine.log.markUseful(op);
    for (Value memref : dealloc.memrefs)
      machine.lose(get(memref), conditions.path);
    for (Value flag : op->getResults())
      machine.values.bind(flag, conditions.addUncertain());
    return;
  }

  ObjectSet listed(machine), retained(machine);
  for (Value memref : dealloc.retained)
    retained.add(get(memref));
  // Each entry is one free, which can be wrong whichever object it is.
  SmallVector<std::tuple<Value, Pointer, Condition>> frees;
  for (auto [memref, condition] :
       llvm::zip(dealloc.memrefs, dealloc.conditions)) {
    machine.log.decide({op, condition}, getFlag(condition));
    Condition isSpared = machine.heap.gather(get(memref), [&](ObjectId id) {
      return conditions.either(listed.members.lookup(id),
                               retained.contains(id));
    });
    frees.emplace_back(memref, get(memref),
                       conditions.butNot(getFlag(condition), isSpared));
    listed.add(get(memref), getFlag(condition));
  }
  for (auto [memref, flag] : llvm::zip(dealloc.retained, op->getResults())) {
    machine.values.bind(flag, listed.containsValue(get(memref)));
    if (!flag.use_empty())
      machine.log.markUseful(op);
  }
  for (auto [memref, value, guard] : frees)
    machine.free(op, memref, value, guard);
}

/// The container's cells in order, if all of them are known.
template <typename T>
static std::optional<SmallVector<T>> readAll(Machine &machine, Value memref) {
  std::optional<ObjectId> container = findContainer(machine, memref);
  if (!container)
    return std::nullopt;
  auto type = cast<MemRefType>(machine.model.getContainer(memref).getType());
  if (type.getRank() != 1 || !type.hasStaticShape())
    return std::nullopt;
  SmallVector<T> cells;
  for (Field cell = 0; cell != type.getDimSize(0); ++cell) {
    Node held = machine.heap.resolve(machine.conditions.simplify(
        machine.heap.readCell(*container, cell), machine.conditions.path));
    auto isKnown = [&](Node leaf) {
      return type.getElementType().isIndex()
                 ? machine.heap.getId(leaf).has_value()
                 : isTruthValue(leaf);
    };
    if (!llvm::all_of(machine.conditions.getLeaves(held), isKnown) ||
        machine.heap.hasTooManyTargets(held))
      return std::nullopt;
    cells.emplace_back(held);
  }
  return cells;
}

void runDeallocHelper(Machine &machine, Operation *call) {
  Conditions &conditions = machine.conditions;
  auto entries = readAll<Pointer>(machine, call->getOperand(0));
  auto kept = readAll<Pointer>(machine, call->getOperand(1));
  auto flags = readAll<Condition>(machine, call->getOperand(2));
  std::optional<ObjectId> shouldFree =
      findContainer(machine, call->getOperand(3));
  std::optional<ObjectId> isOwned = findContainer(machine, call->getOperand(4));
  if (!entries || !kept || !flags || !shouldFree || !isOwned) {
    for (Value operand : call->getOperands())
      if (std::optional<ObjectId> container = findContainer(machine, operand))
        clearCells(machine, *container);
    return;
  }

  // An earlier entry hides a later one whatever its own condition is.
  ObjectSet hidden(machine), listed(machine);
  for (Pointer value : *kept)
    hidden.add(value);
  for (auto [cell, entry] : llvm::enumerate(llvm::zip(*entries, *flags))) {
    auto [value, flag] = entry;
    machine.heap.writeOnPath(
        *shouldFree, cell,
        flag == never ? never
                      : conditions.butNot(flag, hidden.containsValue(value)));
    hidden.add(value);
    listed.add(value, flag);
  }
  for (auto [cell, value] : llvm::enumerate(*kept))
    machine.heap.writeOnPath(*isOwned, cell, listed.containsValue(value));
}

} // namespace memlint::symbolic
