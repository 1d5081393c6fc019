#include "analyses/plan/ArenaLayout.h"

#include "analyses/model/Sizes.h"
#include "analyses/plan/Pools.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;

namespace memlint {

/// Time order differs from it only where blocks are not written as they run.
static void sortInSourceOrder(const BufferFacts &facts,
                              std::vector<const Buffer *> &buffers) {
  if (llvm::none_of(facts.timeline.getOps(),
                    std::mem_fn(&Operation::hasSuccessors)))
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

static std::vector<packing::Request> getRequests(const BufferFacts &facts,
                                                 const ArenaMembers &members) {
  std::vector<packing::Request> requests;
  for (const Buffer *buffer : members.buffers) {
    Span life = facts.getLifetime(*buffer);
    // An empty buffer needs a byte, if the program can see its address.
    requests.push_back({life.begin, int64_t(life.end) + 1,
                        std::max<uint64_t>(*getMaxByteSize(buffer->value),
                                           buffer->isAddressObserved()),
                        getAlignment(buffer->value)});
  }
  return requests;
}

uint64_t getLowerBound(const BufferFacts &facts, const ArenaMembers &members) {
  return getPeak(getRequests(facts, members));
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

ArenaLayout layOut(const BufferFacts &facts, const ArenaMembers &members,
                   const PlanOptions &options) {
  std::vector<packing::Request> requests = getRequests(facts, members);
  packing::Options limited = options.packing;
  limited.capacity = options.budget.get(getSpaceName(members.memorySpace));
  packing::Packing packing = packing::pack(requests, limited);
  if (!packing::isValid(requests, packing))
    llvm::reportFatalInternalError("the packer made an invalid plan");

  uint64_t alignment = 1;
  for (const packing::Request &request : requests)
    alignment = std::lcm(alignment, request.alignment);
  return {std::move(requests), std::move(packing), alignment};
}

} // namespace memlint
