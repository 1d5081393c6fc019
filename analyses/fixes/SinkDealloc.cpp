// memref.dealloc %a : T     =>   use(%a)
// use(%a)                        memref.dealloc %a : T

#include "analyses/fixes/Proposals.h"
#include "analyses/fixes/frees/MovableFree.h"
#include "analyses/fixes/frees/PlaceFrees.h"
#include "analyses/model/Waits.h"

using namespace mlir;

namespace memlint::fixes {

/// The op of the free's block that it has to follow, if there is one.
static Operation *findLastUse(const BufferFacts &facts,
                              const MovableFree &free) {
  Block *block = free.op->getBlock();
  SmallVector<Value> origins;
  for (const Effect &effect : facts.model.getEffects(free.site->op))
    if (effect.kind == Effect::Free)
      for (const Buffer *origin : facts.aliases.getOrigins(effect.value))
        origins.push_back(origin->value);
  Operation *last = free.op;
  for (Value alias : facts.aliases.getAliases(origins)) {
    for (Operation *user : alias.getUsers()) {
      bool isUse = facts.model.hasEffect(user, Effect::Read, alias) ||
                   facts.model.hasEffect(user, Effect::Write, alias) ||
                   facts.model.hasEffect(user, Effect::Return, alias);
      if (!isUse || !block->findAncestorOpInBlock(*user))
        continue;
      UseEnd end = findEndOfUse(facts.timeline, facts.model, user, alias,
                                *block->getParent());
      Operation *op = end.op;
      if (!end.isWithinUnit() || op->getBlock() != block ||
          facts.model.hasEffect(user, Effect::Capture, alias))
        return nullptr;
      if (last->isBeforeInBlock(op))
        last = op;
    }
  }
  return last == free.op || last->hasTrait<OpTrait::IsTerminator>() ? nullptr
                                                                    : last;
}

namespace {
/// A free that can simply move down its block.
struct Sinking {
  MovableFree free;
  Operation *last;
};
} // namespace

static std::optional<Sinking> findSinking(const BufferFacts &facts,
                                          const Fault &fault) {
  const Buffer &buffer = *fault.buffer;
  for (const FreeSite *site : facts.aliases.getGroup(buffer).frees) {
    std::optional<MovableFree> free =
        site->op == fault.freedBy ? getMovableFree(*site) : std::nullopt;
    if (!free || fault.event == Event::Free ||
        !facts.timeline.getSpan(free->op->getBlock())
             .contains(buffer.reach.lastUse.time) ||
        (fault.loop && !fault.loop->isAncestor(buffer.op)))
      continue;
    if (Operation *last = findLastUse(facts, *free))
      return Sinking{*free, last};
  }
  return std::nullopt;
}

static llvm::Error sinkForFault(Editor &editor, const Owners &owners,
                                const Fault &fault) {
  if (std::optional<Sinking> sinking = findSinking(editor.facts, fault)) {
    moveFree(editor, sinking->free, sinking->last);
    return llvm::Error::success();
  }
  if (fault.buffer->storage != Storage::Heap)
    return refuse("this function did not allocate it");
  return replaceFrees(editor, owners, *fault.buffer);
}

/// Whether moving frees, and not removing one, is the way to mend the fault.
static bool needsSinking(const BufferFacts &facts, const Fault &fault) {
  if (!answers(FixId::SinkDealloc, fault) || !fault.buffer ||
      facts.model.isScratch(fault.buffer->value))
    return false;
  if (fault.event == Event::Free)
    return facts.ownership.usefulFrees.contains(fault.op);
  return !(fault.isUnconditional && fault.event == Event::Return);
}

static Proposal sinkIntoBlock(const UnitAnalysis &analysis, FixContext &context,
                              const std::shared_ptr<const Owners> &owners,
                              const Buffer &buffer) {
  const BufferFacts &facts = analysis.getFacts();
  std::string title =
      "Free " + facts.getName(buffer.value) + " in the block of its alloc";
  const BufferVerdict &verdict = facts.getVerdict(buffer);
  Span block = facts.timeline.getSpan(buffer.getBlock());
  std::string obstacle;

  if (owners->getOwners(&buffer).size() > 1 || buffer.reach.returned ||
      buffer.reach.lastUse.time > block.end)
    obstacle = "it is needed after that block";
  else if (verdict.isUndecided && !verdict.hasError)
    obstacle = "it is freed in a way that could not be checked";
  if (!obstacle.empty())
    return makeRefusal(analysis, FixId::SinkDealloc, title, buffer.op,
                       obstacle);
  Proposal proposal =
      makeProposal(analysis, context, FixId::SinkDealloc, title, buffer.op,
                   [&buffer, owners](Editor &editor) {
                     return replaceFrees(editor, *owners, buffer);
                   });
  proposal.resolves.emplace_back(Code::CrossBlockDealloc,
                                 analysis.getRange(buffer.op));
  notePresumption(facts, proposal, owners->findPresumed(buffer));
  return proposal;
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::shared_ptr<const Owners> owners;
  auto getOwners = [&] {
    return owners ? owners : owners = std::make_shared<Owners>(facts);
  };
  std::vector<Proposal> proposals;
  DenseSet<unsigned> groups;
  for (const Fault &fault : facts.ownership.faults) {
    if (!needsSinking(facts, fault) ||
        !(isSelected(analysis, selection, fault.op) ||
          (fault.freedBy && isSelected(analysis, selection, fault.freedBy))) ||
        !groups.insert(fault.buffer->group).second)
      continue;
    proposals.push_back(
        makeProposal(analysis, context, FixId::SinkDealloc,
                     "Free " + facts.getName(fault.buffer->value) +
                         " once, below its last use",
                     fault.op, [&fault, owners = getOwners()](Editor &editor) {
                       return sinkForFault(editor, *owners, fault);
                     }));
    proposals.back().resolves.emplace_back(fault.code,
                                           analysis.getRange(fault.op));
    // A free that only moves later was the program's own, whatever others do.
    const Buffer *presumed = getOwners()->findPresumed(*fault.buffer);
    if (presumed && !findSinking(facts, fault))
      notePresumption(facts, proposals.back(), presumed);
  }
  if (!selection && !context.options.repairsCrossBlock)
    return proposals;

  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (facts.findCrossBlockFree(buffer) &&
        isSelected(analysis, selection, buffer.op) &&
        groups.insert(buffer.group).second)
      proposals.push_back(
          sinkIntoBlock(analysis, context, getOwners(), buffer));
  return proposals;
}

const FixFor<FixId::SinkDealloc> sinkDealloc{{
    .name = "sink-dealloc",
    .isRepair = true,
    .summary = "Moves a free below the last use, or into the alloc's block.",
    .propose = propose,
    .mayApply = hasFinding,
}};

} // namespace memlint::fixes
