// All that is known about a unit's buffers. Rules, fixes and editor features
// read these facts, and none of them walks aliases for itself.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_BUFFERFACTS_H
#define MEMLINT_ANALYSES_SYMBOLIC_BUFFERFACTS_H

#include "analyses/model/UnitModel.h"
#include "analyses/symbolic/Ownership.h"

namespace memlint {

/// How messages name a value: with its `%`, or empty if it has no name.
using NameValue = std::function<std::string(mlir::Value)>;

class BufferFacts {
public:
  /// `unit` must outlive them.
  BufferFacts(const UnitModel &unit, llvm::ArrayRef<CheckerKind> checkers,
              NameValue nameValue);

  const Timeline &timeline;
  const EffectModel &model;
  const AliasGraph &aliases;
  const Ownership ownership;

  mlir::Operation *getRoot() const { return timeline.getRoot(); }

  const BufferVerdict &getVerdict(const Buffer &buffer) const {
    return ownership.verdicts[buffer.id];
  }

  /// Whether an op of this unit, and not a callee, allocates it on the heap.
  static bool isHeapAlloc(const Buffer &buffer);

  /// A free of a heap alloc that is in another block, or null.
  const FreeSite *findCrossBlockFree(const Buffer &buffer) const;

  /// An op that may use the buffer after it has itself ended, or null.
  mlir::Operation *findKeeper(const Buffer &buffer) const;

  /// An op that may use the buffer at a time that we cannot tell: it keeps the
  /// buffer or its address, or runs asynchronously. Null if there is none.
  mlir::Operation *findUntimedUse(const Buffer &buffer) const;

  /// The function or op that is only presumed to borrow the buffer, or to make
  /// it; empty if there is none.
  std::string getPresumed(const Buffer &buffer) const;

  /// Whether an alias comes round a loop that the buffer is allocated in, so
  /// that two instances may be alive at once.
  bool isLoopCarried(const Buffer &buffer) const;

  /// From the first use of any alias to the last, with each loop that does not
  /// allocate it counted whole. After an untimed use it lives until its free.
  Span getLifetime(const Buffer &buffer) const;

  /// From its alloc to its last free, or to the end if it may not be freed.
  Span getAllocatedSpan(const Buffer &buffer) const;

  /// A buffer from outside has its address compared, and may be one of ours.
  bool comparesStranger() const { return hasComparedStranger; }

  /// What callers are told: null for a declaration, and the unknown summary for
  /// anything else that is not a function.
  SummaryRef getSummary() const;

  std::string getName(mlir::Value value) const;

private:
  Span extendToBarrier(const Buffer &buffer, Span span) const;

  NameValue nameValue;
  bool hasComparedStranger = false;
  /// The times of the barriers that every thread passes once.
  std::vector<Time> barriers;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYMBOLIC_BUFFERFACTS_H
