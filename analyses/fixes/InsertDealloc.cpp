// %a = memref.alloc() : T        %a = memref.alloc() : T
// use(%a)                   =>   use(%a)
//                                memref.dealloc %a : T

#include "analyses/fixes/Proposals.h"
#include "analyses/fixes/frees/PlaceFrees.h"

using namespace mlir;

namespace memlint::fixes {

namespace {
/// What one proposal frees.
struct Leak {
  /// The one that its title names.
  const Buffer *buffer;
  SmallVector<const Buffer *> buffers;
  const Buffer *presumed;
  /// How many families those are.
  size_t familyCount = 1;
};
} // namespace

/// Fixes that split the same edge overlap, so each would take a round and a
/// check of its own. Where they are many, they become one.
static std::vector<Leak> joinCrowds(const UnitAnalysis &analysis,
                                    FixContext context, const Owners &owners,
                                    std::vector<Leak> leaks) {
  const BufferFacts &facts = analysis.getFacts();
  auto hasError = [&](const Buffer *buffer) {
    return facts.getVerdict(*buffer).hasError;
  };
  auto hasEdges = [](const Owner *owner) {
    return !Value(owner->value).getParentRegion()->hasOneBlock();
  };
  context.names.reset();
  std::vector<std::vector<BlockEdge>> edges(leaks.size());
  DenseMap<BlockEdge, size_t> counts;
  for (auto [leak, split] : llvm::zip(leaks, edges)) {
    if (llvm::any_of(leak.buffers, hasError) ||
        llvm::none_of(owners.getOwners(leak.buffers), hasEdges))
      continue;
    Editor scratch(analysis, context);
    split = findSplitEdges(scratch, owners, leak.buffers);
    for (BlockEdge edge : split)
      ++counts[edge];
  }

  std::vector<Leak> joined;
  llvm::StringMap<size_t> crowdsByPresumption;
  for (auto [leak, split] : llvm::zip(leaks, edges)) {
    size_t index = joined.size();
    if (llvm::any_of(split, [&](BlockEdge edge) {
          return counts[edge] > maxSeparateFrees;
        }))
      index =
          crowdsByPresumption
              .try_emplace(
                  leak.presumed ? facts.getPresumed(*leak.presumed) : "", index)
              .first->second;
    if (index == joined.size()) {
      joined.push_back(std::move(leak));
    } else {
      joined[index].buffers.append(leak.buffers);
      ++joined[index].familyCount;
    }
  }
  return joined;
}

static std::string makeTitle(const BufferFacts &facts, const Leak &leak) {
  std::string name = facts.getName(leak.buffer->value);
  if (leak.familyCount > 1)
    return "Free " + name + " and " + std::to_string(leak.buffers.size() - 1) +
           " more on the paths that leak them";
  return "Free " + name +
         (facts.getVerdict(*leak.buffer).isReleased
              ? " on the paths that leak it"
              : " after its last use");
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  std::shared_ptr<const Owners> owners;
  DenseSet<const Buffer *> covered;
  std::vector<Leak> leaks;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (!facts.getVerdict(buffer).leaks || covered.contains(&buffer) ||
        facts.model.isScratch(buffer.value) ||
        !isSelected(analysis, selection, buffer.op))
      continue;
    if (!owners)
      owners = std::make_shared<Owners>(facts);
    leaks.push_back({&buffer, owners->getFamily(&buffer, false),
                     owners->findPresumed(buffer)});
    covered.insert_range(leaks.back().buffers);
  }
  if (leaks.size() > maxSeparateFrees)
    leaks = joinCrowds(analysis, context, *owners, std::move(leaks));

  std::vector<Proposal> proposals;
  for (const Leak &leak : leaks) {
    auto *free = leak.familyCount > 1 ? addMissingFrees : freeFamily;
    proposals.push_back(makeProposal(
        analysis, context, FixId::InsertDealloc, makeTitle(facts, leak),
        leak.buffer->op,
        [=](Editor &editor) { return free(editor, *owners, leak.buffers); }));
    for (const Buffer *member : leak.buffers)
      resolveLeak(analysis, proposals.back(), *member);
    notePresumption(facts, proposals.back(), leak.presumed);
  }
  return proposals;
}

const FixFor<FixId::InsertDealloc> insertDealloc{{
    .name = "insert-dealloc",
    .isRepair = true,
    .summary = "Frees a leaked buffer on exactly the paths that leak.",
    .propose = propose,
    .mayApply = hasFinding,
}};

} // namespace memlint::fixes
