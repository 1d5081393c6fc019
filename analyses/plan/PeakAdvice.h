// Says what would lower an arena's peak.

#ifndef MEMLINT_ANALYSES_PLAN_PEAKADVICE_H
#define MEMLINT_ANALYSES_PLAN_PEAKADVICE_H

#include "analyses/plan/ArenaLayout.h"

namespace memlint {

struct PeakAdvice {
  mlir::Operation *op;
  std::string message;
};

/// Only changes that lower the peak of live bytes are named.
std::vector<PeakAdvice> adviseOnPeak(const ArenaEligibility &eligibility,
                                     const ArenaLayout &layout);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_PEAKADVICE_H
