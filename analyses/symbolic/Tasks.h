// The uses that may still happen after their op: in an `async.execute`, in a
// task that a callee has started, on a GPU's stream, or in a DMA.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_TASKS_H
#define MEMLINT_ANALYSES_SYMBOLIC_TASKS_H

#include "analyses/symbolic/Heap.h"

namespace memlint::symbolic {

struct PendingUse {
  mlir::Operation *op;
  mlir::Value value;
  Condition guard;
  unsigned task;
  ObjectId object = 0;
};

class Tasks {
public:
  Tasks(Conditions &conditions, const EffectModel &model)
      : conditions(conditions), model(model) {}

  using Undo = llvm::SmallVector<std::pair<unsigned, Condition>, 0>;

  /// Runs the body of an `async.execute`, whose uses then become pending.
  void run(mlir::Operation *execute, bool mayFree,
           llvm::function_ref<void()> runBody);
  bool isInTask() const { return current.has_value(); }
  void addUse(mlir::Operation *op, mlir::Value value, Target target);

  /// An op that takes a token may wait for it, unless it only passes it on to
  /// a group or to another task.
  /// For one that is only queued behind it, `restore` the result after its
  /// effects.
  Undo observe(mlir::Operation *op);
  void restore(const Undo &undo);

  /// Makes the work that the op leaves running a task, with these uses.
  void start(mlir::Operation *op, llvm::ArrayRef<PendingUse> held);

  size_t size() const { return tasks.size(); }
  /// Forgets the uses of the tasks from this one on.
  void abandonFrom(size_t first) {
    for (Task &task : llvm::drop_begin(tasks, first))
      task.isDone = always;
  }

  /// The uses of the object that may not have happened yet, and when.
  llvm::SmallVector<PendingUse> getPendingUses(ObjectId id);

private:
  struct Task {
    Condition isDone = always;
    llvm::SmallVector<unsigned> dependencies;
  };

  Undo finish(llvm::ArrayRef<unsigned> awaited);

  unsigned getStream(mlir::Value token);

  Conditions &conditions;
  const EffectModel &model;
  std::vector<Task> tasks;
  /// What waiting for a token, a future or a group waits for.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<unsigned, 1>> handles;
  llvm::DenseMap<ObjectId, llvm::SmallVector<PendingUse>> uses;
  std::optional<unsigned> current;
  /// Tokens that descend from one another are one stream once they are lowered,
  /// so a wait for any of them is taken to wait for its latest task.
  llvm::DenseMap<mlir::Value, unsigned> streams;
  std::vector<llvm::SmallVector<unsigned, 1>> lastOnStream;
  /// The streams' tasks since the device was last waited for.
  llvm::SmallVector<unsigned> onDevice;
  /// The transfers that each op waits for.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<unsigned, 1>> waits;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_TASKS_H
