// The checks of MLIR's verifier that a few new ops in verified IR call for.

#ifndef MEMLINT_ANALYSES_PARSE_PARTIALVERIFIER_H
#define MEMLINT_ANALYSES_PARSE_PARTIALVERIFIER_H

#include "mlir/IR/Operation.h"

namespace memlint {

// `ops` are new in `block`, somewhere below `root`. Neither reports an error.

/// What the verifier checks before it comes to them.
bool verifyBefore(mlir::Operation *root, mlir::Block &block,
                  llvm::ArrayRef<mlir::Operation *> ops);

/// Once each has passed `mlir::verify`: their operands, the ops that depend on
/// them, and the regions around them.
bool verifyAfter(mlir::Operation *root, mlir::Block &block,
                 llvm::ArrayRef<mlir::Operation *> ops);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARTIALVERIFIER_H
