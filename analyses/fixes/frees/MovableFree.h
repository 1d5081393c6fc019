// A free that can move within its block, with the conditions around it.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_MOVABLEFREE_H
#define MEMLINT_ANALYSES_FIXES_FREES_MOVABLEFREE_H

#include "analyses/fixes/edit/Editor.h"

namespace memlint {

struct MovableFree {
  const FreeSite *site;
  /// The free, or the outermost `scf.if` that holds nothing else.
  mlir::Operation *op;
  /// The conditions of those `scf.if`s that are not constant.
  llvm::SmallVector<mlir::Value, 1> conditions;
};

/// Nothing unless the op does nothing but free.
std::optional<MovableFree> getMovableFree(const FreeSite &site);

/// Moves the free after `anchor`, an op of its block. Given `name`, it frees
/// that alias instead.
void moveFree(Editor &editor, const MovableFree &free, mlir::Operation *anchor,
              mlir::Value name = {});

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_MOVABLEFREE_H
