// How control flow hands values on, unchanged, to new names.

#ifndef MEMLINT_ANALYSES_MODEL_FORWARDING_H
#define MEMLINT_ANALYSES_MODEL_FORWARDING_H

#include "mlir/IR/Operation.h"

namespace memlint {

/// Whether the op's region arguments and results all come from `forEachForward`
/// of the op and of its terminators.
bool hasForwardingRegions(mlir::Operation *op);

/// Calls `visit(from, to)` for each value that the op may hand on. Returns
/// false for an op that does anything else with its operands.
bool forEachForward(mlir::Operation *op,
                    llvm::function_ref<void(mlir::Value, mlir::Value)> visit);

/// The arguments of the op's successors that `forEachForward` does not cover.
llvm::SmallVector<mlir::BlockArgument>
getUnexplainedArguments(mlir::Operation *op);

/// The successors that control can really take. A coroutine that suspends goes
/// on where it resumes: its other edges only set it aside, or destroy it.
llvm::iota_range<unsigned> getTakenSuccessors(mlir::Operation *terminator);

/// Whether the op is a registered terminator that returns from `root`.
bool isExit(mlir::Operation *op, mlir::Operation *root);

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_FORWARDING_H
