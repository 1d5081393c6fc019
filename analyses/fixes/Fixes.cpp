#include "analyses/fixes/Fixes.h"

#include "analyses/fixes/Proposals.h"

namespace memlint {

static constexpr const Fix *table[] = {
#define FIX(id, object) &fixes::object,
#include "analyses/fixes/Fixes.def"
};

llvm::ArrayRef<const Fix *> getFixes() { return table; }

const Fix &getFix(FixId id) { return *getFixes()[size_t(id)]; }

const Fix *findFix(llvm::StringRef name) {
  for (const Fix *fix : getFixes())
    if (fix->name == name)
      return fix;
  return nullptr;
}

} // namespace memlint
