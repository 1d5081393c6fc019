// Puts frees where each owner's buffer stops being needed.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_PLACEFREES_H
#define MEMLINT_ANALYSES_FIXES_FREES_PLACEFREES_H

#include "analyses/fixes/frees/EdgeCode.h"
#include "analyses/fixes/frees/Owners.h"

namespace memlint {

/// Adds the frees that the buffers lack, around those that they have. They must
/// be whole families.
llvm::Error addMissingFrees(Editor &editor, const Owners &owners,
                            llvm::ArrayRef<const Buffer *> buffers);

/// Adds the frees that the family lacks. It replaces those that are there if
/// they cannot be completed, or if that saves many.
llvm::Error freeFamily(Editor &editor, const Owners &owners,
                       llvm::ArrayRef<const Buffer *> family);

/// The edges that `freeFamily` would split, if it would only add frees. It
/// spoils the editor, and takes names from its context.
std::vector<BlockEdge> findSplitEdges(Editor &editor, const Owners &owners,
                                      llvm::ArrayRef<const Buffer *> family);

/// Removes every free of the buffer and of those tied to it, and frees them
/// afresh.
llvm::Error replaceFrees(Editor &editor, const Owners &owners,
                         const Buffer &buffer);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_PLACEFREES_H
