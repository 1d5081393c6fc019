// The abstract machine that a unit runs on: its state, and the few things that
// can happen to a buffer. Each acts on the current path only.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_MACHINE_H
#define MEMLINT_ANALYSES_SYMBOLIC_MACHINE_H

#include "analyses/symbolic/Checker.h"
#include "analyses/symbolic/FaultLog.h"
#include "analyses/symbolic/Slots.h"
#include "analyses/symbolic/Tasks.h"
#include "analyses/symbolic/Values.h"

#include "llvm/ADT/SetVector.h"

namespace memlint::symbolic {

/// Control that arrives somewhere with values.
struct Edge {
  Condition guard = never;
  llvm::SmallVector<Node> values;
  /// Null if it leaves a region.
  mlir::Block *target = nullptr;
};

/// How closely the loops of one nest are followed.
enum class Care : uint8_t { Full, FixpointOnly, Blind };

class Machine {
public:
  Machine(const Timeline &timeline, const EffectModel &model,
          const AliasGraph &aliases, llvm::ArrayRef<CheckerKind> kinds);

  const Timeline &timeline;
  const EffectModel &model;
  const AliasGraph &aliases;
  Conditions conditions;
  Heap heap;
  Values values;
  FaultLog log;
  Tasks tasks;
  Slots slots;
  std::vector<std::unique_ptr<Checker>> checkers;

  /// By the objects of two arguments: when the second is used after the first
  /// is freed.
  std::map<std::pair<ObjectId, ObjectId>, Condition> hazards;

  /// The one object of each global, by `getGlobalName`.
  llvm::StringMap<Pointer> globals;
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
  /// Nests that have spent all the steps of an earlier run.
  llvm::SmallVector<mlir::Operation *> ruinousNests;

  bool isOutOfSteps() const {
    return conditions.getStepsLeft() <= stepsAfterNest;
  }
  /// What a nest of this many ops may spend, and leave enough for the rest.
  uint64_t getAllowance(unsigned opCount) const;

  /// Returns the leaf of a new object for the buffer that `value` defines.
  Pointer define(mlir::Value value, Storage storage, Condition guard);
  /// Call it for each global before the unit starts to run.
  Pointer getGlobal(llvm::StringRef name, mlir::Value value = {});
  /// Replaces the `unset` parts of `node` with an uncertain value.
  Node fillIn(mlir::Type type, Node node);
  /// Binds a value that may be one of several.
  void bindChoice(mlir::Value value, Node node);
  /// Joins edges whose guards exclude each other.
  Edge join(llvm::ArrayRef<Edge> edges);

  void access(mlir::Operation *op, mlir::Value name, Condition readIf,
              Condition writtenIf);
  /// `name` may be null.
  void access(const AccessEvent &event);
  void handBack(mlir::Operation *exit, mlir::Value name);
  /// `name` is how `op` refers to the objects in `value`.
  void free(mlir::Operation *op, mlir::Value name, Pointer value,
            Condition when = always);
  /// Notes that some alias of the value has another aligned pointer.
  void markSliced(Pointer value);
  void escape(Pointer value, Condition guard);
  /// Gives up on the value's objects: they are never reported again as leaks,
  /// and never rewritten.
  void lose(Pointer value, Condition guard);

  /// Forgets what a region that may have run any number of times did to older
  /// objects.
  void forgetChanges(Heap::Checkpoint since, Condition guard);
  /// No name reaches the object where `ends` holds. Returns whether the
  /// checkers could decide what that means.
  bool drop(ObjectId id, Condition ends);
  /// Likewise for the objects from `first` on.
  bool dropFrom(ObjectId first, Condition ends);

private:
  void noteAccess(const AccessEvent &event);
  void noteHazards(const AccessEvent &event);
  Pointer deferFree(mlir::Operation *op, Pointer value, Condition guard);
  void settle(Pointer leaf);

  /// A free of too many objects to work out for each. It is worked out for the
  /// first few that turn out to matter, and the rest are lost.
  struct DeferredFree {
    mlir::Operation *op;
    Pointer value;
    Condition guard;
  };
  llvm::DenseMap<ObjectId, DeferredFree> deferredFrees;
  unsigned settledCount = 0;
  llvm::SmallSetVector<ObjectId, 2> freedArguments;

  /// Set when frees keep touching the same many objects.
  unsigned mergesWanted = 0;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_MACHINE_H
