// The states in which a loop's later iterations may start.
//
// A state is a shape of the carried values and of the older fields that the
// loop changes. Each is kept with the inputs for which it can arise, so that a
// flag and the buffer that it owns stay related.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_FIXPOINT_H
#define MEMLINT_ANALYSES_SYMBOLIC_FIXPOINT_H

#include "analyses/symbolic/Machine.h"
#include "analyses/symbolic/Shapes.h"
#include "llvm/ADT/SetVector.h"

namespace memlint::symbolic {

class Fixpoint {
public:
  /// The heap is as `entry` finds it. `loopStart` is from before the loop.
  Fixpoint(Machine &machine, Edge entry, Heap::Checkpoint loopStart);

  /// Whether the states are still few enough to follow.
  bool isViable() const { return viable; }

  /// Puts the heap in any one of the states, and returns the carried values.
  llvm::SmallVector<Node> install();

  /// Adds the states that a pass ended in, and returns whether any was new. If
  /// so it rolls the heap back for another pass.
  bool extend(const Edge &again);

  /// After the last pass: checks the objects that an iteration leaves behind.
  void checkDropped(const Edge &again);

  void rollBack() { machine.heap.rollBack(start); }

private:
  bool watchChanges(Heap::Checkpoint since);
  void restart();
  std::optional<Shapes> findStates(const Edge &edge);
  void addMembers(const Shapes &shapes);
  Node createLocal(unsigned number, llvm::ArrayRef<Condition> guards);

  Machine &machine;
  Conditions &conditions;
  Heap &heap;
  Edge entry;
  ObjectId firstLocal;
  Heap::Checkpoint start;
  Variable lastInput;
  /// The older fields that the loop changes, by their `Tracking`.
  llvm::SetVector<Place> watched, growing;
  std::map<Shape, Condition> states;
  /// The local objects that `entry` and the latest pass carry.
  llvm::MapVector<ObjectId, Condition> heldAtEntry, heldAtEnd;
  /// For each local number: a like object, and the sites that it may have.
  struct Model {
    mlir::Operation *scope = nullptr;
    bool isSliced = false;
    llvm::SmallSetVector<Integer, 4> sites;
  };
  std::vector<Model> models;
  ObjectId firstOfPass = 0;
  bool viable = true;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_FIXPOINT_H
