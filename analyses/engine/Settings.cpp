#include "analyses/engine/Settings.h"

#include "analyses/rules/Rules.h"

namespace memlint {

std::optional<Severity> Settings::getSeverity(Code code) const {
  if (auto found = severities.find(code); found != severities.end())
    return found->second;
  const Rule &rule = getRule(code);
  return profile == Profile::Strict ? rule.strictSeverity : rule.severity;
}

bool Settings::isProblem(Code code) const {
  std::optional<Severity> severity = getSeverity(code);
  return severity == Severity::Error || severity == Severity::Warning;
}

planning::Algorithm Settings::getQuickAlgorithm() const {
  return algorithm == planning::Algorithm::Exact ? planning::Algorithm::Auto
                                                 : algorithm;
}

} // namespace memlint
