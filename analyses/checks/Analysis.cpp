#include "analyses/checks/Analysis.h"

#include "analyses/checks/Rules.h"

using namespace mlir;

namespace memlint {

static ArrayRef<CheckerKind> getCheckers() {
  static const std::vector<CheckerKind> checkers = [] {
    std::vector<CheckerKind> kinds;
    for (const Rule *rule : getRules())
      if (rule->makeChecker)
        kinds.push_back(
            {rule->code, rule->blocks == Blocks::Rewrites, rule->makeChecker});
    return kinds;
  }();
  return checkers;
}

Analysis::Analysis(Operation *root, SummaryLookup summaries,
                   const Declarations &declarations, NameValue nameValue)
    : facts(root, summaries, declarations, getCheckers(), std::move(nameValue)),
      arenaEligibility(facts) {}

std::vector<Remark> Analysis::runRules() const {
  std::vector<Remark> remarks;
  for (const Rule *rule : getRules()) {
    if (rule->describe)
      for (const Fault &fault : facts.ownership.faults)
        if (fault.code == rule->code)
          remarks.push_back(rule->describe(facts, fault));
    if (rule->check)
      rule->check(*this, remarks);
  }
  return remarks;
}

} // namespace memlint
