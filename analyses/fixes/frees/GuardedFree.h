// The code that frees an owner's buffer only when it is the owner's to free.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_GUARDEDFREE_H
#define MEMLINT_ANALYSES_FIXES_FREES_GUARDEDFREE_H

#include "analyses/fixes/edit/Editor.h"
#include "analyses/fixes/frees/OwnershipFlags.h"
#include "analyses/model/CallSummary.h"

namespace memlint {

/// What has become of the buffer on the way to a free.
struct Handover {
  /// The names that may have it from here on.
  llvm::SmallVector<mlir::Value> others;
  /// It is still ours only if each of these flags has this value.
  llvm::SmallVector<std::pair<mlir::Value, bool>, 1> keptIf;
};

/// A flag among the call's operands or results, and the value that it has in
/// exactly the outcomes that `matches` accepts.
std::optional<std::pair<mlir::Value, bool>> findDecidingFlag(
    mlir::Operation *call, const CallSummary &summary,
    llvm::function_ref<bool(const CallSummary::Outcome &)> matches);

/// The ops that give a buffer back to that allocator.
Lines writeFree(Editor &editor, Allocator allocator, mlir::Value value,
                llvm::StringRef loc);

/// What all the frees that one fix writes have in common.
struct FreeWriter {
  Editor &editor;
  const Owners &owners;
  /// The groups whose frees the fix removes.
  llvm::SmallDenseSet<unsigned> erasedGroups;
  /// It is put after each free.
  std::string loc;
  OwnershipFlags flags{editor};
};

/// No lines means that the buffer is always handed over.
llvm::Expected<Lines> writeGuardedFree(FreeWriter &writer, const Owner &owner,
                                       const Handover &handover);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_GUARDEDFREE_H
