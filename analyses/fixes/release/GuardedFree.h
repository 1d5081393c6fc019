// The code that frees an owner's buffer only when it is the owner's to free.

#ifndef MEMLINT_ANALYSES_FIXES_RELEASE_GUARDEDFREE_H
#define MEMLINT_ANALYSES_FIXES_RELEASE_GUARDEDFREE_H

#include "analyses/fixes/Editor.h"
#include "analyses/fixes/release/Owners.h"

namespace memlint {

/// `others` are the names that may have the buffer from here on. No lines means
/// that one of them always does. `loc` is put after the free.
llvm::Expected<Lines> writeGuardedFree(Editor &editor, const Owners &owners,
                                       const Owner &owner,
                                       llvm::ArrayRef<mlir::Value> others,
                                       llvm::StringRef loc);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_RELEASE_GUARDEDFREE_H
