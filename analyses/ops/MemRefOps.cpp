#include "analyses/ops/Table.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::memref;

namespace memlint {

FlatSymbolRefAttr getGlobalSymbol(Operation *getGlobal) {
  return cast<GetGlobalOp>(getGlobal).getNameAttr();
}

bool mayBeInitialised(Operation *getGlobal) {
  auto global = SymbolTable::lookupNearestSymbolFrom<GlobalOp>(
      getGlobal, getGlobalSymbol(getGlobal));
  return !global || global.getConstant() ||
         (!global.isExternal() && !global.isUninitialized());
}

namespace models {

template <Storage storage>
static void describeDefinition(Operation *op, EffectList &list) {
  list.addToAll(Effect::Capture);
  list.define(op->getResult(0), storage);
}

static void describeRealloc(Operation *op, EffectList &list) {
  list.add(Effect::Free, op->getOperand(0));
  list.define(op->getResult(0), Storage::Heap);
}

static void describeByteView(Operation *op, EffectList &list) {
  describeAsView(op, list);
  list.effects.front().isShifted =
      !matchPattern(cast<ViewOp>(op).getByteShift(), m_Zero());
}

static void describeDistinctObjects(Operation *op, EffectList &list) {
  list.addToAll(Effect::Isolate);
  for (auto [from, to] : llvm::zip(op->getOperands(), op->getResults()))
    list.add(Effect::View, to, from);
}

static void describeAddress(Operation *op, EffectList &list) {
  list.addToAll(Effect::TakeAddress);
  describeAsView(op, list);
}

static void describeDmaStart(Operation *op, EffectList &list) {
  auto start = cast<DmaStartOp>(op);
  list.add(Effect::Read, start.getSrcMemRef());
  list.add(Effect::Write, start.getDstMemRef());
  list.use(start.getTagMemRef());
  list.addToAll(Effect::Hold);
}

static std::optional<Access> getTag(Operation *op) {
  if (auto start = dyn_cast<DmaStartOp>(op))
    return Access{start.getTagMemRef(), {}, {}, start.getTagIndices()};
  if (auto wait = dyn_cast<DmaWaitOp>(op))
    return Access{wait.getTagMemRef(), {}, {}, wait.getTagIndices()};
  return std::nullopt;
}

/// For an op whose dynamic sizes are its operands from `first` on.
template <unsigned first>
static OpFoldResult getSizeOperand(Operation *op, unsigned dimension) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  return op->getOperand(first + type.getDynamicDimIndex(dimension));
}

static OpFoldResult getSliceSize(Operation *op, unsigned dimension) {
  auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
  SmallVector<OpFoldResult> sizes = slice.getMixedSizes();
  return sizes.size() ==
                 size_t(cast<MemRefType>(op->getResult(0).getType()).getRank())
             ? sizes[dimension]
             : OpFoldResult();
}

static const OpModel ops[] = {
    {.name = "alloc",
     .role = Role::Alloc,
     .describe = describeDefinition<Storage::Heap>,
     .getDynamicSize = getSizeOperand<0>},
    {.name = "alloca",
     .role = Role::Alloca,
     .describe = describeDefinition<Storage::Stack>,
     .getDynamicSize = getSizeOperand<0>},
    {.name = "realloc",
     .role = Role::Realloc,
     .describe = describeRealloc,
     .getDynamicSize = getSizeOperand<1>},
    {"get_global", Role::GetGlobal, describeDefinition<Storage::Global>},
    {"dealloc", Role::Dealloc},
    {"load", Role::Load},
    {"store", Role::Store},
    {"dim", Role::Dim, describeAsInspected},
    {"rank", Role::Rank, describeAsInspected},
    {"prefetch", Role::None, describeAsInspected},
    {"cast", Role::Cast, describeAsView},
    {"assume_alignment", Role::None, describeAsView},
    {"collapse_shape", Role::None, describeAsView},
    {"expand_shape", Role::None, describeAsView},
    {"extract_strided_metadata", Role::None, describeAsView},
    {"reshape", Role::None, describeAsView},
    {"transpose", Role::None, describeAsView},
    {.name = "subview",
     .describe = describeAsView,
     .getDynamicSize = getSliceSize},
    {.name = "reinterpret_cast",
     .describe = describeAsView,
     .getDynamicSize = getSliceSize},
    {.name = "view",
     .role = Role::ByteView,
     .describe = describeByteView,
     .getDynamicSize = getSizeOperand<2>},
    {"distinct_objects", Role::None, describeDistinctObjects},
    {"extract_aligned_pointer_as_index", Role::None, describeAddress},
    {.name = "dma_start",
     .describe = describeDmaStart,
     .findEndOfHold = [](Operation *op) { return findDmaWait(op, getTag); }},
    {"dma_wait", Role::None, describeAsUsed},
    {.name = "alloca_scope",
     .role = Role::AllocaScope,
     .regions = RegionKind::Scope},
};

const DialectModel memref{.name = "memref",
                          .isRead = true,
                          .ops = ops,
                          .regions = RegionKind::Parallel};

} // namespace models
} // namespace memlint
