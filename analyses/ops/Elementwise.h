// What the planner must know of ops that sweep over whole buffers.

#ifndef MEMLINT_ANALYSES_OPS_ELEMENTWISE_H
#define MEMLINT_ANALYSES_OPS_ELEMENTWISE_H

#include "mlir/IR/Operation.h"

#include <optional>

namespace memlint {

/// How often a structured op runs its payload, with `guess` for each dynamic
/// range. Nothing for any other op.
std::optional<uint64_t> countIterations(mlir::Operation *op, uint64_t guess);

/// The operand of which the op writes every element and reads none; or null.
mlir::Value getOverwrittenOperand(mlir::Operation *op);

/// The inputs that could be that operand too: they have its type, and the op
/// reads each element only to compute the one in the same place.
llvm::SmallVector<mlir::Value> getReusableInputs(mlir::Operation *op);

/// The global that is the op's only source of data, if it is constant and the
/// op writes the same into its overwritten operand on each run; or null.
mlir::FlatSymbolRefAttr getConstantSource(mlir::Operation *op);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_ELEMENTWISE_H
