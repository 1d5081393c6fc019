// Which elements an op touches, and how a view finds them in its source.

#ifndef MEMLINT_ANALYSES_OPS_INDEXING_H
#define MEMLINT_ANALYSES_OPS_INDEXING_H

#include "analyses/ops/Ops.h"
#include "mlir/IR/SymbolTable.h"

namespace memlint {

/// A load, a store or an atomic update, of one element or of a vector.
struct ElementAccess {
  /// The vector's extent along one dimension of the memref.
  struct Lanes {
    unsigned dimension;
    int64_t count;
    /// Lanes past the end of the memref are left out.
    bool isClipped = false;
  };

  mlir::Value memref;
  /// Null if `indices` need none.
  mlir::AffineMap map;
  mlir::ValueRange indices;
  /// An atomic update has both.
  mlir::Value loaded, stored;
  /// In the order of the mask's dimensions.
  llvm::SmallVector<Lanes, 2> lanes;
  mlir::Value mask;
  /// The lanes lie next to each other in memory, and may run on into the next
  /// row.
  bool isContiguous = false;
  /// In bytes; 0 if the op states none.
  int64_t alignment = 0;
};
std::optional<ElementAccess> getElementAccess(mlir::Operation *op);

/// For a mask that is set below a limit in each dimension: those limits.
std::optional<llvm::SmallVector<mlir::OpFoldResult>>
getMaskLimits(mlir::Value mask);

/// Whether the op only masks the one op in its region.
bool isMasking(mlir::Operation *op);
/// The value as it is known outside any such op.
mlir::Value getUnmasked(mlir::Value value);

/// Whether the op may well ignore the operand, or some lanes of it.
bool mayIgnore(mlir::OpOperand &operand);
/// Whether the op takes some lanes of a vector, and drops the rest.
bool picksLanes(mlir::Operation *op);
/// Whether the atomic update may set bits whatever they were before.
bool mayOverwrite(mlir::Operation *update);
/// Whether the op gives back the stack taken since its operand was made.
bool restoresStack(mlir::Operation *op);
/// Whether constant bounds make a loop of kind `For` run at least once.
bool surelyRuns(mlir::Operation *loop);

/// An op that is a loop nest over its operands: most of `linalg`, and copies.
struct StructuredOp {
  struct Operand {
    mlir::Value value;
    /// From the loops to its indices.
    mlir::AffineMap map;
    bool isOutput;
    /// What the body calls its element; null if there is no body.
    mlir::Value element;
    /// For an output that is a plain copy: the position of the input.
    std::optional<unsigned> copied;
  };
  unsigned loops = 0;
  llvm::SmallVector<Operand, 3> operands;
  /// It may go on after the op.
  bool isAsync = false;
};
std::optional<StructuredOp> getStructuredOp(mlir::Operation *op);
/// For an op that gives a counter of the structured op around it: which.
std::optional<unsigned> getLoopIndex(mlir::Operation *op);

/// Whether 0 is the neutral start for what the op does with an accumulator.
bool isSum(mlir::OpOperand &accumulator);

/// One side of a DMA: `count` elements in a row.
struct DmaSide {
  mlir::Value memref;
  mlir::AffineMap map;
  mlir::ValueRange indices;
  /// Null if they are strided.
  mlir::Value count;
};
/// Empty for any other op.
llvm::SmallVector<DmaSide, 2> getDmaSides(mlir::Operation *op);

/// How result 0 shows operand 0.
struct ViewShape {
  enum Kind : uint8_t {
    Same,
    Slice,
    /// Offset and strides count from the start of the allocation.
    Reinterpret,
    Collapse,
    Expand,
    Transpose,
    Bytes,
    /// The base, and then the offset, the sizes and the strides.
    Metadata,
  };
  Kind kind;
  llvm::SmallVector<mlir::OpFoldResult> offsets, sizes, strides;
  /// For each dimension of the result of a slice or a transpose, the source's.
  /// For a reshape: for each dimension of the higher rank, that of the lower.
  llvm::SmallVector<unsigned> dimensions;
  /// In bytes; 0 if the op promises none.
  int64_t alignment = 0;
};
std::optional<ViewShape> getViewShape(mlir::Operation *op);

struct GlobalFacts {
  bool isConstant = false;
  int64_t alignment = 1;
};
GlobalFacts getGlobalFacts(mlir::Operation *getGlobal,
                           mlir::SymbolTableCollection &tables);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_INDEXING_H
