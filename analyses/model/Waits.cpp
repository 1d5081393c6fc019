#include "analyses/model/Waits.h"

#include "analyses/model/CallSummary.h"
#include "analyses/model/Forwarding.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

/// Bounds the search along a long chain of tasks, which each use would repeat.
static constexpr unsigned maxHandles = 256;

namespace {
/// Follows a token through the tasks and groups that depend on it.
class WaitFinder {
public:
  WaitFinder(const Timeline &timeline, const EffectModel &model,
             bool ignoresErrors = false)
      : timeline(timeline), model(model), ignoresErrors(ignoresErrors) {}

  /// `start` is null for an argument of the unit.
  UseEnd find(Value token, Operation *start);

private:
  void follow(Value handle, Operation *from);
  void visit(OpOperand &use, Operation *from);
  void offer(Operation *op, std::optional<unsigned> result = {});
  bool surelyFollows(Operation *later, Operation *from, Value handle) const;

  const Timeline &timeline;
  const EffectModel &model;
  bool ignoresErrors;
  /// Each handle is ready only after the token, once its op has run.
  llvm::SmallSetVector<std::pair<Value, Operation *>, 8> handles;
  UseEnd best;
};
} // namespace

/// With the other results of its op that say as much.
void WaitFinder::follow(Value handle, Operation *from) {
  handles.insert({handle, from});
  Operation *op = handle.getDefiningOp();
  if (hasRole(op, Role::Task))
    for (Value result : op->getResults())
      handles.insert({result, from});
  const CallSummary *summary = op ? model.getSummary(op) : nullptr;
  if (summary && llvm::is_contained(summary->completions,
                                    cast<OpResult>(handle).getResultNumber()))
    for (unsigned index : summary->completions)
      handles.insert({op->getResult(index), from});
}

bool WaitFinder::surelyFollows(Operation *later, Operation *from,
                               Value handle) const {
  Block *goal = later->getBlock(), *start = handle.getParentBlock();
  if (from) {
    for (; from && from->getParentRegion() != goal->getParent();
         from = from->getParentOp())
      if (from == timeline.getRoot() ||
          !endsWithItsRegions(from->getParentOp()))
        return false;
    start = from->getBlock();
  }
  if (start == goal)
    return !from || from->isBeforeInBlock(later);
  if (start->getParent() != goal->getParent())
    return false;

  llvm::SmallSetVector<Block *, 8> seen;
  seen.insert(start);
  for (size_t index = 0; index != seen.size(); ++index) {
    Operation *last = &seen[index]->back();
    if (last->getNumSuccessors() == 0 && !model.isDeadEnd(last))
      return false;
    bool testsError = ignoresErrors && hasRole(last, Role::CondBranch) &&
                      getDefiningOp(last->getOperand(0), Role::IsError);
    for (unsigned edge : llvm::drop_begin(getTakenSuccessors(last), testsError))
      if (Block *next = last->getSuccessor(edge); next != goal) {
        // The handle would then stand for another task.
        if (next == handle.getParentBlock())
          return false;
        seen.insert(next);
      }
  }
  return true;
}

void WaitFinder::offer(Operation *op, std::optional<unsigned> result) {
  if (!best.op || timeline.getSpan(op).begin < timeline.getSpan(best.op).begin)
    best = {op, result};
}

void WaitFinder::visit(OpOperand &use, Operation *from) {
  Operation *user = use.getOwner();
  Value handle = use.get();
  if (!timeline.isReachable(user))
    return;
  Role role = getRole(user);
  if (Operation *task = user->getParentOp(); role == Role::Wait &&
                                             hasRole(task, Role::Task) &&
                                             surelyFollows(task, from, handle))
    return follow(task->getResult(0), task);
  if (!surelyFollows(user, from, handle))
    return;

  const CallSummary *summary = model.getSummary(user);
  if (role == Role::Wait) {
    offer(user);
  } else if (role == Role::WaitOnResume) {
    Operation *suspend = &user->getBlock()->back();
    if (hasRole(suspend, Role::Suspend) &&
        suspend->getSuccessor(1)->getSinglePredecessor())
      offer(&suspend->getSuccessor(1)->front());
  } else if (role == Role::AddToGroup) {
    if (use.getOperandNumber() == 0)
      follow(user->getOperand(1), user);
  } else if (isExit(user, timeline.getRoot())) {
    offer(user, use.getOperandNumber());
  } else if (dependsOn(user, handle)) {
    if (Value token = getCompletionToken(user))
      follow(token, user);
    else
      offer(user);
  } else if (summary &&
             llvm::any_of(
                 llvm::zip(cast<CallOpInterface>(user).getArgOperands(),
                           summary->arguments),
                 [&](auto pair) {
                   return std::get<0>(pair) == handle &&
                          std::get<1>(pair).isAwaited;
                 })) {
    if (!summary->isCoroutine)
      offer(user);
    else if (!summary->completions.empty())
      follow(user->getResult(summary->completions.front()), user);
  }
}

UseEnd WaitFinder::find(Value token, Operation *start) {
  follow(token, start);
  for (size_t next = 0; next != handles.size() && next != maxHandles; ++next) {
    auto [handle, from] = handles[next];
    // A later task cannot lead to an earlier wait.
    if (best.op && from &&
        timeline.getSpan(from).begin > timeline.getSpan(best.op).begin)
      continue;
    for (OpOperand &use : handle.getUses())
      visit(use, from);
  }
  return best;
}

UseEnd findEndOfUse(const Timeline &timeline, const EffectModel &model,
                    Operation *user, Value alias, Region &region) {
  UseEnd end{user};
  auto waitFor = [&](Value token, Operation *starter) {
    UseEnd wait = token ? WaitFinder(timeline, model).find(token, starter)
                        : UseEnd{findEndOfHold(starter)};
    wait.starter = starter;
    return wait;
  };
  for (const Effect &effect : model.getEffects(user)) {
    if (effect.kind != Effect::Hold || effect.value != alias)
      continue;
    UseEnd wait = waitFor(effect.until, user);
    // Of two holds, neither end need follow the other.
    if (end.starter && (end.op != wait.op || end.result != wait.result))
      return {.starter = user};
    end = wait;
  }
  while (end.isWithinUnit() && end.op->getParentRegion() != &region) {
    Operation *parent = end.op->getParentOp();
    if (!region.isAncestor(end.op->getParentRegion()))
      return {.starter = end.starter ? end.starter : user};
    if (endsWithItsRegions(parent))
      end.op = parent;
    else
      end = waitFor(getCompletionToken(parent), parent);
  }
  return end;
}

bool isAwaited(const Timeline &timeline, const EffectModel &model,
               BlockArgument token) {
  return WaitFinder(timeline, model, /*ignoresErrors=*/true)
      .find(token, nullptr)
      .isWithinUnit();
}

/// Whether no op that can run after this one touches a buffer or waits.
static bool isLastWork(const EffectModel &model, Operation *signal) {
  auto works = [&](Operation &op) {
    return op.getNumRegions() != 0 ||
           hasRole(&op, Role::Wait, Role::WaitOnResume, Role::Call) ||
           model.hasEffect(&op, Effect::Read) ||
           model.hasEffect(&op, Effect::Write) ||
           model.hasEffect(&op, Effect::Free);
  };
  if (std::any_of(signal->getIterator(), signal->getBlock()->end(), works))
    return false;
  llvm::SmallSetVector<Block *, 8> later(llvm::from_range,
                                         signal->getBlock()->getSuccessors());
  for (size_t next = 0; next != later.size(); ++next) {
    if (llvm::any_of(*later[next], works))
      return false;
    later.insert_range(later[next]->getSuccessors());
  }
  return true;
}

std::vector<unsigned> findCompletions(const Timeline &timeline,
                                      const EffectModel &model) {
  Operation *root = timeline.getRoot();
  auto exits = llvm::filter_to_vector(
      timeline.getOps(), [&](Operation *op) { return isExit(op, root); });
  std::vector<unsigned> completions;
  if (exits.size() != 1)
    return completions;
  for (OpOperand &result : exits.front()->getOpOperands()) {
    auto isInOrder = [&](Operation *user) {
      return user->getParentOp() == root && !isCall(user) &&
             (!hasRole(user, Role::Signal) || isLastWork(model, user));
    };
    if (getDefiningOp(result.get(), Role::MakeToken) &&
        !isGroupType(result.get().getType()) &&
        llvm::all_of(result.get().getUsers(), isInOrder))
      completions.push_back(result.getOperandNumber());
  }
  return completions;
}

SmallVector<Operation *> getUsersAndHolder(const EffectModel &model,
                                           Value value) {
  SmallVector<Operation *> ops(value.getUsers());
  if (Operation *op = value.getDefiningOp();
      op && model.hasEffect(op, Effect::Hold, value))
    ops.push_back(op);
  return ops;
}

} // namespace memlint
