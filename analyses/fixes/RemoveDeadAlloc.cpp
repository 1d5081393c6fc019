// %a = memref.alloc() : T
// linalg.fill ins(%x) outs(%a)   =>   (nothing)
// memref.dealloc %a : T

#include "analyses/buffers/Waste.h"
#include "analyses/fixes/Proposals.h"

using namespace mlir;

namespace memlint::fixes {

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<Proposal> proposals;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    auto dead = isSelected(facts, selection, buffer.op)
                    ? findDeadOps(facts, buffer)
                    : std::nullopt;
    if (!dead)
      continue;
    proposals.push_back(makeProposal(
        facts, context, FixId::RemoveDeadAlloc,
        "Remove " + facts.getName(buffer.value) + " and the writes to it",
        buffer.op, [&buffer, dead](Editor &editor) {
          editor.erase(buffer.op);
          for (Operation *op : *dead)
            editor.erase(op);
          editor.eraseFrees(editor.facts.aliases.getGroup(buffer).frees);
          return llvm::Error::success();
        }));
    proposals.back().resolves.emplace_back(Code::DeadAlloc,
                                           facts.getRange(buffer.op));
  }
  return proposals;
}

const Fix removeDeadAlloc{FixId::RemoveDeadAlloc, "remove-dead-alloc", false,
                          "Drops a buffer that is only written.", propose};

} // namespace memlint::fixes
