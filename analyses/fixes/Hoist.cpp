// scf.for ... {                  %a = memref.alloc() : T
//   %a = memref.alloc() : T      scf.for ... {
//   ...                      =>    ...
//   memref.dealloc %a : T        }
// }                              memref.dealloc %a : T

#include "analyses/access/AccessFacts.h"
#include "analyses/eligibility/Hoisting.h"
#include "analyses/fixes/Proposals.h"

using namespace mlir;

namespace memlint::fixes {

static llvm::Error hoistAlloc(Editor &editor, const Buffer &buffer,
                              const Hoisting &hoisting) {
  const ParsedUnit &unit = editor.unit;
  DenseMap<Value, std::string> newNames;
  Lines moved;
  for (Operation *op : hoisting.moved) {
    Value result = op->getResult(0);
    std::optional<TextRange> range = unit.getOpRange(op);
    std::optional<TextRange> definition = unit.getDefinitionRange(result);
    if (!range || !definition)
      return refuse("it has no name");
    std::vector<TextEdit> renamings;
    auto renameInOp = [&](TextRange mention, const std::string &name) {
      if (range->contains(mention))
        renamings.push_back({mention.shifted(-range->begin), name});
    };
    if (editor.wouldClash(result, hoisting.loop)) {
      newNames[result] = editor.reserveName("%hoisted", result);
      editor.rename(result, newNames[result]);
      renameInOp(*definition, newNames[result]);
    }
    for (auto &[value, name] : newNames)
      for (TextRange use : unit.getUseRanges(value))
        renameInOp(use, name);
    moved.push_back(applyEdits(editor.getText(op), renamings));
    editor.erase(op);
  }
  editor.insertBefore(hoisting.loop, moved);

  SmallVector<const FreeSite *> inside;
  for (const FreeSite *free : editor.facts.aliases.getGroup(buffer).frees)
    if (hoisting.loop->isAncestor(free->op))
      inside.push_back(free);
  editor.eraseFrees(inside);
  // Code that frees nothing has its deallocation still to come.
  if (!inside.empty() && !hoisting.isResult)
    editor.insertAfter(
        hoisting.loop,
        {"memref.dealloc " +
         newNames.lookup_or(buffer.value, editor.getName(buffer.value)) +
         " : " + editor.getType(buffer.value) +
         editor.getLoc(inside.back()->op)});
  return llvm::Error::success();
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<Proposal> proposals;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    std::optional<Hoisting> hoisting =
        isSelected(analysis, selection, buffer.op) ? findHoisting(facts, buffer)
                                                   : std::nullopt;
    if (!hoisting)
      continue;
    std::string title =
        "Hoist " + facts.getName(buffer.value) + " out of the loop";
    if (!hoisting->loop) {
      proposals.push_back(makeRefusal(analysis, FixId::Hoist, title, buffer.op,
                                      "it " + hoisting->refusal));
      continue;
    }
    proposals.push_back(
        makeProposal(analysis, context, FixId::Hoist, title, buffer.op,
                     [&buffer, hoisting](Editor &editor) {
                       return hoistAlloc(editor, buffer, *hoisting);
                     }));
    auto resolve = [&](Code code) {
      proposals.back().resolves.emplace_back(code,
                                             analysis.getRange(buffer.op));
    };
    bool isOnStack = buffer.storage == Storage::Stack;
    resolve(isOnStack ? Code::AllocaInLoop : Code::AllocInLoop);
    if (isOnStack) {
      const auto &excess = analysis.getAccesses().getStack().excess;
      if (excess && excess->largest->op == buffer.op && excess->runs > 1)
        resolve(Code::StackOverflow);
    }
  }
  return proposals;
}

const FixFor<FixId::Hoist> hoist{{
    .name = "hoist",
    .summary =
        "Moves an alloc and its free, or an alloca, out of a sequential loop.",
    .propose = propose,
    // An alloca that can be hoisted has a finding.
    .mayApply =
        [](UnitTraits unit) { return unit.usesHeap || unit.hasFinding; },
}};

} // namespace memlint::fixes
