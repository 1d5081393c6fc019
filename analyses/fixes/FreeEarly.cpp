// use(%a)                        use(%a)
// other work                =>   memref.dealloc %a : T
// memref.dealloc %a : T          other work

#include "analyses/fixes/Proposals.h"
#include "analyses/fixes/frees/MovableFree.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint::fixes {

/// By time: how many earlier ops do work, other than freeing.
static std::vector<unsigned> countWork(const BufferFacts &facts) {
  std::vector<unsigned> counts{0};
  for (Operation *op : facts.timeline.getOps())
    counts.push_back(counts.back() +
                     (!isMemoryEffectFree(op) &&
                      !hasRole(op, Role::If, Role::Dealloc, Role::DeallocList,
                               Role::DeviceDealloc)));
  return counts;
}

static std::string findObstacle(const BufferFacts &facts,
                                const Buffer &buffer) {
  std::string name = facts.getName(buffer.value);
  const BufferVerdict &verdict = facts.getVerdict(buffer);
  if (buffer.storage != Storage::Heap || buffer.isMixed)
    return name + " may have other names outside this function";
  if (verdict.hasError || verdict.isUndecided)
    return name + " is not known to be freed correctly";
  // Once it is freed, a new buffer can have the same address.
  if (buffer.reach.addressTaken || buffer.reach.compared)
    return name + " has its address observed";
  if (facts.findUntimedUse(buffer))
    return name + blameUntimedUse(facts, buffer, " may still be in use by ");
  if (buffer.visibility == Visibility::Workgroup)
    return name + " may still be in use by another thread";
  return "";
}

/// The last op of the free's block that it has to follow, or null.
static Operation *findAnchor(const BufferFacts &facts, const MovableFree &free,
                             ArrayRef<const Buffer *> origins, Value name) {
  Block *block = free.op->getBlock();
  Span span = facts.timeline.getSpan(block);
  std::optional<Time> latest;
  auto follow = [&](Time time) {
    if (time >= span.begin)
      latest = std::max(latest.value_or(0), time);
  };
  for (const Buffer *origin : origins)
    if (origin->reach.lastUse.op)
      follow(origin->reach.lastUse.time);
  for (Value value : llvm::concat<const Value>(ArrayRef(name), free.conditions))
    if (isa<OpResult>(value))
      follow(facts.timeline.getTime(value));
  if (!latest || *latest >= facts.timeline.getSpan(free.op).begin)
    return nullptr;
  return block->findAncestorOpInBlock(*facts.timeline.getOps()[*latest]);
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::vector<unsigned> work;
  std::vector<Proposal> proposals;
  for (const FreeSite &site : facts.aliases.getFrees()) {
    std::optional<MovableFree> free = getMovableFree(site);
    if (!free || site.op->getNumOperands() != 1 ||
        !isSelected(analysis, selection, site.op))
      continue;
    Value name = facts.model.stripViews(site.value);
    if (!isa<BaseMemRefType>(name.getType()))
      name = site.value;
    SmallVector<const Buffer *> origins = facts.aliases.getOrigins(name);
    Operation *anchor = findAnchor(facts, *free, origins, name);
    if (work.empty())
      work = countWork(facts);
    if (!anchor || facts.model.isScratch(name) ||
        work[facts.timeline.getSpan(anchor).end + 1] ==
            work[facts.timeline.getSpan(free->op).begin])
      continue;

    std::string title = "Free " + facts.getName(name) + " after its last use";
    std::string obstacle;
    for (const Buffer *origin : origins)
      if (obstacle.empty())
        obstacle = findObstacle(facts, *origin);
    proposals.push_back(
        obstacle.empty()
            ? makeProposal(analysis, context, FixId::FreeEarly, title, site.op,
                           [=](Editor &editor) {
                             moveFree(editor, *free, anchor, name);
                             return llvm::Error::success();
                           })
            : makeRefusal(analysis, FixId::FreeEarly, title, site.op,
                          obstacle));
  }
  return proposals;
}

const FixFor<FixId::FreeEarly> freeEarly{{
    .name = "free-early",
    .summary = "Moves a free up to just after the last use.",
    .propose = propose,
    .mayApply = usesHeap,
}};

} // namespace memlint::fixes
