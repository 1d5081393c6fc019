// Finds integers that satisfy formulas. Intervals and a greedy guess settle
// most systems, and MLIR's Presburger library gets the rest. Each call has a
// step limit of its own, so that answers repeat.

#ifndef MEMLINT_ANALYSES_ACCESS_INTEGERSOLVER_H
#define MEMLINT_ANALYSES_ACCESS_INTEGERSOLVER_H

#include "analyses/access/Linear.h"
#include "llvm/ADT/ArrayRef.h"

namespace memlint::access {

/// All of its formulas must hold.
struct System {
  /// By variable.
  std::vector<Interval> ranges;
  std::vector<Formula> formulas;
};

struct Solution {
  enum Kind : uint8_t { Found, None, OverStepLimit } kind = None;
  /// By variable. It prefers values near 0.
  std::vector<int64_t> values;

  explicit operator bool() const { return kind == Found; }
};

Solution solve(const System &system);

/// Whether, for all values of `parameters` with which the system has a
/// solution, one of those satisfies `goal` too. False past the step limit.
bool alwaysAllows(const System &system, llvm::ArrayRef<Formula> goal,
                  llvm::ArrayRef<unsigned> parameters);

/// Whether each solution of `whole` is part of a solution of one of `parts`,
/// whose first variables are those of `whole`. False past the step limit.
bool isCovered(const System &whole, llvm::ArrayRef<System> parts);

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_INTEGERSOLVER_H
