// The code that frees an owner's buffer only when it is the owner's to free.

#ifndef MEMLINT_ANALYSES_FIXES_RELEASE_GUARDEDFREE_H
#define MEMLINT_ANALYSES_FIXES_RELEASE_GUARDEDFREE_H

#include "analyses/fixes/Editor.h"
#include "analyses/fixes/release/OwnershipFlags.h"

namespace memlint {

/// What has become of the buffer on the way to a free.
struct Handover {
  /// The names that may have it from here on.
  llvm::SmallVector<mlir::Value> others;
  /// It is still ours only if each of these flags has this value.
  llvm::SmallVector<std::pair<mlir::Value, bool>, 1> keptIf;
};

/// No lines means that the buffer is always handed over. `loc` is put after the
/// free.
llvm::Expected<Lines> writeGuardedFree(Editor &editor, const Owners &owners,
                                       OwnershipFlags &flags,
                                       const Owner &owner,
                                       const Handover &handover,
                                       llvm::StringRef loc);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_RELEASE_GUARDEDFREE_H
