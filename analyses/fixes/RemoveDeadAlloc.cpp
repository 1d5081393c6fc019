// %a = memref.alloc() : T
// linalg.fill ins(%x) outs(%a)   =>   (nothing)
// memref.dealloc %a : T

#include "analyses/eligibility/Waste.h"
#include "analyses/fixes/Proposals.h"

using namespace mlir;

namespace memlint::fixes {

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<Proposal> proposals;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    auto dead = isSelected(analysis, selection, buffer.op)
                    ? findDeadOps(facts, buffer)
                    : std::nullopt;
    if (!dead)
      continue;
    proposals.push_back(makeProposal(
        analysis, context, FixId::RemoveDeadAlloc,
        "Remove " + facts.getName(buffer.value) + " and the writes to it",
        buffer.op, [&buffer, dead](Editor &editor) {
          editor.erase(buffer.op);
          for (Operation *op : *dead)
            editor.erase(op);
          editor.eraseFrees(editor.facts.aliases.getGroup(buffer).frees);
          return llvm::Error::success();
        }));
    proposals.back().resolves.emplace_back(Code::DeadAlloc,
                                           analysis.getRange(buffer.op));
  }
  return proposals;
}

const FixFor<FixId::RemoveDeadAlloc> removeDeadAlloc{{
    .name = "remove-dead-alloc",
    .summary = "Drops a buffer that is only written.",
    .propose = propose,
    .mayApply = usesHeap,
}};

} // namespace memlint::fixes
