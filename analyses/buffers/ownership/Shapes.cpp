#include "analyses/buffers/ownership/Shapes.h"

namespace memlint::ownership {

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
        return leaf <= always || heap.getId(leaf) ? leaf : unset;
      }));
  }

  void fillNextSlot(Node guard);

  Shapes found;
  unsigned combinations = 0;

private:
  void fillWith(Shape::Slot slot, Node guard);
  void addLocal(ObjectId id, Node guard);

  Conditions &conditions;
  Heap &heap;
  ObjectId firstLocal;
  llvm::SmallVector<Node> values;
  Shape shape;
  llvm::SmallVector<ObjectId> locals;
};
} // namespace

void ShapeFinder::fillWith(Shape::Slot slot, Node guard) {
  shape.slots.push_back(slot);
  fillNextSlot(guard);
  shape.slots.pop_back();
}

void ShapeFinder::addLocal(ObjectId id, Node guard) {
  Node &held = found.held[id];
  held = conditions.either(guard, held);
  int number = locals.size();
  if (found.members.size() == locals.size())
    found.members.emplace_back();
  if (!llvm::is_contained(found.members[number], id))
    found.members[number].push_back(id);

  locals.push_back(id);
  for (Case storage : conditions.split(heap[id].storage, guard))
    for (Case freed :
         conditions.split(heap.read(id, field::freed), storage.guard))
      for (Case escaped :
           conditions.split(heap.read(id, field::escaped), freed.guard)) {
        shape.locals.push_back(
            {Storage(conditions.getInteger(storage.leaf).value_or(0)),
             freed.leaf == always, escaped.leaf == always});
        fillWith({.local = number}, escaped.guard);
        shape.locals.pop_back();
      }
  locals.pop_back();
}

void ShapeFinder::fillNextSlot(Node guard) {
  if (combinations > maxCombinations || guard == never)
    return;
  if (shape.slots.size() == values.size()) {
    ++combinations;
    Node &known = found.guards[shape];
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
                                 llvm::ArrayRef<Node> values, Node guard,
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

} // namespace memlint::ownership
