// How often loops run.

#ifndef MEMLINT_ANALYSES_PLAN_TRIPCOUNTS_H
#define MEMLINT_ANALYSES_PLAN_TRIPCOUNTS_H

#include "analyses/model/Timeline.h"

namespace memlint {

/// Remembers its answers. Products saturate.
class TripCounts {
public:
  /// The most times that the body of `inner` runs for one run of the body of
  /// `outer`, which is null for the function. Nothing if there is no bound.
  std::optional<uint64_t> getMost(const Loop *inner,
                                  const Loop *outer = nullptr);

  /// As `getMost`, with a guess for each loop that has no bound.
  uint64_t estimate(const Loop *inner);

  /// Of this loop alone.
  std::optional<uint64_t> getOwn(const Loop &loop);

private:
  llvm::DenseMap<const Loop *, std::optional<uint64_t>> counts;
};

/// What is assumed of a loop with no bound, when ops are weighed.
constexpr uint64_t guessedTripCount = 64;

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_TRIPCOUNTS_H
