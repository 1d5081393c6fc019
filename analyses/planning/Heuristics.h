// Packers that place each item once and never go back.

#ifndef MEMLINT_ANALYSES_PLANNING_HEURISTICS_H
#define MEMLINT_ANALYSES_PLANNING_HEURISTICS_H

#include "analyses/planning/Problem.h"

namespace memlint::planning {

/// In time order, each into the smallest hole that holds it, as malloc would.
Offsets packBestFit(const Problem &problem);

/// In the given order of item indices, each at the lowest free offset. Adds a
/// measure of the work done to `steps`.
Offsets packFirstFit(const Problem &problem, std::span<const int> order,
                     uint64_t &steps);

/// Replaces `best` with the lowest of several first-fit plans, if that is
/// lower. Stops once `best` is no higher than `goal`.
void improveByFirstFit(const Problem &problem, uint64_t goal, Offsets &best);

} // namespace memlint::planning

#endif // MEMLINT_ANALYSES_PLANNING_HEURISTICS_H
