// Adds up the stack that a function surely takes. An alloca counts once for
// each iteration of the loops around it, up to the first scope that may not run
// or that gives its stack back.

#include "analyses/access/Faults.h"

#include "llvm/ADT/DenseMap.h"

namespace memlint::access {

/// 0 if the scope is no sequential loop that surely runs.
static int64_t countSureRuns(const AccessModel &model, const Scope &scope) {
  int64_t limit = model.getRange(scope.limit).low;
  return scope.kind == Scope::Sequential && limit >= 0 ? limit / scope.step + 1
                                                       : 0;
}

StackPeak measureStack(const AccessModel &model, int64_t budget) {
  struct Held {
    int64_t bytes = 0, largestBytes = 0, runs = 0;
    const StackUse *largest = nullptr;
  };
  llvm::DenseMap<ScopeId, Held> heldIn;
  StackPeak peak;
  for (const StackUse &use : model.stackUses) {
    ScopeId anchor = use.scope;
    int64_t runs = 1;
    while (int64_t count = countSureRuns(model, model.scopes[anchor])) {
      runs = saturate(__int128(runs) * count);
      anchor = model.scopes[anchor].parent;
    }
    if (!use.isCall) {
      Held &held = heldIn[anchor];
      int64_t bytes = saturate(__int128(use.bytes) * runs);
      held.bytes = saturate(__int128(held.bytes) + bytes);
      if (bytes > held.largestBytes)
        held = {held.bytes, bytes, runs, &use};
    }

    Held total{use.isCall ? use.bytes : 0};
    bool isSure = true;
    for (ScopeId id = anchor; id != none; id = model.scopes[id].parent) {
      const Scope &scope = model.scopes[id];
      Held held = heldIn.lookup(id);
      int64_t bytes = saturate(__int128(total.bytes) + held.bytes);
      if (held.largestBytes > total.largestBytes)
        total = held;
      total.bytes = bytes;
      isSure &= id == 0 || scope.kind == Scope::Frame ||
                countSureRuns(model, scope) != 0;
      // Another thread has another stack.
      if (scope.kind == Scope::Task || scope.isParallel())
        break;
    }
    if (isSure)
      peak.sureBytes = std::max(peak.sureBytes, total.bytes);
    // A callee that is over the budget by itself has been told so.
    if (!peak.excess && total.bytes > budget && total.largest &&
        (!use.isCall || use.bytes <= budget) &&
        Query(model, use.scope).findSure({}))
      peak.excess = {total.largest, total.runs, &use, total.bytes};
  }
  return peak;
}

} // namespace memlint::access
