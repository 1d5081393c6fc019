#include "analyses/engine/cache/CallBounds.h"

#include "analyses/checks/BrokenBounds.h"

namespace memlint {

static BoundSite findSite(const UnitAnalysis &analysis,
                          const access::Bound &bound) {
  TextRange range = analysis.getRange(bound.op);
  if (bound.origin != access::none)
    return {range, getCalleeName(bound.op), bound.origin};
  return {.range = range,
          .actor = rules::nameActor(bound.op),
          .buffer = analysis.getFacts().getName(bound.view)};
}

CallBounds recordCallBounds(const UnitAnalysis &analysis) {
  CallBounds result;
  const AccessFacts &accesses = analysis.getAccesses();
  for (const access::Bound *bound : accesses.getOpenBounds())
    result.open.push_back(findSite(analysis, *bound));
  for (const access::BrokenBound &fault : accesses.getBrokenBounds()) {
    if (fault.bound->origin == access::none)
      continue;
    auto [code, complaint, evidence] =
        rules::describeBound(analysis.getFacts(), fault);
    result.broken.push_back({findSite(analysis, *fault.bound), code,
                             std::move(complaint), std::move(evidence)});
  }
  return result;
}

} // namespace memlint
