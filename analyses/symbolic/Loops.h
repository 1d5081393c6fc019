// Runs a loop of any kind, in the cheapest way that decides it.
//
// One pass serves for a loop that leaves the buffers around it as they were.
// Any other has its first iterations followed exactly, which is where faults
// are proved. The rest are covered by a fixpoint, which proves their absence.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_LOOPS_H
#define MEMLINT_ANALYSES_SYMBOLIC_LOOPS_H

#include "analyses/symbolic/Machine.h"

namespace memlint::symbolic {

/// Which iterations one pass over a loop's body stands for.
struct Pass {
  enum {
    Exact,
    /// Any one from `iteration` on.
    Onward,
    /// Likewise, but the state is only known to be right for the first.
    Blind,
  } kind;
  unsigned iteration;
};

struct Step {
  Edge again;
  llvm::SmallVector<Edge, 1> exits;
  /// The loop's results, if it leaves through one of `exits`.
  llvm::SmallVector<Node> results;
};

struct Repetition {
  /// The loop op, or the terminator of a cycle's header.
  mlir::Operation *op;
  Span span;
  mlir::ValueRange carried;
  /// The values that code after the loop can see.
  mlir::ValueRange results;
  llvm::function_ref<Step(llvm::ArrayRef<Node> carried, Pass)> step;
  /// Set for a counted loop, whose steps have no exits and whose results are
  /// its carried values.
  llvm::function_ref<Condition(unsigned iterations)> runsMoreThan = nullptr;
  /// Says that `runsMoreThan` may be asked about these numbers of iterations.
  llvm::function_ref<void(unsigned first, unsigned count)> prepare = nullptr;
  /// There is one way out, and it passes no values.
  bool hasPlainExit = true;
};

/// Binds the loop's results, and returns the edges that leave it.
llvm::SmallVector<Edge> runLoop(Machine &machine, const Repetition &loop,
                                llvm::ArrayRef<Node> initial);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_LOOPS_H
