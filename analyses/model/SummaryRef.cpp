#include "analyses/model/SummaryRef.h"

#include "analyses/model/CallSummary.h"

namespace memlint {

bool isSameSummary(const SummaryRef &lhs, const SummaryRef &rhs) {
  return lhs == rhs || (lhs && rhs && *lhs == *rhs);
}

SummaryRef getUnknownSummary() {
  static const SummaryRef summary =
      std::make_shared<CallSummary>(CallSummary{.isUnknown = true});
  return summary;
}

SummaryRef getInitialSummary() {
  static const SummaryRef summary = std::make_shared<CallSummary>();
  return summary;
}

SummaryRef dropUnsettled(const SummaryRef &summary) {
  if (!summary)
    return summary;
  auto copy = std::make_shared<CallSummary>(*summary);
  copy->latentFaults.clear();
  copy->hazards.clear();
  copy->changesOtherSlots |= !copy->slots.empty();
  copy->slots.clear();
  copy->accesses = {};
  copy->returnsIf = {.root = 1};
  return copy;
}

SummaryRef keepLatentFaults(const SummaryRef &summary, bool isWithinCycle) {
  if (!hasLatentFaults(summary))
    return dropUnsettled(summary);
  auto copy = std::make_shared<CallSummary>(*dropUnsettled(summary));
  copy->latentFaults = summary->latentFaults;
  copy->isWithinCycle = isWithinCycle;
  return copy;
}

bool hasLatentFaults(const SummaryRef &summary) {
  return summary && !summary->latentFaults.empty();
}

} // namespace memlint
