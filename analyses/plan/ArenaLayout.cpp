#include "analyses/plan/ArenaLayout.h"

#include "analyses/model/Sizes.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;

namespace memlint {

static bool isArena(const Buffer &buffer) {
  auto users = buffer.op->getUsers();
  auto isSlot = [](Operation *op) { return hasRole(op, Role::ByteView); };
  return llvm::any_of(users, isSlot) && llvm::all_of(users, [&](Operation *op) {
           return isSlot(op) || hasRole(op, Role::Dealloc);
         });
}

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
    if (buffers.size() == 1 && isArena(*buffers.front()))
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

uint64_t getCurrentPeak(const BufferFacts &facts, const ArenaMembers &members) {
  std::vector<std::pair<Time, int64_t>> changes;
  for (const Buffer *buffer : members.buffers) {
    Span span = facts.getAllocatedSpan(*buffer);
    int64_t bytes = *getByteSize(buffer->value.getType());
    changes.emplace_back(span.begin, bytes);
    changes.emplace_back(span.end + 1, -bytes);
  }
  llvm::sort(changes);
  int64_t live = 0, peak = 0;
  for (auto [time, change] : changes)
    peak = std::max(peak, live += change);
  return peak;
}

ArenaLayout layOut(const BufferFacts &facts, const ArenaMembers &members,
                   const packing::Options &options) {
  std::vector<packing::Request> requests;
  for (const Buffer *buffer : members.buffers) {
    Span life = facts.getLifetime(*buffer);
    // An empty buffer needs a byte, if the program can see its address.
    requests.push_back(
        {life.begin, int64_t(life.end) + 1,
         std::max<uint64_t>(*getByteSize(buffer->value.getType()),
                            buffer->isAddressObserved()),
         getAlignment(buffer->value)});
  }
  packing::Packing packing = packing::pack(requests, options);
  if (!packing::isValid(requests, packing))
    llvm::reportFatalInternalError("the packer made an invalid plan");

  uint64_t alignment = 1;
  for (const packing::Request &request : requests)
    alignment = std::lcm(alignment, request.alignment);
  return {std::move(requests), std::move(packing), alignment};
}

} // namespace memlint
