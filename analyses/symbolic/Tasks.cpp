#include "analyses/symbolic/Tasks.h"

#include "analyses/model/CallSummary.h"

#include "llvm/Support/SaveAndRestore.h"

#include "mlir/Interfaces/CallInterfaces.h"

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
  restore(undo);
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

void Tasks::restore(const Undo &undo) {
  for (auto [id, wasDone] : llvm::reverse(undo))
    tasks[id].isDone = wasDone;
}

unsigned Tasks::getStream(Value token) {
  auto [entry, isNew] = streams.try_emplace(token, lastOnStream.size());
  if (isNew)
    lastOnStream.emplace_back();
  return entry->second;
}

Tasks::Undo Tasks::observe(Operation *op) {
  if (tasks.empty() || hasRole(op, Role::Task))
    return {};
  if (hasRole(op, Role::AddToGroup) &&
      getDefiningOp(op->getOperand(1), Role::MakeToken)) {
    SmallVector<unsigned, 1> added = handles.lookup(op->getOperand(0));
    llvm::append_range(handles[op->getOperand(1)], added);
    return {};
  }

  SmallVector<unsigned> awaited(waits.lookup(op));
  bool isQueued = isDeviceOp(op) && getCompletionToken(op);
  bool takesToken = false;
  for (Value operand : op->getOperands()) {
    llvm::append_range(awaited, handles.lookup(operand));
    if (auto found = streams.find(operand); found != streams.end()) {
      llvm::append_range(awaited, lastOnStream[found->second]);
      takesToken = true;
    }
  }
  if (isQueued)
    return hasRole(op, Role::DeviceDealloc) ? finish(awaited) : Undo();
  // Any of these may wait for the whole device.
  if (!takesToken && (isCall(op) || !op->isRegistered() ||
                      (isDeviceOp(op) && !hasRole(op, Role::DeviceDealloc)))) {
    llvm::append_range(awaited, onDevice);
    if (conditions.path == always)
      onDevice.clear();
  }
  finish(awaited);
  return {};
}

void Tasks::start(Operation *op, ArrayRef<PendingUse> held) {
  Value token = isDeviceOp(op) ? getCompletionToken(op) : Value();
  Operation *wait = held.empty() || token ? nullptr : findEndOfHold(op);
  const CallSummary *summary = held.empty() ? nullptr : model.getSummary(op);
  // A handle or a registration is no work, and may outlast its buffer unused.
  if (!token && !summary && (!wait || isDeviceOp(op)))
    return;

  unsigned id = tasks.size();
  tasks.push_back({never});
  for (PendingUse use : held) {
    use.task = id;
    uses[use.object].push_back(use);
  }
  if (wait)
    waits[wait].push_back(id);
  if (summary)
    for (Value result : op->getResults())
      if (!isa<BaseMemRefType>(result.getType()) &&
          !result.getType().isIntOrIndexOrFloat())
        handles[result] = {id};
  if (!token)
    return;

  std::optional<unsigned> own;
  for (Value operand : op->getOperands()) {
    if (operand.getType() != token.getType())
      continue;
    unsigned stream = getStream(operand);
    llvm::append_range(tasks[id].dependencies, handles.lookup(operand));
    llvm::append_range(tasks[id].dependencies, lastOnStream[stream]);
    lastOnStream[stream] = {id};
    own = own.value_or(stream);
  }
  if (!own) {
    own = lastOnStream.size();
    lastOnStream.push_back({id});
  }
  streams[token] = *own;
  onDevice.push_back(id);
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
