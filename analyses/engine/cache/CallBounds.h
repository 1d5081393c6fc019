// Where the bounds stand that calls may break, and the calls that break them.
// A summary has no ranges, so that moving a callee's lines costs its callers no
// work. The report joins the two.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_CALLBOUNDS_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_CALLBOUNDS_H

#include "analyses/placing/UnitAnalysis.h"

namespace memlint {

/// An access, or a call that leads to one.
struct BoundSite {
  TextRange range;
  /// For a call: its symbol, and the position among that function's `open`.
  std::string callee;
  unsigned origin = 0;
  /// For an access: the names of its op and of its buffer.
  std::string actor, buffer;
};

struct BreakingCall {
  BoundSite call;
  /// As in `BoundWording`.
  Code code;
  std::string complaint, evidence;
};

struct CallBounds {
  /// One for each bound of the unit's summary.
  std::vector<BoundSite> open;
  std::vector<BreakingCall> broken;
};

CallBounds recordCallBounds(const UnitAnalysis &analysis);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_CALLBOUNDS_H
