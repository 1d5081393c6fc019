// memref.dealloc %a : T     =>   memref.dealloc %a : T
// memref.dealloc %a : T

#include "analyses/buffers/Forwarding.h"
#include "analyses/fixes/Proposals.h"

using namespace mlir;

namespace memlint::fixes {

static bool hasOtherExit(Operation *exit, Operation *root) {
  return llvm::any_of(*exit->getParentRegion(), [&](Block &block) {
    return &block.back() != exit && isExit(&block.back(), root);
  });
}

/// The free that is wrong on every path, if that is the fault's cause.
static Operation *findWrongFree(const BufferFacts &facts, const Fault &fault) {
  if (fault.kind == FaultKind::DoubleFree ||
      fault.kind == FaultKind::InvalidFree)
    return facts.ownership.usefulFrees.contains(fault.op) ? nullptr : fault.op;

  // The caller owns what is returned. But a function that frees it on some
  // paths only may have another way to tell its caller so.
  Operation *free = fault.freedBy;
  if (fault.kind != FaultKind::UseAfterFree || !free ||
      !facts.model.hasEffect(fault.op, Effect::Return) ||
      free->getNumOperands() != 1 || !fault.isUnconditional ||
      !fault.op->getBlock()->findAncestorOpInBlock(*free) ||
      hasOtherExit(fault.op, facts.unit.getRoot()))
    return nullptr;
  Value freed = facts.model.stripViews(free->getOperand(0));
  return freed == facts.model.stripViews(fault.value) ? free : nullptr;
}

static bool doesNothingButFree(Operation *op) {
  // One that waits for tokens orders other work.
  return op->use_empty() && !getCompletionToken(op) &&
         hasRole(op, Role::Dealloc, Role::DeallocList, Role::DeviceDealloc);
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<Proposal> proposals;
  DenseMap<Operation *, size_t> indices;
  for (const Fault &fault : facts.ownership.faults) {
    Operation *free = findWrongFree(facts, fault);
    if (!free || !doesNothingButFree(free) ||
        !(isSelected(facts, selection, fault.op) ||
          isSelected(facts, selection, free)))
      continue;
    auto [entry, isNew] = indices.try_emplace(free, proposals.size());
    if (isNew)
      proposals.push_back(makeProposal(
          facts, context, FixId::RemoveDealloc,
          (free == fault.op ? "Remove this free of " : "Remove the free of ") +
              facts.getName(fault.value),
          free, [free](Editor &editor) {
            editor.erase(free);
            return llvm::Error::success();
          }));
    proposals[entry->second].resolves.emplace_back(getCode(fault.kind),
                                                   facts.getRange(fault.op));
  }
  return proposals;
}

const Fix removeDealloc{FixId::RemoveDealloc, "remove-dealloc", true,
                        "Removes a free that is wrong on every path.", propose};

} // namespace memlint::fixes
