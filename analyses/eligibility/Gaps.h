// Finds where a buffer holds nothing that is still needed.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_GAPS_H
#define MEMLINT_ANALYSES_ELIGIBILITY_GAPS_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

/// From just after a use, up to an op that overwrites the whole buffer.
struct ContentGap {
  Time lastUse;
  /// It is in the alloc's block. From it on, the buffer is reached only through
  /// the alloc's own result, so a new value can take over there.
  mlir::Operation *overwrite;
};

/// In time order. The buffer must be eligible for an arena.
llvm::SmallVector<ContentGap> findGaps(const BufferFacts &facts,
                                       const Buffer &buffer);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_GAPS_H
