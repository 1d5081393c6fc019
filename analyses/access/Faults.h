// The searches for faults in an access model. Each fault has a witness.

#ifndef MEMLINT_ANALYSES_ACCESS_FAULTS_H
#define MEMLINT_ANALYSES_ACCESS_FAULTS_H

#include "analyses/access/Query.h"

namespace memlint::access {

using Element = llvm::SmallVector<int64_t>;

struct BrokenBound {
  const Bound *bound;
  int64_t index, size;
  Witness witness;
};
/// At most one for each op, origin and kind. It reads only the bounds given, so
/// a loop nest can be checked by itself.
std::vector<BrokenBound> findBrokenBounds(const AccessModel &model,
                                          llvm::ArrayRef<Bound> bounds);

struct UnwrittenRead {
  const Access *read;
  /// Nothing if no element is written at all.
  std::optional<Element> element;
  Witness witness;
  /// The copy that brought the element from another buffer, or null.
  const Access *copy = nullptr;
  /// Whether no part of the memory has been written by then.
  bool isFirstTouch = false;
};
/// At most one for each memory, or else for each read.
std::vector<UnwrittenRead> findUnwrittenReads(const AccessModel &model,
                                              bool findsEach = false);

/// Two accesses to one element.
struct Conflict {
  /// A write.
  const Access *access;
  const Access *other;
  Element element;
  /// For a race in a loop: the loop, and the two values of its variable.
  const Scope *loop = nullptr;
  int64_t iteration = 0, otherIteration = 0;
};
/// At most one for each memory and outermost parallel op.
std::vector<Conflict> findRaces(const AccessModel &model);
/// Structured ops that read what another of their iterations writes.
std::vector<Conflict> findOperandOverlaps(const AccessModel &model);

struct Clobber {
  /// Through different slots. The write comes between the other two.
  const Access *stored, *write, *read;
  /// In the pool.
  int64_t byte;
};
/// At most one for each later slot.
std::vector<Clobber> findClobbers(const AccessModel &model);

std::vector<const Access *> findWritesToConstants(const AccessModel &model);

struct StackPeak {
  /// What the function surely takes at once, if it runs to its end.
  int64_t sureBytes = 0;

  struct Excess {
    /// The alloca that takes the most, and how often it runs.
    const StackUse *largest;
    int64_t runs;
    /// The use at which the budget is passed.
    const StackUse *last;
    int64_t bytes;
  };
  std::optional<Excess> excess;
};
StackPeak measureStack(const AccessModel &model, int64_t budget);

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_FAULTS_H
