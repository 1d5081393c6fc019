#include "analyses/checks/Analysis.h"

#include "analyses/access/AccessFacts.h"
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
      arenaEligibility(facts), stackBudget(declarations.stackBudget) {}

Analysis::~Analysis() = default;

const AccessFacts &Analysis::getAccesses() const {
  if (!accesses)
    accesses = std::make_unique<AccessFacts>(facts, stackBudget);
  return *accesses;
}

SummaryRef Analysis::getSummary() const {
  SummaryRef summary = facts.getSummary();
  if (!summary || summary->isUnknown)
    return summary;
  auto whole = std::make_shared<CallSummary>(*summary);
  whole->accesses.summary = getAccesses().summarise();
  return whole;
}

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
