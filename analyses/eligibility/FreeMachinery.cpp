#include "analyses/eligibility/FreeMachinery.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint {

/// A leak counts too: the frees around it do not do what they were meant to.
static bool blocksSimplifying(const Fault &fault) {
  return fault.blocksRewrites || fault.code == Code::MissingDealloc ||
         fault.code == Code::LeakOnPath;
}

/// Whether a path that the analysis rules out cannot be taken.
static bool isFullyUnderstood(const BufferFacts &facts) {
  const Ownership &ownership = facts.ownership;
  return llvm::none_of(ownership.faults, blocksSimplifying) &&
         ownership.doubts.empty() && ownership.gaps.empty() &&
         !facts.comparesStranger() &&
         llvm::none_of(ownership.verdicts, [](const BufferVerdict &verdict) {
           return verdict.isUndecided;
         });
}

std::vector<SettledBranch> findSettledBranches(const BufferFacts &facts) {
  std::vector<SettledBranch> settled;
  if (!isFullyUnderstood(facts))
    return settled;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    Operation *branch = buffer.op->getParentOp();
    if (!hasRole(buffer.op, Role::Alloc, Role::Clone) ||
        facts.getVerdict(buffer).isAllocated || !hasRole(branch, Role::If) ||
        branch->getNumResults() != 1 ||
        buffer.op->getParentRegion()->getRegionNumber() != 1 ||
        (!settled.empty() && settled.back().op == branch))
      continue;
    Block &owned = branch->getRegion(0).front();
    if (llvm::hasSingleElement(owned))
      settled.push_back({branch, owned.back().getOperands()});
  }
  return settled;
}

namespace {

/// Everything is dead until an op that must stay is seen to need it.
class Liveness {
public:
  Liveness(const BufferFacts &facts, const DenseSet<Operation *> &dropped,
           ArrayRef<SettledBranch> settled,
           function_ref<bool(Operation *)> isPinned);

  bool isLive(Operation *op) const { return live.contains(op); }

private:
  bool mayGo(Operation *op) const;
  bool isScratch(Value value) const {
    return facts.model.isScratch(facts.model.stripViews(value));
  }
  void keep(Operation *op) {
    if (op && op != facts.getRoot() && live.insert(op).second)
      pending.push_back(op);
  }
  void keep(Value value);

  const BufferFacts &facts;
  DenseMap<Value, Value> replacements;
  DenseSet<Operation *> live;
  SmallVector<Operation *> pending;
};

} // namespace

bool Liveness::mayGo(Operation *op) const {
  if (op->mightHaveTrait<OpTrait::IsTerminator>())
    return hasRole(op->getParentOp(), Role::If) && op->isRegistered();
  if (op->getNumRegions() != 0)
    return hasRole(op, Role::If);
  if (hasRole(op, Role::Alloc))
    return isScratch(op->getResult(0));
  if (hasRole(op, Role::Dealloc))
    return isScratch(op->getOperand(0));
  if (Value memref = getAccessedMemRef(op))
    return isScratch(memref);
  if (isDeallocHelperCall(op))
    return llvm::all_of(op->getOperands(),
                        [&](Value operand) { return isScratch(operand); });
  return isMemoryEffectFree(op);
}

void Liveness::keep(Value value) {
  while (Value replacement = replacements.lookup(value))
    value = replacement;
  keep(value.getDefiningOp());
}

Liveness::Liveness(const BufferFacts &facts,
                   const DenseSet<Operation *> &dropped,
                   ArrayRef<SettledBranch> settled,
                   function_ref<bool(Operation *)> isPinned)
    : facts(facts) {
  for (const SettledBranch &branch : settled)
    replacements[branch.op->getResult(0)] = branch.values.front();
  facts.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (dropped.contains(op))
      return WalkResult::skip();
    if (!mayGo(op) || (op->getNumRegions() != 0 && isPinned(op)))
      keep(op);
    return WalkResult::advance();
  });
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    keep(op->getParentOp());
    for (Value operand : op->getOperands())
      keep(operand);
    if (hasRole(op, Role::If))
      for (Region &region : op->getRegions())
        if (!region.empty())
          keep(&region.front().back());
    // Scratch that stays needs all that writes it, and its free.
    for (Value result : op->getResults())
      if (isa<MemRefType>(result.getType()) && isScratch(result))
        for (Operation *user : result.getUsers())
          if (!hasRole(user, Role::Load) && !dropped.contains(user))
            keep(user);
  }
}

DenseSet<Operation *>
findFreeMachinery(const BufferFacts &facts, DenseSet<Operation *> frees,
                  ArrayRef<SettledBranch> settled,
                  function_ref<bool(Operation *)> isPinned) {
  if (isFullyUnderstood(facts))
    for (const FreeSite &free : facts.aliases.getFrees())
      if (hasRole(free.op, Role::Dealloc) &&
          hasRole(free.op->getParentOp(), Role::If) &&
          !facts.ownership.usefulFrees.contains(free.op) &&
          llvm::all_of(facts.aliases.getOrigins(free.value),
                       [](const Buffer *origin) {
                         return origin->storage == Storage::Heap &&
                                origin->reach.returned;
                       }))
        frees.insert(free.op);
  for (const SettledBranch &branch : settled)
    frees.insert(branch.op);

  // Code that was dead already stays, unless it uses what goes.
  Liveness before(facts, {}, {}, isPinned),
      after(facts, frees, settled, isPinned);
  DenseSet<Operation *> gone;
  SmallVector<Operation *> pending;
  auto drop = [&](Operation *op) {
    if (!after.isLive(op) && !op->mightHaveTrait<OpTrait::IsTerminator>() &&
        gone.insert(op).second)
      pending.push_back(op);
  };
  for (Operation *op : facts.timeline.getOps())
    if (before.isLive(op) || frees.contains(op) || hasRole(op, Role::Alloc))
      drop(op);
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    op->walk([&](Operation *nested) { gone.insert(nested); });
    for (Operation *user : op->getUsers())
      drop(user->mightHaveTrait<OpTrait::IsTerminator>() && !after.isLive(user)
               ? user->getParentOp()
               : user);
  }
  return gone;
}

} // namespace memlint
