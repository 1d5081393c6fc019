// What each op of a unit does to buffers, from the table in models/, the
// user's declarations and the callees' summaries. An op that none of them knows
// may use, keep or free what it is given, and its results may alias anything.

#ifndef MEMLINT_ANALYSES_MODEL_EFFECTS_H
#define MEMLINT_ANALYSES_MODEL_EFFECTS_H

#include "analyses/model/SummaryRef.h"
#include "analyses/model/Timeline.h"
#include "analyses/ops/Declarations.h"
#include "analyses/ops/Effect.h"

namespace memlint {

/// Without `@`, and with `::` between the parts of a nested symbol.
std::string getSymbolPath(mlir::SymbolRefAttr symbol);

/// What a call names, directly or through a constant; null for any other op.
mlir::SymbolRefAttr getCallee(mlir::Operation *op);

/// Its path, or empty.
std::string getCalleeName(mlir::Operation *op);

/// Whether the op calls the function that upstream's lowering of
/// `bufferization.dealloc` generates.
bool isDeallocHelperCall(mlir::Operation *op);

/// `@name : type` for a `memref.get_global`; empty for any other op.
std::string getGlobalName(mlir::Operation *op);

/// Whether the value is a memref of buffers.
bool holdsBuffers(mlir::Value value);

/// A call that may run code outside the file, which may call back in.
struct OutsideCall {
  mlir::Operation *op;
  /// The undeclared function that it reaches, with its `@`; or empty.
  std::string function;
};

/// An op that has effects.
struct Actor {
  mlir::Operation *op;
  llvm::ArrayRef<Effect> effects;
};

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

  /// In time order, without the root.
  llvm::ArrayRef<Actor> getActors() const { return actors; }
  llvm::ArrayRef<mlir::Operation *> getCalls() const { return calls; }

  /// Whether some op touches a memref of buffers.
  bool hasTables() const { return touchesTable; }

  bool carriesBuffer(mlir::Value value) const {
    return isBufferType(value.getType()) || addresses.contains(value);
  }

  /// A container is a local memref of buffers, flags, addresses or one tested
  /// integer that only loads and stores reach, so that its cells can be
  /// followed; or a variable that is given an address. Gives the container that
  /// `value` is or casts, or null.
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

  /// Whether the value may have another aligned pointer than its source.
  bool isShifted(mlir::Value value) const { return shifted.contains(value); }

  /// For a `Presume` effect: the function, as `@f`, or the op, in quotes, that
  /// the user would have to declare.
  std::string getPresumed(mlir::Operation *op, mlir::Value value) const;

  /// Whether the op stops the program, so that nothing after it can leak.
  bool isDeadEnd(mlir::Operation *op) const { return deadEnds.contains(op); }

  /// Whether the op's effects are those that the user or a runtime declares.
  bool isDeclared(mlir::Operation *op) const { return declared.contains(op); }

  /// Whether the op calls a function of which nothing is known but its type.
  bool isExternalCall(mlir::Operation *op) const {
    return externalCalls.contains(op);
  }

  /// An op at which the unit returns, to go on later; null if there is none.
  mlir::Operation *getSuspension() const { return suspension; }

  /// In time order.
  llvm::ArrayRef<OutsideCall> getOutsideCalls() const { return outsideCalls; }

private:
  friend class EffectBuilder;

  std::vector<Effect> effects;
  std::vector<Actor> actors;
  std::vector<mlir::Operation *> calls;
  bool touchesTable = false;
  llvm::DenseMap<mlir::Operation *, std::pair<unsigned, unsigned>> slices;
  llvm::DenseSet<mlir::Value> addresses, containers, scratch, shifted;
  llvm::DenseSet<mlir::Operation *> deadEnds, declared, externalCalls;
  mlir::Operation *suspension = nullptr;
  std::vector<OutsideCall> outsideCalls;
  llvm::DenseMap<mlir::Operation *, SummaryRef> summaries;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_EFFECTS_H
