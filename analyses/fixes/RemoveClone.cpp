// %b = bufferization.clone %a : T to T
// memref.dealloc %a : T                  =>   return %a : T
// return %b : T

#include "analyses/eligibility/Waste.h"
#include "analyses/fixes/Proposals.h"

using namespace mlir;

namespace memlint::fixes {

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<Proposal> proposals;
  // Each merge changes what is safe for the other clones of those buffers.
  DenseSet<Value> merged;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    const FreeSite *free = isSelected(analysis, selection, buffer.op)
                               ? findFreeOfRedundantClone(facts, buffer)
                               : nullptr;
    if (!free || !merged.insert(buffer.op->getOperand(0)).second)
      continue;
    Value source = buffer.op->getOperand(0);
    merged.insert(buffer.value);
    proposals.push_back(makeProposal(
        analysis, context, FixId::RemoveClone,
        "Use " + facts.getName(source) + " in place of its clone " +
            facts.getName(buffer.value),
        buffer.op, [&buffer, free, source](Editor &editor) {
          editor.erase(buffer.op);
          editor.erase(free->op);
          editor.rename(buffer.value, editor.getName(source));
          return llvm::Error::success();
        }));
    proposals.back().resolves.emplace_back(Code::RedundantClone,
                                           analysis.getRange(buffer.op));
  }
  return proposals;
}

const FixFor<FixId::RemoveClone> removeClone{{
    .name = "remove-clone",
    .summary = "Merges a clone with its source.",
    .propose = propose,
    .mayApply = usesHeap,
}};

} // namespace memlint::fixes
