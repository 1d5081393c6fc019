#include "analyses/fixes/Proposals.h"

using namespace mlir;

namespace memlint::fixes {

/// A cursor in the indentation of an op's line counts as on the op.
static bool isNear(StringRef text, TextRange range, TextRange selection) {
  range.begin = text.take_front(range.begin).rtrim(" \t").size();
  return range.touches(selection);
}

bool isSelected(const BufferFacts &facts, Selection selection, Operation *op) {
  if (!selection)
    return true;
  TextRange range = facts.getRange(op);
  if (std::optional<TextRange> loc = facts.unit.getLocRange(op);
      loc && op->getNumRegions() == 0)
    range.end = loc->end;
  return isNear(facts.unit.getText(), range, *selection);
}

bool isUnitSelected(const BufferFacts &facts, Selection selection) {
  return !selection ||
         selection->begin <= facts.unit.getText().find_first_of("\r\n");
}

Proposal makeProposal(const BufferFacts &facts, FixContext &context, FixId id,
                      std::string title, Operation *target,
                      std::function<llvm::Error(Editor &)> edit) {
  Proposal proposal{id, std::move(title), facts.getRange(target)};
  proposal.build =
      [&facts, &context,
       edit = std::move(edit)]() -> llvm::Expected<std::vector<TextEdit>> {
    Editor editor(facts, context);
    if (llvm::Error error = edit(editor))
      return error;
    return editor.finish();
  };
  return proposal;
}

Proposal makeRefusal(const BufferFacts &facts, FixId id, std::string title,
                     Operation *target, std::string reason) {
  return {id, std::move(title), facts.getRange(target), {}, std::move(reason)};
}

void notePresumption(const BufferFacts &facts, Proposal &proposal,
                     ArrayRef<const Buffer *> buffers) {
  for (const Buffer *buffer : buffers) {
    if (!buffer->reach.presumption.op)
      continue;
    proposal.presumed = facts.getPresumed(*buffer);
    bool isResult = buffer->reach.presumption.op == buffer->op;
    proposal.title +=
        ", assuming that " + proposal.presumed +
        (isResult ? " returns a new buffer" : " neither keeps nor frees it");
    return;
  }
}

Code getCode(FaultKind kind) {
  return kind == FaultKind::DoubleFree    ? Code::DoubleFree
         : kind == FaultKind::InvalidFree ? Code::InvalidFree
                                          : Code::UseAfterFree;
}

void resolveLeak(const BufferFacts &facts, Proposal &proposal,
                 const Buffer &buffer) {
  const BufferVerdict &verdict = facts.getVerdict(buffer);
  if (verdict.leaks)
    proposal.resolves.emplace_back(verdict.isReleased ? Code::LeakOnPath
                                                      : Code::MissingDealloc,
                                   facts.getRange(buffer.op));
}

} // namespace memlint::fixes
