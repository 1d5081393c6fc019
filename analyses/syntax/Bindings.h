// Which definition each `%value` and `^block` in a tree means, told without any
// op's grammar.
//
// Results and block headers define names. Any other name that is not in scope
// is an argument of the next region of its statement, and a forward reference
// if there is none.

#ifndef MEMLINT_ANALYSES_SYNTAX_BINDINGS_H
#define MEMLINT_ANALYSES_SYNTAX_BINDINGS_H

#include "analyses/syntax/Tree.h"
#include "llvm/ADT/DenseMap.h"

namespace memlint::syntax {

struct Bindings {
  /// A definition of a name that is already in scope.
  struct Shadow {
    TextRange name;
    /// A region of unknown syntax, which may well be isolated, parts the two.
    bool mayBeIsolated = false;
  };

  /// From where a name starts to where its definition does, which may be the
  /// same place. A name that nothing defines has no entry.
  llvm::DenseMap<Offset, Offset> definitions;
  /// The names that a statement's own text defines for a region. In unknown
  /// syntax, the `%a` of `%a = ...` may also be a use of an outer `%a`.
  llvm::DenseMap<const Region *, llvm::SmallVector<TextRange>> arguments;
  std::vector<Shadow> shadows;

  std::optional<Offset> lookup(TextRange name) const {
    auto found = definitions.find(name.begin);
    return found == definitions.end() ? std::nullopt
                                      : std::optional(found->second);
  }
};

/// `isUnknown` tells the statements whose syntax may break MLIR's habits.
Bindings resolveNames(const Tree &tree,
                      llvm::function_ref<bool(const Statement &)> isUnknown);

} // namespace memlint::syntax

#endif // MEMLINT_ANALYSES_SYNTAX_BINDINGS_H
