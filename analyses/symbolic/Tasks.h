// The uses in an `async.execute` that may still happen after it.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_TASKS_H
#define MEMLINT_ANALYSES_SYMBOLIC_TASKS_H

#include "analyses/symbolic/Heap.h"

namespace memlint::symbolic {

struct PendingUse {
  mlir::Operation *op;
  mlir::Value value;
  Condition guard;
  unsigned task;
};

class Tasks {
public:
  explicit Tasks(Conditions &conditions) : conditions(conditions) {}

  /// Runs the body of an `async.execute`, whose uses then become pending.
  void run(mlir::Operation *execute, bool mayFree,
           llvm::function_ref<void()> runBody);
  bool isInTask() const { return current.has_value(); }
  void addUse(mlir::Operation *op, mlir::Value value, Target target);

  /// An op that takes a token may wait for it, unless it only passes it on to
  /// a group or to another task.
  void observe(mlir::Operation *op);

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
  using Undo = llvm::SmallVector<std::pair<unsigned, Condition>>;

  Undo finish(llvm::ArrayRef<unsigned> awaited);

  Conditions &conditions;
  std::vector<Task> tasks;
  /// What waiting for a token, a future or a group waits for.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<unsigned, 1>> handles;
  llvm::DenseMap<ObjectId, llvm::SmallVector<PendingUse>> uses;
  std::optional<unsigned> current;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_TASKS_H
