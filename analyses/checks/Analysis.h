// The entry point of the analyses: one verified op in, facts and remarks out.

#ifndef MEMLINT_ANALYSES_CHECKS_ANALYSIS_H
#define MEMLINT_ANALYSES_CHECKS_ANALYSIS_H

#include "analyses/access/AccessFacts.h"
#include "analyses/checks/Remark.h"
#include "analyses/common/SideJob.h"
#include "analyses/eligibility/ArenaEligibility.h"
#include "analyses/ops/OpChange.h"

namespace memlint {

/// Ways to save time. They have no bearing on the results.
struct Shortcuts {
  /// Then the accesses are read on another thread, until they are asked for.
  bool hasSpareCore = false;
  /// From `takeAccesses`, or null.
  std::unique_ptr<AccessFacts> accesses;
};

/// Use one from a single thread at a time. Different ones are independent.
class Analysis {
public:
  /// `root` is an op of a module, usually a function. Only `nameValue` is kept
  /// of the rest.
  Analysis(mlir::Operation *root, SummaryLookup summaries,
           const Declarations &declarations, NameValue nameValue,
           Shortcuts shortcuts = {});
  Analysis(const Analysis &) = delete;
  ~Analysis();

  /// Worked out when they are first asked for.
  const AccessFacts &getAccesses() const;

  /// That of the facts, with the elements that the function touches.
  SummaryRef getSummary() const;

  /// In the order of the rules.
  std::vector<Remark>
  runRules(llvm::function_ref<bool(Code)> isWanted = {}) const;

  // These are for a change to the root, under the same summaries.

  /// Whether all of it still holds.
  bool survives(const OpChange &change) const;
  /// Null unless they still hold.
  std::unique_ptr<AccessFacts> takeAccesses(const OpChange &change);

private:
  std::unique_ptr<AccessFacts> readAccesses() const;
  SideJob startAccesses(Shortcuts shortcuts);

  // These come first, so that the accesses can be read while the facts are.
  const UnitModel unit;
  uint64_t stackBudget;
  mutable std::unique_ptr<AccessFacts> accesses;
  mutable SideJob accessReader;
  mutable SummaryRef summary;

public:
  const BufferFacts facts;
  const ArenaEligibility arenaEligibility;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_CHECKS_ANALYSIS_H
