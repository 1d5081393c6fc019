// What an edit has done to the ops of a unit that was changed in place.

#ifndef MEMLINT_ANALYSES_OPS_OPCHANGE_H
#define MEMLINT_ANALYSES_OPS_OPCHANGE_H

#include "mlir/IR/Operation.h"

namespace memlint {

struct OpChange {
  /// What has come or gone. Each includes those before it.
  enum class Extent { Nothing, FreesAndReals, Anything };

  Extent extent = Extent::Nothing;
  /// The floating-point constants that are the same ops with other values.
  llvm::SmallVector<mlir::Operation *, 1> retuned;

  void noteAddedOrRemoved(mlir::Operation *op);
};

/// Whether the op is a constant of a floating-point type.
bool isRealConstant(mlir::Operation *op);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_OPCHANGE_H
