#include "analyses/symbolic/Shapes.h"

namespace memlint::symbolic {

/// Different objects often give one shape, so this is well above the number of
/// shapes that any caller takes.
static constexpr unsigned maxCombinations = 4096;

namespace {
class ShapeFinder {
public:
  ShapeFinder(Conditions &conditions, Heap &heap, llvm::ArrayRef<Node> slots,
              ObjectId firstLocal)
      : conditions(conditions), heap(heap), firstLocal(firstLocal) {
    for (Node slot : slots)
      values.push_back(conditions.map(heap.resolve(slot), [&](Node leaf) {
        return isTruthValue(leaf) || heap.getId(leaf) ? leaf : unset;
      }));
  }

  void fillNextSlot(Condition guard);

  Shapes found;
  unsigned combinations = 0;

private:
  void fillWith(Shape::Slot slot, Condition guard);
  void addLocal(ObjectId id, Condition guard);
  void splitFlags(ObjectId id, llvm::ArrayRef<Field> flags, Shape::Local local,
                  Condition guard);

  Conditions &conditions;
  Heap &heap;
  ObjectId firstLocal;
  llvm::SmallVector<Node> values;
  Shape shape;
  llvm::SmallVector<ObjectId> locals;
};
} // namespace

void ShapeFinder::fillWith(Shape::Slot slot, Condition guard) {
  shape.slots.push_back(slot);
  fillNextSlot(guard);
  shape.slots.pop_back();
}

void ShapeFinder::splitFlags(ObjectId id, llvm::ArrayRef<Field> flags,
                             Shape::Local local, Condition guard) {
  if (flags.empty()) {
    shape.locals.push_back(local);
    fillWith({.local = int(locals.size() - 1)}, guard);
    return shape.locals.pop_back();
  }
  for (Case one : conditions.split(heap.read(id, flags[0]), guard)) {
    uint32_t bit = one.leaf == always ? Shape::Local::getBit(flags[0]) : 0;
    splitFlags(id, flags.drop_front(), {local.storage, local.flags | bit},
               one.guard);
  }
}

void ShapeFinder::addLocal(ObjectId id, Condition guard) {
  Condition &held = found.held[id];
  held = conditions.either(guard, held);
  size_t number = locals.size();
  if (found.members.size() == locals.size())
    found.members.emplace_back();
  if (!llvm::is_contained(found.members[number], id))
    found.members[number].push_back(id);

  locals.push_back(id);
  for (Case storage : conditions.split(heap[id].storage, guard))
    splitFlags(id, heap.getStateFlags(),
               {Storage(conditions.getInteger(storage.leaf).value_or(0))},
               storage.guard);
  locals.pop_back();
}

void ShapeFinder::fillNextSlot(Condition guard) {
  if (combinations > maxCombinations || guard == never)
    return;
  if (shape.slots.size() == values.size()) {
    ++combinations;
    Condition &known = found.guards[shape];
    known = conditions.either(guard, known);
    return;
  }
  for (Case one : conditions.split(values[shape.slots.size()], guard)) {
    std::optional<ObjectId> id = heap.getId(one.leaf);
    if (id < firstLocal || !id)
      fillWith({one.leaf}, one.guard);
    else if (auto *seen = llvm::find(locals, *id); seen != locals.end())
      fillWith({.local = int(seen - locals.begin())}, one.guard);
    else
      addLocal(*id, one.guard);
  }
}

std::optional<Shapes> findShapes(Conditions &conditions, Heap &heap,
                                 llvm::ArrayRef<Node> values, Condition guard,
                                 ObjectId firstLocal) {
  if (llvm::any_of(values,
                   [&](Node value) { return heap.hasTooManyTargets(value); }))
    return std::nullopt;
  ShapeFinder finder(conditions, heap, values, firstLocal);
  finder.fillNextSlot(guard);
  if (finder.combinations > maxCombinations)
    return std::nullopt;
  return std::move(finder.found);
}

} // namespace memlint::symbolic
