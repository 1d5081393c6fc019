// How many bytes the LLVM lowering gives a buffer on a 64-bit target, or under
// its module's data layout. MLIR's DataLayout class is no help: it ends the
// process on element types that it lacks.

#ifndef MEMLINT_ANALYSES_MODEL_SIZES_H
#define MEMLINT_ANALYSES_MODEL_SIZES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"

#include <optional>
#include <string>

namespace memlint {

/// The bytes from the first element's allocation to the end of the last.
/// Nothing if the shape, the strides or the element's size is not known, or if
/// the size overflows a signed 64-bit integer.
/// `scope` is an op in the module whose data layout applies.
std::optional<uint64_t> getByteSize(mlir::Type type,
                                    mlir::Operation *scope = nullptr);
/// Under the data layout of the module that the value is in.
std::optional<uint64_t> getByteSize(mlir::Value memref);

/// The most that an index can be, where upstream's value bounds prove it.
std::optional<int64_t> getUpperBound(mlir::OpFoldResult index);

/// The memref's type with each dynamic size at its upper bound; or null.
mlir::MemRefType getBoundedType(mlir::Value memref);
/// The bytes of that type.
std::optional<uint64_t> getMaxByteSize(mlir::Value memref);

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
