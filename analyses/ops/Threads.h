// The loops whose iterations may run at once, and what may order them.

#ifndef MEMLINT_ANALYSES_OPS_THREADS_H
#define MEMLINT_ANALYSES_OPS_THREADS_H

#include "analyses/ops/Ops.h"

namespace memlint {

struct ParallelLoop {
  /// The tightest result of the map, or `value` if that is null.
  struct Bound {
    mlir::OpFoldResult value;
    mlir::AffineMap map;
    mlir::ValueRange operands;
  };
  struct Dimension {
    /// Null in a kernel, where only ops give it.
    mlir::Value index;
    Bound lower;
    /// Empty if not known.
    Bound upper;
    mlir::OpFoldResult step;
    /// Another name for the upper bound, or null.
    mlir::Value size;
  };
  /// For a grid: its workgroups along x, y and z, and then their threads.
  llvm::SmallVector<Dimension> dimensions;
  bool isGrid = false;
  bool includesUpper = false;
  /// What is made in this op is each thread's own. Null if it is the loop.
  mlir::Operation *team = nullptr;
  /// The body's arguments that each workgroup, or each thread, has anew.
  llvm::ArrayRef<mlir::BlockArgument> workgroupBuffers, threadBuffers;
};
std::optional<ParallelLoop> getParallelLoop(mlir::Operation *op);

/// An op that asks for an index or a size of the grid around it.
struct GridQuery {
  enum Kind : uint8_t { Index, Size, GlobalIndex } kind;
  /// Into `ParallelLoop::dimensions`; the thread's, for a global index.
  unsigned dimension;
};
std::optional<GridQuery> getGridQuery(mlir::Operation *op);

/// Whether the op only says how the one op in its region runs.
bool isWrapper(mlir::Operation *op);

/// Whether the op may make one thread wait for another.
bool maySynchronise(mlir::Operation *op);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_THREADS_H
