// Decides whether a fault that the diagrams allow can really happen.
//
// Variables of different subjects are independent in a diagram, but `n < 5` and
// `2 * n > 20` are not. A fault is certain only if it happens however the
// subjects that may depend on each other turn out, bar one that we choose.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_JUDGE_H
#define MEMLINT_ANALYSES_SYMBOLIC_JUDGE_H

#include "analyses/symbolic/Conditions.h"

namespace memlint::symbolic {

struct Judgement {
  enum { Impossible, Possible, Certain } certainty = Impossible;
  /// The fault happens whenever it is reached.
  bool isUnconditional = false;
  /// For a certain fault: an execution that has it, and the variables in that
  /// execution that make the difference.
  Assignment witness = Assignment();
  llvm::SmallVector<Variable> deciding;
};

/// `reach` says when the op runs, which it is assumed to do sometimes.
Judgement judge(Conditions &conditions, Condition reach, Condition bad);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_JUDGE_H
