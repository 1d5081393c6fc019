// Takes several values apart at once, into the combinations that they can have.
// Local objects are numbered by first appearance, so that the states of
// different iterations, or of different returns, can turn out equal.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_SHAPES_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_SHAPES_H

#include "analyses/buffers/ownership/Heap.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace memlint::ownership {

struct Shape {
  struct Local {
    Storage storage;
    bool isFreed, isEscaped;
    auto operator<=>(const Local &) const = default;
  };
  struct Slot {
    /// An older object, 0, 1, or `unset` for any other scalar.
    Node leaf = unset;
    /// If not negative, the slot holds this local instead.
    int local = -1;
    auto operator<=>(const Slot &) const = default;
  };

  std::vector<Slot> slots;
  std::vector<Local> locals;
  auto operator<=>(const Shape &) const = default;
};

struct Shapes {
  /// When the values have each shape.
  std::map<Shape, Node> guards;
  /// When each local object is among the values.
  llvm::MapVector<ObjectId, Node> held;
  /// For each local number, the objects that have had it.
  std::vector<llvm::SmallVector<ObjectId>> members;
};

/// Objects from `firstLocal` on are local. Nothing if there are too many
/// shapes.
std::optional<Shapes> findShapes(Conditions &conditions, Heap &heap,
                                 llvm::ArrayRef<Node> values, Node guard,
                                 ObjectId firstLocal);

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_SHAPES_H
