// The one model of what each op does to buffers.
//
// A value carries a buffer if it is a memref, or an address that was taken
// from one. An op that the model does not know may use, keep or free what it
// is given, and its results may alias anything.

#ifndef MEMLINT_ANALYSES_BUFFERS_EFFECTS_H
#define MEMLINT_ANALYSES_BUFFERS_EFFECTS_H

#include "analyses/buffers/Timeline.h"
#include "analyses/buffers/UnitAnalysis.h"

namespace memlint {

enum class Storage : uint8_t {
  Heap,
  Stack,
  Global,
  /// Borrowed from the caller.
  Argument,
  /// From an op or a load that we cannot see through.
  Foreign,
};

/// Decides which op frees a heap buffer.
enum class Allocator : uint8_t { MemRef, Gpu, Other };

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
    /// Starts a use that may go on after the op, as a DMA does.
    Hold,
    Free,
    /// May keep `value`, or free it.
    Capture,
    Return,
    /// Stores `source` in the container `value`.
    Put,
    /// Loads `value` from the container `source`.
    Get,
  };

  Kind kind;
  Storage storage = Storage::Foreign;
  Allocator allocator = Allocator::MemRef;
  mlir::Value value;
  mlir::Value source;
};

bool isBufferType(mlir::Type type);

/// Without `@`, and with `::` between the parts of a nested symbol.
std::string getSymbolPath(mlir::SymbolRefAttr symbol);

/// The symbol path that a direct call names; empty for any other op.
std::string getCalleeName(mlir::Operation *op);

/// Whether the op calls the function that upstream's lowering of
/// `bufferization.dealloc` generates.
bool isDeallocHelperCall(mlir::Operation *op);

/// `@name : type` for a `memref.get_global`; empty for any other op.
std::string getGlobalName(mlir::Operation *op);

/// Whether the op, which may be null, gives a view with another aligned
/// pointer.
bool movesAddress(mlir::Operation *op);

/// The memref that a load or a store accesses; null for any other op.
mlir::Value getAccessedMemRef(mlir::Operation *op);

class EffectModel {
public:
  EffectModel(const Timeline &timeline, SummaryLookup summaries,
              const Declarations &declarations);

  bool hasEffect(mlir::Operation *op, Effect::Kind kind,
                 mlir::Value value = {}) const {
    return llvm::any_of(getEffects(op), [&](const Effect &effect) {
      return effect.kind == kind && (!value || effect.value == value);
    });
  }

  /// Defines come last. The root's effects define its arguments.
  llvm::ArrayRef<Effect> getEffects(mlir::Operation *op) const;

  bool carriesBuffer(mlir::Value value) const {
    return isBufferType(value.getType()) || addresses.contains(value);
  }

  /// A container is a local memref of buffers, flags, addresses or one tested
  /// integer that only loads and stores reach, so that its cells can be
  /// followed. Gives the container that `value` is or casts, or null.
  mlir::Value getContainer(mlir::Value value) const;

  /// Whether the value is a memref that only feeds a dealloc helper.
  bool isScratch(mlir::Value value) const { return scratch.contains(value); }

  /// Null unless the op is a call to a function with a summary.
  const CallSummary *getSummary(mlir::Operation *call) const;

  /// The globals that a `memref.get_global` or a call may give as this value,
  /// by `getGlobalName`.
  llvm::SmallVector<std::string, 1> getGlobals(mlir::Value value) const;

  /// The value with every view of it undone.
  mlir::Value stripViews(mlir::Value value) const;

private:
  friend class EffectBuilder;

  std::vector<Effect> effects;
  llvm::DenseMap<mlir::Operation *, std::pair<unsigned, unsigned>> slices;
  llvm::DenseSet<mlir::Value> addresses, containers, scratch;
  llvm::DenseMap<mlir::Operation *, SummaryRef> summaries;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_BUFFERS_EFFECTS_H
