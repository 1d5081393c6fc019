#include "analyses/eligibility/Gaps.h"

#include "analyses/ops/Elementwise.h"

using namespace mlir;

namespace memlint {

SmallVector<ContentGap> findGaps(const BufferFacts &facts,
                                 const Buffer &buffer) {
  Block *block = buffer.getBlock();
  auto overwrites = [&](Operation *op) {
    return op->getBlock() == block && op != buffer.reach.firstUse.op &&
           getOverwrittenOperand(op) == buffer.value;
  };
  if (llvm::none_of(buffer.value.getUsers(), overwrites) ||
      facts.findUntimedUse(buffer) || buffer.isAddressObserved() ||
      buffer.reach.stored || buffer.visibility != Visibility::Program ||
      !cast<MemRefType>(buffer.value.getType()).getLayout().isIdentity())
    return {};

  // Each use ties the time from where its operand was made up to itself.
  struct Tie {
    Span span;
    Operation *overwrite;
    bool isAccess;
  };
  const Timeline &timeline = facts.timeline;
  SmallVector<Tie> ties;
  for (Value alias : facts.aliases.getAliases(buffer.value)) {
    for (Operation *user : alias.getUsers()) {
      if (hasRole(user, Role::Dealloc))
        continue;
      Operation *outer = block->findAncestorOpInBlock(*user);
      if (!outer || user->getNumSuccessors() != 0)
        return {};
      Span span = timeline.getSpan(outer);
      if (alias != buffer.value)
        span.begin = std::min(span.begin, timeline.getTime(alias));
      bool isAccess = facts.model.hasEffect(user, Effect::Read, alias) ||
                      facts.model.hasEffect(user, Effect::Write, alias);
      ties.push_back(
          {span, alias == buffer.value && overwrites(user) ? user : nullptr,
           isAccess});
    }
  }
  // Any other use within the overwriting op comes first, and closes the gap.
  llvm::sort(ties, [](const Tie &lhs, const Tie &rhs) {
    return std::pair(lhs.span.begin, lhs.overwrite != nullptr) <
           std::pair(rhs.span.begin, rhs.overwrite != nullptr);
  });

  SmallVector<ContentGap> gaps;
  Time end = 0;
  std::optional<Time> lastUse;
  for (const Tie &tie : ties) {
    if (tie.overwrite && lastUse && end < tie.span.begin &&
        *lastUse + 1 < tie.span.begin)
      gaps.push_back({*lastUse, tie.overwrite});
    end = std::max(end, tie.span.end);
    if (tie.isAccess)
      lastUse = std::max(lastUse.value_or(0), tie.span.end);
  }
  return gaps;
}

} // namespace memlint
