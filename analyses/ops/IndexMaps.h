// Ops that turn one index into several, or several into one.

#ifndef MEMLINT_ANALYSES_OPS_INDEXMAPS_H
#define MEMLINT_ANALYSES_OPS_INDEXMAPS_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"

namespace memlint {

/// From the op's operands to its results; or null.
mlir::AffineMap getIndexMap(mlir::Operation *op);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_INDEXMAPS_H
