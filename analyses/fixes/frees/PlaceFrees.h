// Puts frees where each owner's buffer stops being needed.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_PLACEFREES_H
#define MEMLINT_ANALYSES_FIXES_FREES_PLACEFREES_H

#include "analyses/fixes/edit/Editor.h"
#include "analyses/fixes/frees/Owners.h"

namespace memlint {

/// Adds the frees that the family lacks, around those that it has.
llvm::Error addMissingFrees(Editor &editor, const Owners &owners,
                            llvm::ArrayRef<const Buffer *> family);

/// Removes every free of the buffer and of those tied to it, and frees them
/// afresh.
llvm::Error replaceFrees(Editor &editor, const Owners &owners,
                         const Buffer &buffer);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_PLACEFREES_H
