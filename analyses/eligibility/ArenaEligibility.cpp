#include "analyses/eligibility/ArenaEligibility.h"

#include "analyses/model/Sizes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint {

/// An arena is allocated on every call, and more than this may well fail.
static constexpr uint64_t maxConditionalBytes = uint64_t(4) << 30;

std::optional<Obstacle> findPlaceObstacle(const BufferFacts &facts,
                                          const Buffer &buffer) {
  auto because = [&](std::string reason, Operation *op = nullptr) {
    return Obstacle{std::move(reason), &buffer, op ? op : buffer.op};
  };
  if (!isa<FunctionOpInterface>(facts.timeline.getRoot()))
    return because("is not in a function");
  if (Operation *parent = facts.timeline.getConcurrentParent(buffer.getBlock()))
    return because("is allocated inside " + quote(parent) +
                       ", which may run in parallel",
                   parent);
  if (Operation *op = facts.model.getSuspension())
    return because("is in a function that suspends, and returns before its "
                   "work is done",
                   op);
  if (Operation *op = buffer.reach.isolated)
    return because("is promised to be an allocation of its own", op);
  return std::nullopt;
}

std::optional<Obstacle> findSlotObstacle(const BufferFacts &facts,
                                         const Buffer &buffer) {
  auto because = [&](std::string reason) {
    return Obstacle{std::move(reason), &buffer, buffer.op};
  };
  auto type = cast<MemRefType>(buffer.value.getType());
  if (std::optional<Obstacle> obstacle =
          findSizeObstacle(buffer, /*mayBeBounded=*/true))
    return obstacle;
  if (!isContiguous(getBoundedType(buffer.value)))
    return because("has a layout that is not contiguous");
  // The packer needs the sum of all sizes to fit too.
  uint64_t bytes = *getMaxByteSize(buffer.value);
  if (bytes + getAlignment(buffer.value) >=
      (uint64_t(1) << 62) / facts.aliases.getBuffers().size())
    return because("has a size that could make the arena overflow 64 bits");
  if (std::optional<Obstacle> obstacle = findPlaceObstacle(facts, buffer))
    return obstacle;
  if (bytes > maxConditionalBytes &&
      (!type.hasStaticShape() ||
       buffer.getBlock() != &facts.getRoot()->getRegion(0).front()))
    return because("has over 4 GiB, which not every call needs");
  return std::nullopt;
}

static std::optional<Obstacle> findOwnArenaObstacle(const BufferFacts &facts,
                                                    const Buffer &buffer) {
  if (hasRole(buffer.op, Role::Alloc))
    if (std::optional<Obstacle> obstacle = findSlotObstacle(facts, buffer))
      return obstacle;
  return findLifetimeObstacle(facts, buffer);
}

const std::optional<Obstacle> &
ArenaEligibility::getObstacle(const Buffer &buffer) const {
  if (!obstacles.empty())
    return obstacles[buffer.id];

  obstacles.resize(facts.aliases.getBuffers().size());
  for (const Group &group : facts.aliases.getGroups()) {
    std::optional<Obstacle> shared;
    for (const Buffer *member : group.buffers) {
      obstacles[member->id] = findOwnArenaObstacle(facts, *member);
      if (!shared)
        shared = obstacles[member->id];
    }
    if (!shared && !group.buffers.empty())
      shared = findFreeObstacle(facts, group);
    for (const Buffer *member : group.buffers)
      if (!obstacles[member->id])
        obstacles[member->id] = shared;
  }
  return obstacles[buffer.id];
}

} // namespace memlint
