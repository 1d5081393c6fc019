#include "analyses/model/Sizes.h"

#include "analyses/ops/Ops.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

namespace memlint {
namespace {

constexpr uint64_t pointerBytes = 8;
constexpr uint64_t maxBytes = std::numeric_limits<int64_t>::max();

struct ElementLayout {
  uint64_t stride;
  uint64_t alignment;
};

/// What the nearest data layout says of exactly this type, or null.
Attribute findLayoutEntry(Type type, Operation *scope) {
  for (; scope; scope = scope->getParentOp())
    for (NamedAttribute attribute : scope->getDiscardableAttrs())
      if (auto spec = dyn_cast<DataLayoutSpecInterface>(attribute.getValue()))
        for (DataLayoutEntryInterface entry : spec.getEntries())
          if (entry.getKey() == DataLayoutEntryKey(type))
            return entry.getValue();
  return {};
}

uint64_t getBitWidth(Type type, Operation *scope) {
  if (!type.isIndex())
    return type.getIntOrFloatBitWidth();
  auto width = dyn_cast_if_present<IntegerAttr>(findLayoutEntry(type, scope));
  return width && width.getValue().isStrictlyPositive()
             ? width.getValue().getLimitedValue(IntegerType::kMaxWidth)
             : 8 * pointerBytes;
}

/// In bytes; 0 if the data layout states none.
uint64_t getStatedAlignment(Type type, Operation *scope) {
  auto bits =
      dyn_cast_if_present<DenseIntElementsAttr>(findLayoutEntry(type, scope));
  return bits && !bits.empty()
             ? llvm::PowerOf2Ceil((*bits.begin()).getLimitedValue(1 << 20) / 8)
             : 0;
}

uint64_t roundToPowerOfTwoBytes(uint64_t bits) {
  return llvm::PowerOf2Ceil(std::max<uint64_t>(llvm::divideCeil(bits, 8), 1));
}

std::optional<ElementLayout> getElementLayout(Type type, Operation *scope) {
  if (type.isIntOrIndexOrFloat()) {
    uint64_t bits = getBitWidth(type, scope);
    uint64_t alignment =
        std::max(std::min<uint64_t>(roundToPowerOfTwoBytes(bits), 16),
                 getStatedAlignment(type, scope));
    return ElementLayout{llvm::alignTo(llvm::divideCeil(bits, 8), alignment),
                         alignment};
  }
  if (auto complex = dyn_cast<ComplexType>(type)) {
    std::optional<ElementLayout> part =
        getElementLayout(complex.getElementType(), scope);
    if (part)
      part->stride *= 2;
    return part;
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable() || !vector.getElementType().isIntOrIndexOrFloat())
      return std::nullopt;
    // An n-D vector becomes nested arrays of 1-D vectors.
    uint64_t lanes = vector.getRank() == 0 ? 1 : vector.getShape().back();
    uint64_t row = roundToPowerOfTwoBytes(llvm::SaturatingMultiply(
        lanes, getBitWidth(vector.getElementType(), scope)));
    return ElementLayout{
        llvm::SaturatingMultiply(row, vector.getNumElements() / lanes), row};
  }
  if (auto memref = dyn_cast<MemRefType>(type))
    return ElementLayout{(3 + 2 * memref.getRank()) * pointerBytes,
                         pointerBytes};
  return std::nullopt;
}

} // namespace

bool hasKnownSize(Type element) {
  return getElementLayout(element, nullptr).has_value();
}

std::optional<uint64_t> getElementSpan(MemRefType type) {
  if (!type.hasStaticShape())
    return std::nullopt;
  if (llvm::is_contained(type.getShape(), 0))
    return 0;
  uint64_t span = 1;
  if (type.getLayout().isIdentity()) {
    for (uint64_t size : type.getShape())
      span = llvm::SaturatingMultiply(span, size);
    return span;
  }
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  // The marker of a dynamic value is negative too.
  if (failed(type.getStridesAndOffset(strides, offset)) || offset < 0 ||
      llvm::any_of(strides, [](int64_t stride) { return stride < 0; }))
    return std::nullopt;
  span += offset;
  for (auto [size, stride] : llvm::zip(type.getShape(), strides))
    span = llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, stride, span);
  return span;
}

std::optional<uint64_t> getByteSize(Type type, Operation *scope) {
  auto memref = dyn_cast_if_present<MemRefType>(type);
  if (!memref)
    return std::nullopt;
  std::optional<ElementLayout> element =
      getElementLayout(memref.getElementType(), scope);
  std::optional<uint64_t> span = getElementSpan(memref);
  if (!element || !span)
    return std::nullopt;
  uint64_t bytes = llvm::SaturatingMultiply(*span, element->stride);
  return bytes <= maxBytes ? std::optional(bytes) : std::nullopt;
}

std::optional<uint64_t> getByteSize(Value memref) {
  return getByteSize(memref.getType(), memref.getParentBlock()->getParentOp());
}

/// Upstream bounds a loop's result as if the loop ran at least once, reads the
/// limits of an unsigned loop as signed, and reads a size past the rank.
static bool hasFalseBounds(Value value) {
  if (auto dim = value.getDefiningOp<ShapedDimOpInterface>()) {
    auto type = cast<ShapedType>(dim.getShapedValue().getType());
    std::optional<int64_t> position = getConstantIntValue(dim.getDimension());
    return !type.hasRank() || position < 0 || position >= type.getRank();
  }
  if (Operation *op = value.getDefiningOp())
    return isa<LoopLikeOpInterface>(op);
  Operation *parent = value.getParentBlock()->getParentOp();
  return parent && getRegionKind(parent) == RegionKind::For &&
         getLoopRange(parent).isUnsigned;
}

std::optional<int64_t> getUpperBound(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return constant;
  auto value = dyn_cast<Value>(index);
  if (!value || !value.getType().isIndex())
    return std::nullopt;
  // Elimination can take exponential time in the number of values.
  constexpr unsigned maxValues = 24;
  unsigned visited = 0;
  return ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, value,
      [&](Value each, std::optional<int64_t>, ValueBoundsConstraintSet &) {
        return ++visited > maxValues || hasFalseBounds(each);
      },
      /*closedUB=*/true);
}

/// A clone is allocated with no gaps, and then cast to its type.
static MemRefType getBoundedCloneType(Operation *clone, MemRefType type) {
  if (auto layout = dyn_cast<StridedLayoutAttr>(type.getLayout());
      layout && ShapedType::isDynamic(layout.getOffset()) &&
      llvm::all_of(layout.getStrides(), ShapedType::isDynamic))
    type = MemRefType::Builder(type).setLayout({});
  if (type.hasStaticShape())
    return type;
  // In a graph region, a cast can be its own source.
  constexpr unsigned maxSteps = 16;
  unsigned steps = 0;
  Value source = clone->getOperand(0);
  while (hasRole(source.getDefiningOp(), Role::Cast, Role::Clone) &&
         steps++ < maxSteps)
    source = source.getDefiningOp()->getOperand(0);
  MemRefType bounded = getDefiningOp(source, Role::Clone)
                           ? MemRefType()
                           : getBoundedType(source);
  if (!bounded || !type.getLayout().isIdentity())
    return {};
  return MemRefType::Builder(type).setShape(bounded.getShape());
}

MemRefType getBoundedType(Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (Operation *clone = getDefiningOp(memref, Role::Clone); clone && type)
    return getBoundedCloneType(clone, type);
  if (!type || type.hasStaticShape())
    return type;
  if (!type.getLayout().isIdentity())
    return {};
  SmallVector<int64_t> shape(type.getShape());
  for (auto [dimension, size] : llvm::enumerate(shape)) {
    if (!ShapedType::isDynamic(size))
      continue;
    OpFoldResult operand = getDynamicSize(memref, dimension);
    std::optional<int64_t> bound =
        operand ? getUpperBound(operand) : std::nullopt;
    if (!bound || *bound < 0)
      return {};
    size = *bound;
  }
  return MemRefType::Builder(type).setShape(shape);
}

std::optional<uint64_t> getMaxByteSize(Value memref) {
  return getByteSize(getBoundedType(memref),
                     memref.getParentBlock()->getParentOp());
}

bool isContiguous(MemRefType type) {
  if (type.getLayout().isIdentity())
    return true;
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!type.hasStaticShape() ||
      failed(type.getStridesAndOffset(strides, offset)) || offset != 0)
    return false;
  uint64_t expected = 1;
  for (auto [size, stride] :
       llvm::reverse(llvm::zip(type.getShape(), strides))) {
    if (uint64_t(stride) != expected)
      return false;
    expected = llvm::SaturatingMultiply<uint64_t>(expected, size);
  }
  return true;
}

uint64_t getAlignment(Value alloc) {
  Operation *op = alloc.getDefiningOp();
  auto attribute = op->getAttrOfType<IntegerAttr>("alignment");
  std::optional<ElementLayout> element =
      getElementLayout(cast<MemRefType>(alloc.getType()).getElementType(), op);
  return std::max<uint64_t>(attribute ? std::max<int64_t>(attribute.getInt(), 1)
                            : hasRole(op, Role::Alloca) ? 1
                                                        : mallocAlignment,
                            element ? element->alignment : 1);
}

std::string formatBytes(uint64_t bytes) {
  static constexpr StringRef units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  double amount = bytes;
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < std::size(units); ++unit)
    amount /= 1024;
  std::string number = llvm::formatv("{0:F1}", amount);
  StringRef digits = number;
  digits.consume_back(".0");
  return (digits + " " + units[unit]).str();
}

} // namespace memlint
