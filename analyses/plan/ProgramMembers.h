// Chooses the buffers of a program's arena. A buffer that a callee returns is
// chosen only together with what each call makes of it.

#ifndef MEMLINT_ANALYSES_PLAN_PROGRAMMEMBERS_H
#define MEMLINT_ANALYSES_PLAN_PROGRAMMEMBERS_H

#include "analyses/eligibility/FreeMachinery.h"
#include "llvm/ADT/MapVector.h"

namespace memlint {

struct ProgramFunction {
  const BufferFacts *facts = nullptr;
  /// Without its `@`.
  std::string name;
  /// The calls to other functions of the program, in time order.
  llvm::MapVector<mlir::Operation *, unsigned> callees;
  /// Whether an op with regions must stay, even if it is left empty.
  std::function<bool(mlir::Operation *)> isPinned;

  // `chooseMembers` fills the rest.

  /// The allocs and clones that become slots, and the results of calls that do.
  std::vector<const Buffer *> members;
  /// For each result: the buffers that it may be.
  std::vector<llvm::SmallVector<const Buffer *>> returned;
  std::vector<SettledBranch> settled;
  /// The entries of a `bufferization.dealloc` that go, and the ops that do.
  std::vector<const FreeSite *> droppedEntries;
  llvm::DenseSet<mlir::Operation *> erased;
  /// The entry returns a copy in place of each of these, which are slots.
  std::vector<mlir::OpOperand *> copiedOut;
  /// The allocs that stay, and why.
  std::vector<std::pair<const Buffer *, std::string>> skipped;
};

/// Callees come before their callers, and the entry is last.
void chooseMembers(llvm::MutableArrayRef<ProgramFunction> program);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_PROGRAMMEMBERS_H
