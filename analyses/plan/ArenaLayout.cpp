#include "analyses/plan/ArenaLayout.h"

#include "analyses/eligibility/Gaps.h"
#include "analyses/model/Sizes.h"
#include "analyses/plan/HotPairs.h"
#include "analyses/plan/Pools.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;

namespace memlint {

/// Time order differs from it only where blocks are not written as they run.
static void sortInSourceOrder(const BufferFacts &facts,
                              std::vector<const Buffer *> &buffers) {
  if (!facts.timeline.hasBranches())
    return;
  DenseMap<Operation *, unsigned> positions;
  facts.getRoot()->walk([&](Operation *op) {
    if (hasRole(op, Role::Alloc))
      positions.try_emplace(op, positions.size());
  });
  llvm::sort(buffers, [&](const Buffer *lhs, const Buffer *rhs) {
    return positions.at(lhs->op) < positions.at(rhs->op);
  });
}

std::vector<ArenaMembers>
findArenaMembers(const ArenaEligibility &eligibility) {
  const BufferFacts &facts = eligibility.facts;
  llvm::MapVector<Attribute, std::vector<const Buffer *>> spaces;
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (!eligibility.getObstacle(buffer))
      spaces[cast<MemRefType>(buffer.value.getType()).getMemorySpace()]
          .push_back(&buffer);

  std::vector<ArenaMembers> arenas;
  for (auto &[space, buffers] : spaces) {
    if (llvm::all_of(buffers, [](const Buffer *buffer) {
          return isPool(buffer->value);
        }))
      continue;
    sortInSourceOrder(facts, buffers);
    arenas.push_back({space, std::move(buffers)});
  }
  return arenas;
}

std::string getSkipReason(const ArenaEligibility &eligibility,
                          const Buffer &buffer) {
  const std::optional<Obstacle> &obstacle = eligibility.getObstacle(buffer);
  return obstacle ? describe(eligibility.facts, buffer, *obstacle)
                  : "it is an arena already";
}

uint64_t getPeak(ArrayRef<packing::Request> requests) {
  std::vector<std::pair<int64_t, int64_t>> changes;
  for (const packing::Request &request : requests) {
    changes.emplace_back(request.start, request.size);
    changes.emplace_back(request.end, -int64_t(request.size));
  }
  llvm::sort(changes);
  int64_t live = 0, peak = 0;
  for (auto [time, change] : changes)
    peak = std::max(peak, live += change);
  return peak;
}

uint64_t getCurrentPeak(const BufferFacts &facts, const ArenaMembers &members) {
  std::vector<packing::Request> held;
  for (const Buffer *buffer : members.buffers) {
    Span span = facts.getAllocatedSpan(*buffer);
    held.push_back(
        {span.begin, int64_t(span.end) + 1, *getMaxByteSize(buffer->value)});
  }
  return getPeak(held);
}

/// Members are cut at their gaps only if that lowers the peak.
static ArenaLayout listSlots(const BufferFacts &facts,
                             const ArenaMembers &members) {
  ArenaLayout whole, cut;
  for (const Buffer *buffer : members.buffers) {
    Span life = facts.getLifetime(*buffer);
    // An empty buffer needs a byte, if the program can see its address.
    packing::Request request{life.begin, int64_t(life.end) + 1,
                             std::max<uint64_t>(*getMaxByteSize(buffer->value),
                                                buffer->isAddressObserved()),
                             getAlignment(buffer->value)};
    for (ArenaLayout *layout : {&whole, &cut}) {
      layout->slots.push_back({buffer});
      layout->requests.push_back(request);
    }
    for (auto [lastUse, overwrite] : findGaps(facts, *buffer)) {
      cut.requests.back().end = int64_t(lastUse) + 1;
      request.start = facts.timeline.getSpan(overwrite).begin;
      cut.slots.push_back({buffer, overwrite});
      cut.requests.push_back(request);
    }
  }
  if (cut.slots.size() == whole.slots.size())
    return whole;
  uint64_t sum = 0;
  for (const packing::Request &request : cut.requests)
    sum = llvm::SaturatingAdd(sum, request.size, request.alignment);
  return sum < uint64_t(1) << 62 &&
                 getPeak(cut.requests) < getPeak(whole.requests)
             ? cut
             : whole;
}

uint64_t getLowerBound(const BufferFacts &facts, const ArenaMembers &members) {
  return getPeak(listSlots(facts, members).requests);
}

Operation *findArenaStart(const BufferFacts &facts,
                          const ArenaMembers &members) {
  Block &entry = facts.getRoot()->getRegion(0).front();
  Operation *first = (*llvm::min_element(members.buffers))->op;
  Operation *ancestor = entry.findAncestorOpInBlock(*first);
  return ancestor ? ancestor : &entry.back();
}

std::string getSpaceName(Attribute memorySpace) {
  return memorySpace ? debugString(memorySpace) : "";
}

bool freesInSpace(const BufferFacts &facts, StringRef space) {
  return llvm::any_of(facts.aliases.getBuffers(), [&](const Buffer &buffer) {
    auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
    return buffer.reach.free && type &&
           StringRef(getSpaceName(type.getMemorySpace())).split(" : i").first ==
               space.split(" : i").first;
  });
}

static bool maySplit(const PlanOptions &options) {
  return options.banks != Banks::Single && options.mode != ArenaMode::Arg &&
         options.packing.algorithm != packing::Algorithm::Trivial &&
         options.packing.algorithm != packing::Algorithm::BestFit;
}

static void split(const BufferFacts &facts, ArenaLayout &layout,
                  uint64_t limit) {
  packing::Packing &packing = layout.packing;
  std::optional<packing::BankSplit> split = packing::splitIntoBanks(
      layout.requests, findHotPairs(facts, layout), packing, limit);
  if (!split)
    return;
  packing.optimal = split->height == packing.lowerBound ||
                    (packing.optimal && split->height == packing.height);
  packing.height = split->height;
  packing.offsets = std::move(split->offsets);
  layout.banks = std::move(split->sizes);
  for (auto [slot, bank] : llvm::zip(layout.slots, split->banks))
    slot.bank = bank;
}

ArenaLayout layOut(const BufferFacts &facts, const ArenaMembers &members,
                   const PlanOptions &options) {
  ArenaLayout layout = listSlots(facts, members);
  packing::Options limited = options.packing;
  limited.capacity = options.budget.get(getSpaceName(members.memorySpace));
  layout.packing = packing::pack(layout.requests, limited);
  uint64_t height = layout.packing.height;
  layout.banks = {height};
  if (maySplit(options) && layout.packing.fit == packing::Fit::Fits) {
    uint64_t spare = options.banks != Banks::Fast ? 0
                     : limited.capacity
                         ? (*limited.capacity - height) / options.sharers
                         : ~height;
    split(facts, layout, height + spare);
  }
  if (!packing::isValid(layout.requests, layout.packing))
    llvm::reportFatalInternalError("the packer made an invalid plan");
  for (const packing::Request &request : layout.requests)
    layout.alignment = std::lcm(layout.alignment, request.alignment);
  return layout;
}

} // namespace memlint
