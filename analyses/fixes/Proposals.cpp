#include "analyses/fixes/Proposals.h"

#include "analyses/checks/Rules.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace memlint::fixes {

/// A cursor in the indentation of an op's line counts as on the op.
static bool isNear(StringRef text, TextRange range, TextRange selection) {
  range.begin = text.take_front(range.begin).rtrim(" \t").size();
  return range.touches(selection);
}

bool isSelected(const UnitAnalysis &analysis, Selection selection,
                Operation *op) {
  if (!selection)
    return true;
  TextRange range = analysis.getRange(op);
  if (std::optional<TextRange> loc = analysis.getUnit().getLocRange(op);
      loc && op->getNumRegions() == 0)
    range.end = loc->end;
  return isNear(analysis.getUnit().getText(), range, *selection);
}

bool isUnitSelected(const UnitAnalysis &analysis, Selection selection) {
  return !selection ||
         selection->begin <= analysis.getUnit().getText().find_first_of("\r\n");
}

Proposal makeProposal(const UnitAnalysis &analysis, FixContext &context,
                      FixId id, std::string title, Operation *target,
                      std::function<llvm::Error(Editor &)> edit) {
  Proposal proposal{id, std::move(title), analysis.getRange(target)};
  proposal.build =
      [&analysis, &context,
       edit = std::move(edit)]() -> llvm::Expected<std::vector<TextEdit>> {
    Editor editor(analysis, context);
    if (llvm::Error error = edit(editor))
      return error;
    return editor.finish();
  };
  return proposal;
}

Proposal makeRefusal(const UnitAnalysis &analysis, FixId id, std::string title,
                     Operation *target, std::string reason) {
  return {
      id, std::move(title), analysis.getRange(target), {}, std::move(reason)};
}

void notePresumption(const BufferFacts &facts, Proposal &proposal,
                     const Buffer *presumed) {
  if (!presumed)
    return;
  proposal.presumed = facts.getPresumed(*presumed);
  bool isResult = presumed->reach.presumption.op == presumed->op;
  proposal.title +=
      ", assuming that " + proposal.presumed +
      (isResult ? " returns a new buffer" : " neither keeps nor frees it");
}

bool answers(FixId id, const Fault &fault) {
  return llvm::is_contained(llvm::split(getRule(fault.code).fixes, ' '),
                            getFix(id).name);
}

void resolveLeak(const UnitAnalysis &analysis, Proposal &proposal,
                 const Buffer &buffer) {
  const BufferVerdict &verdict = analysis.getFacts().getVerdict(buffer);
  if (verdict.leaks)
    proposal.resolves.emplace_back(verdict.isReleased ? Code::LeakOnPath
                                                      : Code::MissingDealloc,
                                   analysis.getRange(buffer.op));
}

} // namespace memlint::fixes
