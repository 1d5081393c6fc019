// Takes several values apart at once, into the combinations that they can have.
// Local objects are numbered by first appearance, so that the states of
// different iterations, or of different returns, can turn out equal.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_SHAPES_H
#define MEMLINT_ANALYSES_SYMBOLIC_SHAPES_H

#include "analyses/symbolic/Heap.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace memlint::symbolic {

struct Shape {
  struct Local {
    Storage storage;
    /// A bit for each state flag that is raised.
    uint32_t flags = 0;

    /// The first flag is the highest bit.
    static uint32_t getBit(Field flag) { return 1U << (32 + flag); }
    bool has(Field flag) const { return flags & getBit(flag); }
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
  std::map<Shape, Condition> guards;
  /// When each local object is among the values.
  llvm::MapVector<ObjectId, Condition> held;
  /// For each local number, the objects that have had it.
  std::vector<llvm::SmallVector<ObjectId>> members;
};

/// Objects from `firstLocal` on are local. Nothing if there are too many
/// shapes.
std::optional<Shapes> findShapes(Conditions &conditions, Heap &heap,
                                 llvm::ArrayRef<Node> values, Condition guard,
                                 ObjectId firstLocal);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_SHAPES_H
