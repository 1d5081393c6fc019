// All that is known about a unit's buffers. Rules, fixes and editor features
// read these facts, and none of them walks aliases for itself.

#ifndef MEMLINT_ANALYSES_BUFFERS_BUFFERFACTS_H
#define MEMLINT_ANALYSES_BUFFERS_BUFFERFACTS_H

#include "analyses/buffers/AliasGraph.h"
#include "analyses/buffers/ownership/Ownership.h"

namespace memlint {

/// The op's name in single quotes, for a message.
std::string quote(mlir::Operation *op);

/// Tells the user to declare a function, as `@f`, or an op, in quotes.
std::string adviseDeclaring(llvm::StringRef presumed);

/// Why a buffer cannot be given static storage.
struct Obstacle {
  /// Completes "%a ...", as in "has a dynamic shape".
  std::string reason;
  /// The buffer that the reason is about. It is another one of the group if
  /// this one is only held back by it.
  const Buffer *culprit = nullptr;
  /// The op that shows the reason.
  mlir::Operation *op = nullptr;
};

class BufferFacts {
public:
  BufferFacts(const ParsedUnit &unit, SummaryLookup summaries,
              const Declarations &declarations);

  const ParsedUnit &unit;
  const Timeline timeline;
  const EffectModel model;
  const AliasGraph aliases;
  const Ownership ownership;

  const BufferVerdict &getVerdict(const Buffer &buffer) const {
    return ownership.verdicts[buffer.id];
  }

  /// Whether an op of this unit, and not a callee, allocates it on the heap.
  static bool isHeapAlloc(const Buffer &buffer);

  /// A free of a heap alloc that is in another block, or null.
  const FreeSite *findCrossBlockFree(const Buffer &buffer) const;

  /// An op that may use the buffer at a time that we cannot tell: it keeps the
  /// buffer or its address, or runs asynchronously. Null if there is none.
  mlir::Operation *findUntimedUse(const Buffer &buffer) const;

  /// `before`, the name of what may keep the buffer, `after`, and then the
  /// declaration that would settle it, if there is one.
  std::string blameUntimedUse(const Buffer &buffer, llvm::StringRef before,
                              llvm::StringRef after = "") const;

  /// The function or op that is only presumed to borrow the buffer, or to make
  /// it; empty if there is none.
  std::string getPresumed(const Buffer &buffer) const;

  /// Why the function may be called again while it is within `span`; or empty.
  std::string findCallback(Span span) const;

  /// Whether an alias comes round a loop that the buffer is allocated in, so
  /// that two instances may be alive at once.
  bool isLoopCarried(const Buffer &buffer) const;

  /// From the first use of any alias to the last, with each loop that does not
  /// allocate it counted whole. After an untimed use it lives until its free.
  Span getLifetime(const Buffer &buffer) const;

  /// From its alloc to its last free, or to the end if it may not be freed.
  Span getAllocatedSpan(const Buffer &buffer) const;

  /// Why dropping the buffer's frees and reusing its storage could change the
  /// program, whatever that storage is. `mayEscape` accepts an escape.
  std::optional<Obstacle> findLifetimeObstacle(const Buffer &buffer,
                                               bool mayEscape = false) const;

  /// Why the size of a `memref.alloc` is not a known constant.
  static std::optional<Obstacle> findSizeObstacle(const Buffer &buffer);

  /// Why one of the group's frees cannot be deleted from the text.
  std::optional<Obstacle> findFreeObstacle(const Group &group) const;

  /// Why the buffer cannot go into an arena, its group considered.
  const std::optional<Obstacle> &getArenaObstacle(const Buffer &buffer) const;

  /// The name in the text, with its `%`.
  std::string getName(mlir::Value value) const;

  /// Where to show something about the op: its text without `loc()`, or just up
  /// to its name if it has regions.
  TextRange getRange(mlir::Operation *op) const;
  /// Where to show something about the value's definition.
  TextRange getRange(mlir::Value value) const;

  /// One clause that names the culprit, as in "it shares a free with %b, which
  /// has a dynamic shape".
  std::string describe(const Buffer &buffer, const Obstacle &obstacle) const;

private:
  std::optional<Obstacle> findOwnArenaObstacle(const Buffer &buffer) const;

  mlir::Operation *findKeeper(const Buffer &buffer) const;
  Span extendToBarrier(const Buffer &buffer, Span span) const;

  /// A buffer from outside has its address compared, and may be one of ours.
  bool comparesStranger = false;
  /// The times of the barriers that every thread passes once.
  std::vector<Time> barriers;
  mutable std::vector<std::optional<Obstacle>> arenaObstacles;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_BUFFERS_BUFFERFACTS_H
