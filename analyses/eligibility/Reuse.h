// Finds the elementwise ops that can write into an input that dies there.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_REUSE_H
#define MEMLINT_ANALYSES_ELIGIBILITY_REUSE_H

#include "analyses/eligibility/ArenaEligibility.h"

namespace memlint {

struct Reuse {
  mlir::Operation *op;
  const Buffer *input;
  const Buffer *output;
  /// The first buffer of the chain of reuses, whose alloc serves them all.
  const Buffer *root;
};

/// In time order. They can be applied together, or any one alone.
std::vector<Reuse> findReuses(const ArenaEligibility &eligibility);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_REUSE_H
