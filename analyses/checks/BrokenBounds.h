// The wording of `out-of-bounds` and `misaligned-access`.

#ifndef MEMLINT_ANALYSES_CHECKS_BROKENBOUNDS_H
#define MEMLINT_ANALYSES_CHECKS_BROKENBOUNDS_H

#include "analyses/checks/Witnesses.h"

namespace memlint::rules {

/// In parts, as the op that is named may be in another function.
struct BoundWording {
  Code code;
  /// Follows the op's name. For `out-of-bounds`, the buffer's name follows it.
  std::string complaint;
  /// Such as `when %i is 8, it reaches index 8 ...`.
  std::string evidence;

  std::string getMessage(llvm::StringRef actor, llvm::StringRef buffer) const;
};

BoundWording describeBound(const BufferFacts &facts,
                           const access::BrokenBound &fault);

/// One remark for each op. For a callee's bound, that op is the call, and the
/// engine moves it to the access.
void addBrokenBounds(const Analysis &analysis, Code code,
                     std::vector<Remark> &remarks);

} // namespace memlint::rules

#endif // MEMLINT_ANALYSES_CHECKS_BROKENBOUNDS_H
