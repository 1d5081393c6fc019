// %a = gpu.alloc () : T          %a = gpu.alloc () : T
// ...                        =>  ...
// memref.dealloc %a : T          gpu.dealloc %a : T

#include "analyses/eligibility/Allocators.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/fixes/frees/GuardedFree.h"

using namespace mlir;

namespace memlint::fixes {

static std::string findRefusal(const MismatchedFree &mismatch) {
  Operation *op = mismatch.free->op;
  if (hasRole(op, Role::DeallocList))
    return "it is one entry of a " + quote(op);
  if (op->getNumResults() != 0 || op->getNumOperands() != 1)
    return "it is a step of a stream";
  return "";
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<Proposal> proposals;
  for (const MismatchedFree &mismatch : findMismatchedFrees(facts)) {
    Operation *op = mismatch.free->op;
    if (!isSelected(analysis, selection, op))
      continue;
    std::string title =
        "Free " + facts.getName(mismatch.free->value) + " with " +
        (mismatch.allocator == Allocator::MemRef ? "memref.dealloc"
                                                 : "gpu.dealloc");
    auto edit = [mismatch, op](Editor &editor) {
      Lines lines = writeFree(editor, mismatch.allocator, mismatch.free->value,
                              editor.getLoc(op));
      std::string last = std::move(lines.back());
      lines.pop_back();
      if (!lines.empty())
        editor.insertBefore(op, lines);
      editor.replace(*editor.unit.getOpRange(op), std::move(last));
      return llvm::Error::success();
    };
    std::string refusal = findRefusal(mismatch);
    proposals.push_back(
        refusal.empty()
            ? makeProposal(analysis, context, FixId::MatchDealloc, title, op,
                           edit)
            : makeRefusal(analysis, FixId::MatchDealloc, title, op, refusal));
    proposals.back().resolves.emplace_back(Code::MismatchedFree,
                                           analysis.getRange(op));
  }
  return proposals;
}

const FixFor<FixId::MatchDealloc> matchDealloc{{
    .name = "match-dealloc",
    .isRepair = true,
    .summary = "Frees a buffer with the op that belongs to its allocator.",
    .propose = propose,
    .mayApply = hasFinding,
}};

} // namespace memlint::fixes
