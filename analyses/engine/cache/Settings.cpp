#include "analyses/engine/cache/Settings.h"

#include "analyses/checks/Rules.h"

namespace memlint {

std::optional<Severity> Settings::getSeverity(Code code) const {
  if (auto found = severities.find(code); found != severities.end())
    return found->second;
  const Rule &rule = getRule(code);
  if (rule.isOffByDefault)
    return std::nullopt;
  return profile == Profile::Strict ? rule.strictSeverity : rule.severity;
}

bool Settings::isProblem(Code code) const {
  std::optional<Severity> severity = getSeverity(code);
  return severity == Severity::Error || severity == Severity::Warning;
}

packing::Algorithm Settings::getQuickAlgorithm() const {
  return algorithm == packing::Algorithm::Exact ? packing::Algorithm::Auto
                                                : algorithm;
}

PlanOptions Settings::getPlanOptions() const {
  return {.packing = {algorithm},
          .mode = arenaMode,
          .banks = banks,
          .budget = memoryBudget,
          .entry = entry,
          .neverFreed = neverFreed};
}

PlanOptions Settings::getQuickPlanOptions() const {
  // `Auto` banks change no size, and `Fast` ones spend only what is spare.
  return {.packing = {getQuickAlgorithm()},
          .mode = arenaMode,
          .banks = Banks::Single,
          .advises = false};
}

} // namespace memlint
