// How many bytes the LLVM lowering gives a buffer on a 64-bit target. MLIR's
// DataLayout is no help: it ends the process on element types that it lacks.

#ifndef MEMLINT_ANALYSES_MODEL_SIZES_H
#define MEMLINT_ANALYSES_MODEL_SIZES_H

#include "mlir/IR/BuiltinTypes.h"

#include <optional>
#include <string>

namespace memlint {

/// The bytes from the first element's allocation to the end of the last.
/// Nothing if the shape, the strides or the element's size is not known, or if
/// the size overflows a signed 64-bit integer.
std::optional<uint64_t> getByteSize(mlir::Type type);

bool hasKnownSize(mlir::Type element);

/// The elements that a memref of static shape and strides spans, from index 0
/// of its allocation.
std::optional<uint64_t> getElementSpan(mlir::MemRefType type);

/// Whether the elements lie in row-major order from offset 0, with no gaps.
bool isContiguous(mlir::MemRefType type);

constexpr uint64_t mallocAlignment = 16;

/// The alloc's attribute, or else what its allocator gives it. It is never less
/// than the element's own.
uint64_t getAlignment(mlir::Value alloc);

/// Such as `12 B` or `1.5 KiB`.
std::string formatBytes(uint64_t bytes);

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_SIZES_H
