#include "analyses/fixes/Fixes.h"

#include "analyses/fixes/Proposals.h"

namespace memlint {

llvm::ArrayRef<const Fix *> getFixes() {
  using namespace fixes;
  static const Fix *const table[] = {
      &insertDealloc,   &removeDealloc, &sinkDealloc,
      &removeDeadAlloc, &removeClone,   &freeEarly,
      &hoist,           &arena,         &elevate};
  return table;
}

const Fix &getFix(FixId id) { return *getFixes()[size_t(id)]; }

const Fix *findFix(llvm::StringRef name) {
  for (const Fix *fix : getFixes())
    if (fix->name == name)
      return fix;
  return nullptr;
}

} // namespace memlint
