// The few things that an op can do to a buffer.
//
// A value carries a buffer if it is a memref, or an address that was taken
// from one.

#ifndef MEMLINT_ANALYSES_OPS_EFFECT_H
#define MEMLINT_ANALYSES_OPS_EFFECT_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/SmallVector.h"

namespace memlint {

enum class Storage : uint8_t {
  Heap,
  Stack,
  Global,
  /// Borrowed from the caller.
  Argument,
  /// Borrowed from a callee, which will free it.
  Lent,
  /// From an op or a load that we cannot see through.
  Foreign,
};

/// Decides which op frees a heap buffer.
enum class Allocator : uint8_t {
  MemRef,
  Gpu,
  /// Its `gpu.dealloc` lowers only if it is given a token.
  GpuStream,
  Other,
};

/// The allocator of a buffer that may come from either.
inline Allocator combine(Allocator lhs, Allocator rhs) {
  return (lhs == Allocator::MemRef) == (rhs == Allocator::MemRef)
             ? std::max(lhs, rhs)
             : Allocator::Other;
}

struct Effect {
  enum Kind : uint8_t {
    /// `value` is a buffer that no earlier value names.
    Define,
    /// `value` is `source`, or a part of it.
    View,
    /// `value` may be `source`, depending on the path.
    Forward,
    Read,
    Write,
    /// Looks at sizes or at the address, and not at the contents.
    Inspect,
    TakeAddress,
    /// Tests whether it is the same buffer as others, to decide what to free.
    Compare,
    /// Promises that it is an allocation of its own.
    Isolate,
    /// Starts a use that may go on after the op, as a DMA does.
    Hold,
    Free,
    /// May keep `value`, or free it.
    Capture,
    /// The op's other effects on `value` are a convention that nothing proves.
    /// Warnings follow them. To a fix, this is a capture.
    Presume,
    Return,
    /// Stores `source` in the container `value`.
    Put,
    /// Loads `value` from the container `source`.
    Get,
  };

  Kind kind;
  Storage storage = Storage::Foreign;
  Allocator allocator = Allocator::MemRef;
  /// For a view or a forward: `value` may have another aligned pointer.
  bool isShifted = false;
  mlir::Value value;
  mlir::Value source;
  /// For a hold: a token or a handle whose end is the end of the use.
  mlir::Value until;
};

/// What a model is given to describe one op.
struct EffectList {
  /// The op's operands that carry a buffer.
  llvm::SmallVector<mlir::Value> operands;
  llvm::SmallVector<Effect> effects;

  void add(Effect::Kind kind, mlir::Value value, mlir::Value source = {}) {
    effects.push_back({.kind = kind, .value = value, .source = source});
  }
  void addToAll(Effect::Kind kind) {
    for (mlir::Value operand : operands)
      add(kind, operand);
  }
  void use(mlir::Value value) {
    add(Effect::Read, value);
    add(Effect::Write, value);
  }
  void hold(mlir::Value value, mlir::Value until = {}) {
    effects.push_back({.kind = Effect::Hold, .value = value, .until = until});
  }
  void shift(Effect::Kind kind, mlir::Value value, mlir::Value source,
             bool isShifted = true) {
    add(kind, value, source);
    effects.back().isShifted = isShifted;
  }
  void define(mlir::Value value, Storage storage,
              Allocator allocator = Allocator::MemRef) {
    effects.push_back({.kind = Effect::Define,
                       .storage = storage,
                       .allocator = allocator,
                       .value = value});
  }
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_EFFECT_H
