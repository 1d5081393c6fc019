// What an edit has done to the ops of a unit that was changed in place.

#ifndef MEMLINT_ANALYSES_OPS_OPCHANGE_H
#define MEMLINT_ANALYSES_OPS_OPCHANGE_H

#include "mlir/IR/Operation.h"

namespace memlint {

struct OpChange {
  /// What has come or gone. Each includes those before it.
  enum class Extent { IdleOps, Frees, Anything };

  Extent extent = Extent::IdleOps;
  /// Some op has come or gone that `mayNameFunction`, or that suspends.
  bool mayChangeCalls = false;
  /// The floating-point constants that are the same ops with other values.
  llvm::SmallVector<mlir::Operation *, 1> retuned;

  /// Call it while the op stands in the unit, with all its uses.
  void noteAddedOrRemoved(mlir::Operation *op,
                          llvm::ArrayRef<mlir::Operation *> others);
};

/// Whether the op is a constant of a floating-point type.
bool isRealConstant(mlir::Operation *op);

/// A scalar constant, or arithmetic on floats, whose result nothing uses. A new
/// line starts as one. The analyses pass over these.
bool isIdle(mlir::Operation *op);

bool mayNameFunction(mlir::Operation *op);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_OPCHANGE_H
