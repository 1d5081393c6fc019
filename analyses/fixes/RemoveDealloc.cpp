// memref.dealloc %a : T     =>   memref.dealloc %a : T
// memref.dealloc %a : T

#include "analyses/fixes/Proposals.h"
#include "analyses/model/Forwarding.h"

using namespace mlir;

namespace memlint::fixes {

static bool hasOtherExit(Operation *exit, Operation *root) {
  return llvm::any_of(*exit->getParentRegion(), [&](Block &block) {
    return &block.back() != exit && isExit(&block.back(), root);
  });
}

/// The free that is wrong on every path, if that is the fault's cause.
static Operation *findWrongFree(const BufferFacts &facts, const Fault &fault) {
  if (!answers(FixId::RemoveDealloc, fault))
    return nullptr;
  if (fault.event == Event::Free)
    return facts.ownership.usefulFrees.contains(fault.op) ? nullptr : fault.op;

  // The caller owns what is returned. But a function that frees it on some
  // paths only may have another way to tell its caller so.
  Operation *free = fault.freedBy;
  if (fault.event != Event::Return || !free || free->getNumOperands() != 1 ||
      !fault.isUnconditional ||
      !fault.op->getBlock()->findAncestorOpInBlock(*free) ||
      hasOtherExit(fault.op, facts.getRoot()))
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
        !(isSelected(analysis, selection, fault.op) ||
          isSelected(analysis, selection, free)))
      continue;
    auto [entry, isNew] = indices.try_emplace(free, proposals.size());
    if (isNew)
      proposals.push_back(makeProposal(
          analysis, context, FixId::RemoveDealloc,
          (free == fault.op ? "Remove this free of " : "Remove the free of ") +
              facts.getName(fault.value),
          free, [free](Editor &editor) {
            editor.erase(free);
            return llvm::Error::success();
          }));
    proposals[entry->second].resolves.emplace_back(fault.code,
                                                   analysis.getRange(fault.op));
  }
  return proposals;
}

const FixFor<FixId::RemoveDealloc> removeDealloc{{
    .name = "remove-dealloc",
    .isRepair = true,
    .summary = "Removes a free that is wrong on every path.",
    .propose = propose,
    .mayApply = hasFinding,
}};

} // namespace memlint::fixes
