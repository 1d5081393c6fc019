#include "analyses/checks/Rules.h"

#include "analyses/checks/Checks.h"

namespace memlint {

static constexpr const Rule *table[] = {
#define RULE(code, object) &rules::object,
#include "analyses/common/Rules.def"
};

llvm::ArrayRef<const Rule *> getRules() { return table; }

const Rule &getRule(Code code) { return *getRules()[size_t(code)]; }

const Rule *findRule(llvm::StringRef name) {
  for (const Rule *rule : getRules())
    if (rule->name == name)
      return rule;
  return nullptr;
}

} // namespace memlint
