// %b = memref.alloc() : T
// linalg.abs ins(%a) outs(%b)       linalg.abs ins(%a) outs(%a)
// memref.dealloc %a : T        =>   ...
// ...                               memref.dealloc %a : T
// memref.dealloc %b : T

#include "analyses/eligibility/Reuse.h"
#include "analyses/fixes/Proposals.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::fixes {

static Proposal reuse(const UnitAnalysis &analysis, FixContext &context,
                      std::vector<Reuse> reuses, Operation *target) {
  const BufferFacts &facts = analysis.getFacts();
  std::string title =
      reuses.size() == 1
          ? "Write " + facts.getName(reuses[0].output->value) + " into " +
                facts.getName(reuses[0].input->value)
          : llvm::formatv("Let {0} ops write into their inputs", reuses.size())
                .str();
  return makeProposal(
      analysis, context, FixId::InPlace, title, target,
      [reuses = std::move(reuses)](Editor &editor) {
        // The frees of the last buffer of a chain serve the whole chain.
        for (const Reuse &each : reuses) {
          editor.erase(each.output->op);
          editor.eraseFrees(editor.facts.aliases.getGroup(*each.input).frees);
          editor.rename(each.output->value, editor.getName(each.root->value));
        }
        return llvm::Error::success();
      });
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  std::vector<Reuse> reuses = findReuses(analysis.getArenaEligibility());
  if (reuses.empty())
    return {};
  if (isUnitSelected(analysis, selection))
    return {reuse(analysis, context, reuses, analysis.getFacts().getRoot())};
  std::vector<Proposal> proposals;
  for (Reuse each : reuses) {
    each.root = each.input;
    if (isSelected(analysis, selection, each.op) ||
        isSelected(analysis, selection, each.output->op))
      proposals.push_back(reuse(analysis, context, {each}, each.op));
  }
  return proposals;
}

const FixFor<FixId::InPlace> inPlace{{
    .name = "in-place",
    .summary = "Lets an elementwise op write into an input that dies there.",
    .propose = propose,
    .mayApply = usesHeap,
}};

} // namespace memlint::fixes
