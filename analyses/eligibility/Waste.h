// Buffers that the program could do without.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_WASTE_H
#define MEMLINT_ANALYSES_ELIGIBILITY_WASTE_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

/// If the alloc is only ever written: its views and the ops that write it,
/// which can all go with it and its frees.
std::optional<llvm::SmallVector<mlir::Operation *>>
findDeadOps(const BufferFacts &facts, const Buffer &buffer);

/// If the buffer is a clone that can be merged with its source: the one free
/// that goes with it.
const FreeSite *findFreeOfRedundantClone(const BufferFacts &facts,
                                         const Buffer &buffer);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_WASTE_H
