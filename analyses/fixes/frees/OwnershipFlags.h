// A flag on the stack that says whether a name owns its buffer, for when
// neither a condition of the program nor an address does.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_OWNERSHIPFLAGS_H
#define MEMLINT_ANALYSES_FIXES_FREES_OWNERSHIPFLAGS_H

#include "analyses/fixes/edit/Editor.h"
#include "analyses/fixes/frees/Owners.h"

namespace memlint {

class OwnershipFlags {
public:
  explicit OwnershipFlags(Editor &editor) : editor(editor) {}

  /// The name of the owner's `memref<i1>`, which the first call adds along with
  /// its stores. Nothing if some way into the owner is neither always nor never
  /// a buffer that it owns.
  std::optional<std::string> get(const Owner &owner);

private:
  Editor &editor;
  llvm::DenseMap<mlir::Value, std::string> names;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_OWNERSHIPFLAGS_H
