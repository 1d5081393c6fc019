// Makes a function's summary, and applies one at a call.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_CALLS_H
#define MEMLINT_ANALYSES_SYMBOLIC_CALLS_H

#include "analyses/model/CallSummary.h"
#include "analyses/symbolic/Machine.h"

namespace memlint::symbolic {

/// `exit` joins the function's returns. Objects before `firstLocal` are its
/// arguments and the globals.
SummaryRef summarise(Machine &machine, const Edge &exit, ObjectId firstLocal);

/// Uses and frees the call's arguments, and binds its results.
void applySummary(Machine &machine, mlir::Operation *call,
                  const CallSummary &summary);

inline bool hasFormula(const Subject &subject) {
  return subject.formula != nullptr;
}

/// The condition for some value of every subject that `isKept` rejects. Those
/// that it accepts must have formulas.
InputCondition
toInputCondition(Conditions &conditions, Condition node,
                 llvm::function_ref<bool(const Subject &)> isKept);

/// Marks the faults of a private function that only some arguments set off, and
/// says which such faults of its callees it sets off itself.
void findLatentFaults(Machine &machine, Ownership &result);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_CALLS_H
