// Packers that place each item once and never go back.

#ifndef MEMLINT_ANALYSES_PACKING_HEURISTICS_H
#define MEMLINT_ANALYSES_PACKING_HEURISTICS_H

#include "analyses/packing/Problem.h"

namespace memlint::packing {

/// In time order, each into the smallest hole that holds it, as malloc would.
Offsets packBestFit(const Problem &problem);

/// Replaces `best` with the lowest of several plans that put each item in turn
/// at the lowest free offset, if that is lower. Stops once `best` reaches
/// `goal`.
void improveByFirstFit(const Problem &problem, uint64_t goal, Offsets &best);

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_HEURISTICS_H
