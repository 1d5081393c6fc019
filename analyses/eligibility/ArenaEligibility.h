// Which allocs can become slots of an arena.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_ARENAELIGIBILITY_H
#define MEMLINT_ANALYSES_ELIGIBILITY_ARENAELIGIBILITY_H

#include "analyses/eligibility/Obstacles.h"

namespace memlint {

/// Why a buffer that is made where this one is cannot share an allocation.
std::optional<Obstacle> findPlaceObstacle(const BufferFacts &facts,
                                          const Buffer &buffer);

/// Why an alloc's type or place keeps it from being a view of an arena.
std::optional<Obstacle> findSlotObstacle(const BufferFacts &facts,
                                         const Buffer &buffer);

class ArenaEligibility {
public:
  explicit ArenaEligibility(const BufferFacts &facts) : facts(facts) {}

  /// Why the buffer cannot go into an arena, its group considered.
  const std::optional<Obstacle> &getObstacle(const Buffer &buffer) const;

  const BufferFacts &facts;

private:
  /// By buffer id, once any was asked for.
  mutable std::vector<std::optional<Obstacle>> obstacles;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_ARENAELIGIBILITY_H
