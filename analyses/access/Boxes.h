// Sets of elements, as an interval in each dimension.

#ifndef MEMLINT_ANALYSES_ACCESS_BOXES_H
#define MEMLINT_ANALYSES_ACCESS_BOXES_H

#include "analyses/access/Linear.h"

namespace memlint::access {

using Box = llvm::SmallVector<Interval>;

bool overlap(const Box &lhs, const Box &rhs);

/// If that leaves too many boxes, it drops some.
void subtract(std::vector<Box> &boxes, const Box &hole);

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_BOXES_H
