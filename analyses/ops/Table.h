// The table of dialects and their ops. It fails closed: an op's declared
// effects count as proof only in a dialect that was read op by op, and an
// operand that nothing explains may be kept or freed.

#ifndef MEMLINT_ANALYSES_OPS_TABLE_H
#define MEMLINT_ANALYSES_OPS_TABLE_H

#include "analyses/ops/Effect.h"
#include "analyses/ops/Ops.h"

namespace memlint {

using Describe = void (*)(mlir::Operation *, EffectList &);

/// Having a row makes an op's declared effects trusted, in any dialect.
struct OpModel {
  /// Without the dialect.
  llvm::StringRef name;
  Role role = Role::None;
  /// Takes the place of the declared effects.
  Describe describe = nullptr;
  std::optional<RegionKind> regions;

  // The functions of Ops.h that differ between ops of one role.
  LoopRange (*getLoopRange)(mlir::Operation *) = nullptr;
  llvm::StringRef (*getPredicate)(mlir::Operation *) = nullptr;
  mlir::OpFoldResult (*getDynamicSize)(mlir::Operation *, unsigned) = nullptr;
  mlir::Operation *(*findEndOfHold)(mlir::Operation *) = nullptr;
};

struct DialectModel {
  llvm::StringRef name;
  /// Every op that takes a memref was read, and those whose declared effects
  /// are missing or mislead have a row.
  bool isRead = false;
  llvm::ArrayRef<OpModel> ops;
  /// For ops with no row.
  Describe describe = nullptr;
  RegionKind regions = RegionKind::Detached;
  bool isDevice = false;

  bool (*endsWithItsRegions)(mlir::Operation *) = nullptr;
  mlir::Value (*getCompletionToken)(mlir::Operation *) = nullptr;
  bool (*dependsOn)(mlir::Operation *, mlir::Value) = nullptr;
  Visibility (*getVisibility)(mlir::Attribute) = nullptr;
};

/// Null for a dialect that upstream does not have.
const DialectModel *findDialectModel(llvm::StringRef name);

/// Describes an op that neither calls, nor hands values on, nor is declared.
void describeOp(mlir::Operation *op, EffectList &list);

namespace models {

extern const DialectModel acc, affine, amdgpu, arith, async, bufferization,
    builtin, cf, func, gpu, index, llvmIR, memref, nvgpu, nvvm, omp, rocdl, scf,
    spirv;
/// The dialects that need no file of their own.
llvm::ArrayRef<DialectModel> getPlainDialects();

// What the rows share.

void describeAsDeclared(mlir::Operation *op, EffectList &list);
/// As declared, and the use goes on for an unknown time.
void describeAsHeld(mlir::Operation *op, EffectList &list);
void describeAsKept(mlir::Operation *op, EffectList &list);
void describeAsUsed(mlir::Operation *op, EffectList &list);
void describeAsInspected(mlir::Operation *op, EffectList &list);
/// Result 0 is a view of operand 0.
void describeAsView(mlir::Operation *op, EffectList &list);

/// Where a DMA op finds its tag.
using GetTag = std::optional<Access> (*)(mlir::Operation *);
/// The wait that ends a transfer, told by its tag's memref and indices.
mlir::Operation *findDmaWait(mlir::Operation *start, GetTag getTag);

} // namespace models
} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_TABLE_H
