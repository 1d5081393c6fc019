#include "analyses/rules/Rules.h"

#include "analyses/rules/Checks.h"

namespace memlint {

llvm::ArrayRef<const Rule *> getRules() {
  using namespace rules;
  static const Rule *const table[] = {
      &parseError,        &verifyError,     &missingDealloc, &leakOnPath,
      &doubleFree,        &useAfterFree,    &invalidFree,    &stackEscape,
      &crossBlockDealloc, &ineligibleGroup, &notAnalysed,    &deadAlloc,
      &redundantClone,    &allocInLoop,     &allocaInLoop,   &overBudget,
      &unusedSuppression, &otherVersion};
  return table;
}

const Rule &getRule(Code code) { return *getRules()[size_t(code)]; }

const Rule *findRule(llvm::StringRef name) {
  for (const Rule *rule : getRules())
    if (rule->name == name)
      return rule;
  return nullptr;
}

std::vector<Finding> runRules(const UnitAnalysis &analysis) {
  std::vector<Finding> findings;
  for (const Rule *rule : getRules())
    if (rule->check)
      rule->check(analysis, findings);
  llvm::stable_sort(findings, [](const Finding &lhs, const Finding &rhs) {
    return lhs.range.begin < rhs.range.begin;
  });
  return findings;
}

} // namespace memlint
