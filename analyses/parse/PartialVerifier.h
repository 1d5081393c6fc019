// Runs MLIR's verifier in parts: around a few new ops, or on two threads.

#ifndef MEMLINT_ANALYSES_PARSE_PARTIALVERIFIER_H
#define MEMLINT_ANALYSES_PARSE_PARTIALVERIFIER_H

#include "mlir/IR/Operation.h"

namespace memlint {

// None of these reports an error.

/// It has a terminator, or needs none.
bool isProperlyEnded(mlir::Block &block);

/// Gives the ops of the body in which symbol uses remain to be checked. Nothing
/// if there is an error, or the op is not a function that can be shared out.
std::optional<llvm::SmallVector<mlir::Operation *>>
verifyOnTwoCores(mlir::Operation *root);

/// Whether the op, or one in it, has a verifier that may look further than its
/// operands' sources and the ops around and in it. These checks then fall
/// short.
bool hasFarsightedVerifier(mlir::Operation *op);

// Here `ops` are new in `block`, somewhere below `root`.

/// What the verifier checks before it comes to them.
bool verifyBefore(mlir::Operation *root, mlir::Block &block,
                  llvm::ArrayRef<mlir::Operation *> ops);

/// Once each has passed `mlir::verify`: their operands, the ops that depend on
/// them, and the regions around them.
bool verifyAfter(mlir::Operation *root, mlir::Block &block,
                 llvm::ArrayRef<mlir::Operation *> ops);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARTIALVERIFIER_H
