#include "analyses/model/Sizes.h"

#include "analyses/ops/Ops.h"
#include "mlir/IR/Operation.h"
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

uint64_t getBitWidth(Type type) {
  return type.isIndex() ? 8 * pointerBytes : type.getIntOrFloatBitWidth();
}

uint64_t roundToPowerOfTwoBytes(uint64_t bits) {
  return llvm::PowerOf2Ceil(std::max<uint64_t>(llvm::divideCeil(bits, 8), 1));
}

std::optional<ElementLayout> getElementLayout(Type type) {
  if (type.isIntOrIndexOrFloat()) {
    uint64_t bits = getBitWidth(type);
    uint64_t alignment = std::min<uint64_t>(roundToPowerOfTwoBytes(bits), 16);
    return ElementLayout{llvm::alignTo(llvm::divideCeil(bits, 8), alignment),
                         alignment};
  }
  if (auto complex = dyn_cast<ComplexType>(type)) {
    std::optional<ElementLayout> part =
        getElementLayout(complex.getElementType());
    if (part)
      part->stride *= 2;
    return part;
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable() || !vector.getElementType().isIntOrIndexOrFloat())
      return std::nullopt;
    // An n-D vector becomes nested arrays of 1-D vectors.
    uint64_t lanes = vector.getRank() == 0 ? 1 : vector.getShape().back();
    uint64_t row = roundToPowerOfTwoBytes(
        llvm::SaturatingMultiply(lanes, getBitWidth(vector.getElementType())));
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
  return getElementLayout(element).has_value();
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

std::optional<uint64_t> getByteSize(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    return std::nullopt;
  std::optional<ElementLayout> element =
      getElementLayout(memref.getElementType());
  std::optional<uint64_t> span = getElementSpan(memref);
  if (!element || !span)
    return std::nullopt;
  uint64_t bytes = llvm::SaturatingMultiply(*span, element->stride);
  return bytes <= maxBytes ? std::optional(bytes) : std::nullopt;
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
      getElementLayout(cast<MemRefType>(alloc.getType()).getElementType());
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
