// The entry point of the analyses: one verified op in, facts and remarks out.

#ifndef MEMLINT_ANALYSES_CHECKS_ANALYSIS_H
#define MEMLINT_ANALYSES_CHECKS_ANALYSIS_H

#include "analyses/checks/Remark.h"
#include "analyses/eligibility/ArenaEligibility.h"

namespace memlint {

class AccessFacts;

/// Use one from a single thread at a time. Different ones are independent.
class Analysis {
public:
  /// `root` is an op of a module, usually a function. Only `nameValue` is kept
  /// of the rest.
  Analysis(mlir::Operation *root, SummaryLookup summaries,
           const Declarations &declarations, NameValue nameValue);
  Analysis(const Analysis &) = delete;
  ~Analysis();

  /// Worked out when they are first asked for.
  const AccessFacts &getAccesses() const;

  /// That of the facts, with the elements that the function touches.
  SummaryRef getSummary() const;

  /// In the order of the rules.
  std::vector<Remark> runRules() const;

  const BufferFacts facts;
  const ArenaEligibility arenaEligibility;

private:
  uint64_t stackBudget;
  mutable std::unique_ptr<AccessFacts> accesses;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_CHECKS_ANALYSIS_H
