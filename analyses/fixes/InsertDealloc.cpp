// %a = memref.alloc() : T        %a = memref.alloc() : T
// use(%a)                   =>   use(%a)
//                                memref.dealloc %a : T

#include "analyses/fixes/Proposals.h"
#include "analyses/fixes/frees/PlaceFrees.h"

using namespace mlir;

namespace memlint::fixes {

static llvm::Error freeFamily(Editor &editor, const Owners &owners,
                              ArrayRef<const Buffer *> family) {
  llvm::Error error = addMissingFrees(editor, owners, family);
  if (!error || llvm::none_of(family, [](const Buffer *buffer) {
        return buffer->reach.free;
      }))
    return error;
  llvm::consumeError(std::move(error));
  editor.clear();
  return replaceFrees(editor, owners, *family.front());
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::shared_ptr<const Owners> owners;
  DenseSet<const Buffer *> covered;
  std::vector<Proposal> proposals;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (!facts.getVerdict(buffer).leaks || covered.contains(&buffer) ||
        facts.model.isScratch(buffer.value) ||
        !isSelected(analysis, selection, buffer.op))
      continue;
    if (!owners)
      owners = std::make_shared<Owners>(facts);
    SmallVector<const Buffer *> family = owners->getFamily(&buffer, false);
    covered.insert_range(family);
    proposals.push_back(makeProposal(
        analysis, context, FixId::InsertDealloc,
        "Free " + facts.getName(buffer.value) +
            (facts.getVerdict(buffer).isReleased ? " on the paths that leak it"
                                                 : " after its last use"),
        buffer.op,
        [=](Editor &editor) { return freeFamily(editor, *owners, family); }));
    for (const Buffer *member : family)
      resolveLeak(analysis, proposals.back(), *member);
    notePresumption(facts, proposals.back(), owners->getInvolved(family));
  }
  return proposals;
}

const FixFor<FixId::InsertDealloc> insertDealloc{
    "insert-dealloc", true,
    "Frees a leaked buffer on exactly the paths that leak.", propose};

} // namespace memlint::fixes
