// Finds the ops that exist only to decide whether to free: the pointer tests,
// the calls to @dealloc_helper and the scratch that upstream's deallocation
// leaves between functions. Once the frees are gone, so can they be.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_FREEMACHINERY_H
#define MEMLINT_ANALYSES_ELIGIBILITY_FREEMACHINERY_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

/// An `scf.if` that copies a buffer unless it is owned, where it always is.
struct SettledBranch {
  mlir::Operation *op;
  /// What its results always are.
  mlir::OperandRange values;
};
std::vector<SettledBranch> findSettledBranches(const BufferFacts &facts);

/// `frees` and `settled`, the guarded frees that never run, and every op that
/// only they need. `isPinned` keeps an op that has regions.
llvm::DenseSet<mlir::Operation *>
findFreeMachinery(const BufferFacts &facts,
                  llvm::DenseSet<mlir::Operation *> frees,
                  llvm::ArrayRef<SettledBranch> settled,
                  llvm::function_ref<bool(mlir::Operation *)> isPinned);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_FREEMACHINERY_H
