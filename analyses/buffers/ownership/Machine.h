// The abstract machine that a unit runs on: its state, and the few things that
// can happen to a buffer. Each acts on the current path only.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_MACHINE_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_MACHINE_H

#include "analyses/buffers/ownership/Reporter.h"
#include "analyses/buffers/ownership/Tasks.h"
#include "analyses/buffers/ownership/Values.h"

namespace memlint::ownership {

/// Control that arrives somewhere with values.
struct Edge {
  Node guard = never;
  llvm::SmallVector<Node> values;
  /// Null if it leaves a region.
  mlir::Block *target = nullptr;
};

/// How closely the loops of one nest are followed.
enum class Care : uint8_t { Full, FixpointOnly, Blind };

class Machine {
public:
  Machine(const Timeline &timeline, const EffectModel &model,
          const AliasGraph &aliases);

  const Timeline &timeline;
  const EffectModel &model;
  const AliasGraph &aliases;
  Conditions conditions;
  Heap heap;
  Values values;
  Reporter reporter;
  Tasks tasks;

  /// The one object of each global, by `getGlobalName`.
  llvm::StringMap<Node> globals;
  /// The op whose end releases new stack buffers.
  mlir::Operation *scope = nullptr;
  /// The first object of the current pass over a loop or a region.
  ObjectId firstOfPass = 0;
  /// How many loops around the op at hand are followed iteration by iteration,
  /// and whether one of them is searching for its fixpoint.
  unsigned loopDepth = 0;
  uint64_t stepsOnLateIterations = 0;
  bool isInFixpoint = false;
  /// Loops for which one pass has proved too little.
  llvm::DenseSet<mlir::Operation *> busyLoops;
  /// The outermost loop around the op at hand, and how it is being followed.
  mlir::Operation *nest = nullptr;
  Care care = Care::Full;
  /// The nest is given up when fewer steps than this are left.
  uint64_t stepsAfterNest = 0;
  /// Nests that have spent the whole budget of an earlier run.
  llvm::SmallVector<mlir::Operation *> ruinousNests;

  bool isOutOfSteps() const {
    return conditions.getStepsLeft() <= stepsAfterNest;
  }
  /// What a nest of this many ops may spend, and leave enough for the rest.
  uint64_t getAllowance(unsigned opCount) const;

  /// Returns the leaf of a new object for the buffer that `value` defines.
  Node define(mlir::Value value, Storage storage, Node guard);
  /// Replaces the `unset` parts of `node` with an uncertain value.
  Node fillIn(mlir::Type type, Node node);
  /// Binds a value that may be one of several.
  void bindChoice(mlir::Value value, Node node);
  /// Joins edges whose guards exclude each other.
  Edge join(llvm::ArrayRef<Edge> edges);

  void use(mlir::Operation *op, mlir::Value value, Node when = always);
  /// `name` is how `op` refers to the objects in `value`.
  void free(mlir::Operation *op, mlir::Value name, Node value,
            Node when = always);
  /// Notes that some alias of the value has another aligned pointer.
  void markSliced(Node value);
  void escape(Node value, Node guard);
  /// Gives up on the value's objects: they are never reported again as leaks,
  /// and never rewritten.
  void lose(Node value, Node guard);

  /// Forgets what a region that may have run any number of times did to older
  /// objects.
  void forgetChanges(Heap::Checkpoint since, Node guard);
  /// Checks the objects from `first` on. Returns whether all were decided.
  bool checkLeaks(ObjectId first, Node ends);

private:
  void reportRaces(mlir::Operation *free, Target target);
  Node deferFree(mlir::Operation *op, Node value, Node guard);
  void settle(Node leaf);

  /// A free of too many objects to work out for each. It is worked out for the
  /// first few that turn out to matter, and the rest are lost.
  struct DeferredFree {
    mlir::Operation *op;
    Node value, guard;
  };
  llvm::DenseMap<ObjectId, DeferredFree> deferredFrees;
  unsigned settledCount = 0;

  /// Set when frees keep touching the same many objects.
  unsigned mergesWanted = 0;
};

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_MACHINE_H
