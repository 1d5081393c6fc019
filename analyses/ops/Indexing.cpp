#include "analyses/ops/Indexing.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;

namespace memlint {

static bool isNamed(Operation *op, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, op->getName().getStringRef());
}

static int64_t getStatedAlignment(Operation *op) {
  auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
  return alignment ? alignment.getInt() : 0;
}

/// A vector lies along the last dimensions, unless it is itself the element.
static std::optional<ElementAccess> addLanes(ElementAccess access) {
  auto memref = cast<MemRefType>(access.memref.getType());
  auto vector = cast<VectorType>(
      (access.loaded ? access.loaded : access.stored).getType());
  if (memref.getElementType() == vector)
    return access;
  if (vector.isScalable() || vector.getRank() > memref.getRank() ||
      isa<VectorType>(memref.getElementType()))
    return std::nullopt;
  access.isContiguous =
      vector.getRank() == 1 && memref.getLayout().isIdentity();
  unsigned dimension = memref.getRank() - vector.getRank();
  for (int64_t count : vector.getShape())
    access.lanes.push_back({dimension++, count});
  return access;
}

static std::optional<ElementAccess> getTransfer(VectorTransferOpInterface op) {
  auto memref = dyn_cast<MemRefType>(op.getBase().getType());
  if (!memref || isa<VectorType>(memref.getElementType()) ||
      op.getVectorType().isScalable())
    return std::nullopt;
  ElementAccess access{op.getBase(), {}, op.getIndices()};
  (isa<vector::TransferReadOp>(*op) ? access.loaded : access.stored) =
      op.getVector();
  access.mask = op.getMask();
  for (auto [index, result] :
       llvm::enumerate(op.getPermutationMap().getResults()))
    if (auto dimension = dyn_cast<AffineDimExpr>(result))
      access.lanes.push_back({dimension.getPosition(),
                              op.getVectorType().getDimSize(index),
                              !op.isDimInBounds(index)});
  llvm::sort(access.lanes,
             [](auto lhs, auto rhs) { return lhs.dimension < rhs.dimension; });
  return access;
}

static std::optional<ElementAccess> findElementAccess(Operation *op) {
  Value result = op->getNumResults() == 1 ? op->getResult(0) : Value();
  if (std::optional<Access> access = getAccess(op)) {
    if (!isa<MemRefType>(access->memref.getType()))
      return std::nullopt;
    return ElementAccess{access->memref, access->map, access->operands, result,
                         access->stored};
  }
  if (auto update = dyn_cast<memref::AtomicRMWOp>(op))
    return {{update.getMemref(), {}, update.getIndices(), result, result}};
  if (auto update = dyn_cast<memref::GenericAtomicRMWOp>(op))
    return {{update.getMemref(), {}, update.getIndices(), result, result}};
  if (auto load = dyn_cast<affine::AffineVectorLoadOp>(op))
    return addLanes(
        {load.getMemRef(), load.getAffineMap(), load.getIndices(), result});
  if (auto store = dyn_cast<affine::AffineVectorStoreOp>(op))
    return addLanes({store.getMemRef(), store.getAffineMap(),
                     store.getIndices(), Value(), store.getValueToStore()});
  if (auto load = dyn_cast<vector::LoadOp>(op))
    return addLanes({load.getBase(), {}, load.getIndices(), result});
  if (auto store = dyn_cast<vector::StoreOp>(op))
    return addLanes(
        {store.getBase(), {}, store.getIndices(), {}, store.getValueToStore()});
  if (auto load = dyn_cast<vector::MaskedLoadOp>(op))
    return addLanes({.memref = load.getBase(),
                     .indices = load.getIndices(),
                     .loaded = result,
                     .mask = load.getMask()});
  if (auto store = dyn_cast<vector::MaskedStoreOp>(op))
    return addLanes({.memref = store.getBase(),
                     .indices = store.getIndices(),
                     .stored = store.getValueToStore(),
                     .mask = store.getMask()});
  if (isa<vector::TransferReadOp, vector::TransferWriteOp>(op))
    return getTransfer(cast<VectorTransferOpInterface>(op));
  return std::nullopt;
}

std::optional<ElementAccess> getElementAccess(Operation *op) {
  std::optional<ElementAccess> access = findElementAccess(op);
  if (!access)
    return access;
  access->alignment = getStatedAlignment(op);
  if (auto masking = dyn_cast_if_present<vector::MaskOp>(op->getParentOp()))
    access->mask = masking.getMask();
  return access;
}

std::optional<SmallVector<OpFoldResult>> getMaskLimits(Value mask) {
  if (auto created = mask.getDefiningOp<vector::CreateMaskOp>())
    return SmallVector<OpFoldResult>(created.getOperands());
  if (auto constant = mask.getDefiningOp<vector::ConstantMaskOp>())
    return getAsIndexOpFoldResult(mask.getContext(),
                                  constant.getMaskDimSizes());
  if (auto type = dyn_cast<VectorType>(mask.getType());
      type && matchPattern(mask, m_One()))
    return getAsIndexOpFoldResult(mask.getContext(), type.getShape());
  return std::nullopt;
}

bool isMasking(Operation *op) { return isa<vector::MaskOp>(op); }

Value getUnmasked(Value value) {
  auto result = dyn_cast<OpResult>(value);
  Operation *parent = result ? result.getOwner()->getParentOp() : nullptr;
  return parent && isMasking(parent)
             ? parent->getResult(result.getResultNumber())
             : value;
}

bool mayIgnore(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (hasRole(op, Role::Select))
    return operand.getOperandNumber() != 0;
  // A bit field is stored by clearing its bits and then setting them.
  if (isa<arith::AndIOp>(op) &&
      llvm::all_of(op->getUsers(), llvm::IsaPred<arith::OrIOp>))
    return true;
  if (!isa<VectorType>(operand.get().getType()))
    return false;
  return isa<vector::MaskOp>(op->getParentOp()) ||
         !(op->hasTrait<OpTrait::Elementwise>() ||
           isa<vector::ReductionOp, vector::MultiDimReductionOp,
               vector::ContractionOp, vector::OuterProductOp, vector::PrintOp>(
               op) ||
           isNamed(op, {"func.return"}));
}

bool picksLanes(Operation *op) {
  return isa<vector::ExtractOp, vector::ExtractStridedSliceOp,
             vector::ShuffleOp, vector::CompressStoreOp>(op);
}

bool mayOverwrite(Operation *update) {
  auto atomic = dyn_cast<memref::AtomicRMWOp>(update);
  return atomic && (atomic.getKind() == arith::AtomicRMWKind::assign ||
                    atomic.getKind() == arith::AtomicRMWKind::andi);
}

bool surelyRuns(Operation *loop) {
  auto getConstant = [](const LoopRange::Bound &bound) {
    return !bound.map ? getConstantIntValue(bound.operands[0])
           : bound.map.isSingleConstant()
               ? std::optional(bound.map.getSingleConstantResult())
               : std::nullopt;
  };
  LoopRange range = getLoopRange(loop);
  std::optional<int64_t> lower = getConstant(range.lower);
  return lower && lower < getConstant(range.upper) &&
         (!range.isUnsigned || lower >= 0);
}

bool restoresStack(Operation *op) {
  return isNamed(op, {"llvm.intr.stackrestore"});
}

static StructuredOp describeCopy(Value source, Value target) {
  unsigned rank = cast<MemRefType>(target.getType()).getRank();
  auto map = AffineMap::getMultiDimIdentityMap(rank, target.getContext());
  return {rank, {{source, map, false}, {target, map, true, {}, 0}}};
}

std::optional<StructuredOp> getStructuredOp(Operation *op) {
  if (isNamed(op, {"memref.copy", "bufferization.clone", "gpu.memcpy"})) {
    SmallVector<Value, 2> buffers;
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      if (isa<MemRefType>(value.getType()))
        buffers.push_back(value);
    if (buffers.size() != 2)
      return std::nullopt;
    bool isReversed = isDeviceOp(op);
    StructuredOp copy = describeCopy(buffers[isReversed], buffers[!isReversed]);
    copy.isAsync = bool(getCompletionToken(op));
    return copy;
  }
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  if (!linalgOp)
    return std::nullopt;
  StructuredOp result{linalgOp.getNumLoops()};
  Block *body = linalgOp.getBlock();
  for (auto [operand, map] :
       llvm::zip(op->getOpOperands(), linalgOp.getIndexingMapsArray())) {
    unsigned position = operand.getOperandNumber();
    if (map.getNumSymbols() != 0 || position >= body->getNumArguments())
      return std::nullopt;
    StructuredOp::Operand &entry = result.operands.emplace_back(
        StructuredOp::Operand{operand.get(), map, linalgOp.isDpsInit(&operand),
                              body->getArgument(position)});
    if (!entry.isOutput)
      continue;
    auto yielded = dyn_cast<BlockArgument>(
        linalgOp.getMatchingYieldValue(&operand)->get());
    if (yielded && yielded.getOwner() == body &&
        yielded.getArgNumber() <= position)
      entry.copied = yielded.getArgNumber();
  }
  return result;
}

std::optional<unsigned> getLoopIndex(Operation *op) {
  if (!isNamed(op, {"linalg.index"}))
    return std::nullopt;
  return op->getAttrOfType<IntegerAttr>("dim").getInt();
}

bool isSum(OpOperand &accumulator) {
  Operation *op = accumulator.getOwner();
  unsigned position = accumulator.getOperandNumber();
  if (auto kind = op->getAttrOfType<vector::CombiningKindAttr>("kind");
      kind && kind.getValue() != vector::CombiningKind::ADD)
    return false;
  if (isNamed(op, {"math.fma", "vector.fma", "vector.contract",
                   "vector.outerproduct"}))
    return position == 2;
  if (isa<vector::MultiDimReductionOp, vector::ReductionOp>(op))
    return position == 1;
  if (isa<arith::SubFOp, arith::SubIOp>(op))
    return position == 0;
  return isa<arith::AddFOp, arith::AddIOp, arith::OrIOp, arith::XOrIOp,
             arith::MaxUIOp>(op);
}

SmallVector<DmaSide, 2> getDmaSides(Operation *op) {
  if (auto dma = dyn_cast<memref::DmaStartOp>(op)) {
    Value count = dma.isStrided() ? Value() : dma.getNumElements();
    return {{dma.getSrcMemRef(), {}, dma.getSrcIndices(), count},
            {dma.getDstMemRef(), {}, dma.getDstIndices(), count}};
  }
  if (auto dma = dyn_cast<affine::AffineDmaStartOp>(op)) {
    Value count = dma.isStrided() ? Value() : dma.getNumElements();
    return {{dma.getSrcMemRef(), dma.getSrcMap(), dma.getSrcIndices(), count},
            {dma.getDstMemRef(), dma.getDstMap(), dma.getDstIndices(), count}};
  }
  return {};
}

static SmallVector<unsigned> getGroups(ArrayRef<ReassociationIndices> groups) {
  SmallVector<unsigned> dimensions;
  for (auto [index, group] : llvm::enumerate(groups))
    dimensions.append(group.size(), index);
  return dimensions;
}

std::optional<ViewShape> getViewShape(Operation *op) {
  using namespace memref;
  if (isa<CastOp, MemorySpaceCastOp>(op))
    return ViewShape{ViewShape::Same};
  if (auto assume = dyn_cast<AssumeAlignmentOp>(op))
    return ViewShape{.kind = ViewShape::Same,
                     .alignment = assume.getAlignment()};
  if (auto slice = dyn_cast<SubViewOp>(op)) {
    ViewShape shape{ViewShape::Slice, slice.getMixedOffsets(),
                    slice.getMixedSizes(), slice.getMixedStrides()};
    llvm::SmallBitVector dropped = slice.getDroppedDims();
    for (unsigned dimension : llvm::seq(shape.sizes.size()))
      if (!dropped.test(dimension))
        shape.dimensions.push_back(dimension);
    return shape;
  }
  if (auto cast = dyn_cast<ReinterpretCastOp>(op))
    return ViewShape{ViewShape::Reinterpret, cast.getMixedOffsets(),
                     cast.getMixedSizes(), cast.getMixedStrides()};
  if (auto collapse = dyn_cast<CollapseShapeOp>(op))
    return ViewShape{.kind = ViewShape::Collapse,
                     .dimensions =
                         getGroups(collapse.getReassociationIndices())};
  if (auto expand = dyn_cast<ExpandShapeOp>(op))
    return ViewShape{.kind = ViewShape::Expand,
                     .sizes = getMixedValues(expand.getStaticOutputShape(),
                                             expand.getOutputShape(),
                                             op->getContext()),
                     .dimensions = getGroups(expand.getReassociationIndices())};
  if (auto transpose = dyn_cast<TransposeOp>(op)) {
    ViewShape shape{ViewShape::Transpose};
    AffineMap permutation = transpose.getPermutation();
    for (unsigned result : llvm::seq(permutation.getNumResults()))
      shape.dimensions.push_back(permutation.getDimPosition(result));
    return shape;
  }
  if (auto view = dyn_cast<ViewOp>(op))
    return ViewShape{ViewShape::Bytes, {view.getByteShift()}};
  if (isa<ExtractStridedMetadataOp>(op))
    return ViewShape{ViewShape::Metadata};
  return std::nullopt;
}

GlobalFacts getGlobalFacts(Operation *getGlobal,
                           SymbolTableCollection &tables) {
  auto global = tables.lookupNearestSymbolFrom<memref::GlobalOp>(
      getGlobal, getGlobalSymbol(getGlobal));
  if (!global)
    return {};
  return {global.getConstant(), int64_t(global.getAlignment().value_or(1))};
}

} // namespace memlint
