// Reads and edits the text of one op, for a row of the table of differences.

#ifndef MEMLINT_ANALYSES_PARSE_OPEDITOR_H
#define MEMLINT_ANALYSES_PARSE_OPEDITOR_H

#include "analyses/syntax/OpText.h"
#include "llvm/ADT/Twine.h"

namespace memlint {

/// A type's text, taken apart. A scalar has only its `element`.
struct TypeText {
  /// Such as `4x?x`, or `*x`.
  llvm::StringRef shape;
  llvm::StringRef element;
  bool isShaped = false;
  bool isVector = false;

  size_t getRank() const { return shape.count('x'); }
};

/// Indices count the tokens of `op`.
class OpEditor {
public:
  OpEditor(const syntax::Tree &tree, const syntax::OpText &op)
      : tree(tree), op(op) {}

  const syntax::Tree &tree;
  const syntax::OpText &op;
  std::vector<TextEdit> edits;

  /// Sees through aliases.
  TypeText readType(size_t index) const;
  /// The types of a list such as `(%a, %b : A, B)`, from its bracket.
  llvm::SmallVector<TypeText> readTypeList(size_t bracket) const;

  // These return true, so that a row can end with one.
  bool replace(size_t begin, size_t end, const llvm::Twine &text);
  bool insertBefore(size_t index, const llvm::Twine &text) {
    return replace(index, index, text);
  }
  bool insertAfter(size_t index, const llvm::Twine &text);
  /// Replaces the tokens with a dictionary, or adds to one that follows them.
  bool replaceWithEntries(size_t begin, size_t end, const llvm::Twine &entries);
  /// For the generic form.
  bool addProperties(const llvm::Twine &entries);
  bool rename(const llvm::Twine &name);
  /// For an op that MLIR 22 has no match for.
  bool makeOpaque();
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_OPEDITOR_H
