// Why a buffer's storage or its frees cannot be rewritten, in the user's words.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_OBSTACLES_H
#define MEMLINT_ANALYSES_ELIGIBILITY_OBSTACLES_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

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

/// Why dropping the buffer's frees and reusing its storage could change the
/// program, whatever that storage is. `mayEscape` accepts an escape.
std::optional<Obstacle> findLifetimeObstacle(const BufferFacts &facts,
                                             const Buffer &buffer,
                                             bool mayEscape = false);

/// The part of that which does not depend on what makes the buffer.
std::optional<Obstacle> findUseObstacle(const BufferFacts &facts,
                                        const Buffer &buffer, bool mayEscape);

/// Why the size of a `memref.alloc` is not a known constant. `mayBeBounded`
/// accepts a dynamic size that has an upper bound.
std::optional<Obstacle> findSizeObstacle(const Buffer &buffer,
                                         bool mayBeBounded = false);

/// Why one of the group's frees cannot be deleted.
std::optional<Obstacle> findFreeObstacle(const BufferFacts &facts,
                                         const Group &group);

/// Why the function may be called again while it is within `span`; or empty.
std::string findCallback(const BufferFacts &facts, Span span);

/// One clause that names the culprit, as in "it shares a free with %b, which
/// has a dynamic shape".
std::string describe(const BufferFacts &facts, const Buffer &buffer,
                     const Obstacle &obstacle);

/// `before`, the name of what may keep the buffer, `after`, and then the
/// declaration that would settle it, if there is one.
std::string blameUntimedUse(const BufferFacts &facts, const Buffer &buffer,
                            llvm::StringRef before, llvm::StringRef after = "");

/// Tells the user to declare a function, as `@f`, or an op, in quotes.
std::string adviseDeclaring(llvm::StringRef presumed);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_OBSTACLES_H
