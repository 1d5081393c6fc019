#include "analyses/symbolic/Tasks.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace memlint::symbolic {

Tasks::Undo Tasks::finish(ArrayRef<unsigned> awaited) {
  Undo undo;
  for (SmallVector<unsigned> pending(awaited); !pending.empty();) {
    unsigned id = pending.pop_back_val();
    Condition done = conditions.either(conditions.path, tasks[id].isDone);
    conditions.spend(1);
    if (done == tasks[id].isDone)
      continue;
    undo.emplace_back(id, std::exchange(tasks[id].isDone, done));
    llvm::append_range(pending, tasks[id].dependencies);
  }
  return undo;
}

void Tasks::run(Operation *execute, bool mayFree,
                function_ref<void()> runBody) {
  Task task;
  for (Value operand : execute->getOperands())
    llvm::append_range(task.dependencies, handles.lookup(operand));
  Undo undo = mayFree ? finish(task.dependencies) : Undo();
  unsigned id = tasks.size();
  tasks.push_back(std::move(task));
  {
    llvm::SaveAndRestore<std::optional<unsigned>> inTask(current, id);
    runBody();
  }
  tasks[id].isDone = never;
  for (auto [dependency, wasDone] : undo)
    tasks[dependency].isDone = wasDone;
  for (Value result : execute->getResults())
    handles[result] = {id};
}

void Tasks::addUse(Operation *op, Value value, Target target) {
  // The first use in a task speaks for the rest.
  SmallVector<PendingUse> &known = uses[target.id];
  if (known.empty() || known.back().task != *current ||
      conditions.butNot(target.guard, known.back().guard) != never)
    known.push_back({op, value, target.guard, *current});
}

void Tasks::observe(Operation *op) {
  if (handles.empty() || hasRole(op, Role::Task))
    return;
  if (hasRole(op, Role::AddToGroup) &&
      getDefiningOp(op->getOperand(1), Role::MakeToken)) {
    SmallVector<unsigned, 1> added = handles.lookup(op->getOperand(0));
    return llvm::append_range(handles[op->getOperand(1)], added);
  }
  for (Value operand : op->getOperands())
    if (auto found = handles.find(operand); found != handles.end())
      finish(found->second);
}

SmallVector<PendingUse> Tasks::getPendingUses(ObjectId id) {
  SmallVector<PendingUse> pending;
  for (PendingUse use : uses.lookup(id)) {
    use.guard = conditions.butNot(use.guard, tasks[use.task].isDone);
    if (use.guard != never)
      pending.push_back(use);
  }
  return pending;
}

} // namespace memlint::symbolic
