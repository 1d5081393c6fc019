// Whether one buffer can serve every iteration of the loops around its alloc.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_HOISTING_H
#define MEMLINT_ANALYSES_ELIGIBILITY_HOISTING_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

struct Hoisting {
  /// The outermost loop that the alloc can leave; null if there is a refusal.
  mlir::Operation *loop = nullptr;
  /// The ops that work out its size inside that loop, and then the alloc.
  llvm::SmallVector<mlir::Operation *> moved;
  /// The loop gives the buffer as a result, so its last free stays where it is.
  bool isResult = false;
  /// Completes "%a ...".
  std::string refusal;
};

/// Nothing unless the buffer is a `memref.alloc` in a loop, or a
/// `memref.alloca` that piles up in one.
std::optional<Hoisting> findHoisting(const BufferFacts &facts,
                                     const Buffer &buffer);

/// Whether the loop gives an alloca's memory back in each iteration.
bool isScopedWithin(const Buffer &buffer, const Loop &loop,
                    const Timeline &timeline);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_HOISTING_H
