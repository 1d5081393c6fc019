// The tokens of one statement, for code that knows its op's grammar.

#ifndef MEMLINT_ANALYSES_SYNTAX_OPTEXT_H
#define MEMLINT_ANALYSES_SYNTAX_OPTEXT_H

#include "analyses/syntax/Tree.h"

namespace memlint::syntax {

/// The tokens from the name to any `loc(...)`. Of a region it holds only the
/// braces. Every index is valid: one past the last gives an `End` token, and a
/// search that fails returns that.
class OpText {
public:
  OpText(const Tree &tree, const Statement &statement);

  const Statement &statement;

  size_t size() const { return tokens.size() - 1; }
  const Token &operator[](size_t index) const {
    return tokens[std::min(index, size())];
  }
  bool isGeneric() const { return tokens.front().is(TokenKind::String); }

  /// How many brackets are open before the token.
  size_t getDepth(size_t index) const {
    return depths[std::min(index, size())];
  }

  /// The next token with this text that is in the same brackets as `from`.
  size_t find(llvm::StringRef wanted, size_t from = 0) const;

  /// The first token that starts at or after an offset in the text.
  size_t findAt(Offset offset) const;

  /// The token after this one, and after all in the bracket that it opens.
  size_t skip(size_t index) const;

  /// The token after a word, such as a type, and the `<...>` that follows it.
  size_t skipAngles(size_t index) const {
    return (*this)[index + 1].is(TokenKind::Less) ? skip(index + 1) : index + 1;
  }

  /// From the start of `begin` to the end of the token before `end`.
  TextRange getRange(size_t begin, size_t end) const;
  llvm::StringRef getText(size_t begin, size_t end) const {
    return getRange(begin, end).slice(text);
  }

  /// Whether the token is the `{` of a region that holds something.
  bool opensBody(size_t index) const;

  /// The key of `{key = ...}` or `<{key = ...}>` outside other brackets.
  size_t findAttribute(llvm::StringRef key) const;

private:
  llvm::StringRef text;
  llvm::SmallVector<Token, 32> tokens;
  llvm::SmallVector<size_t, 32> depths;
};

} // namespace memlint::syntax

#endif // MEMLINT_ANALYSES_SYNTAX_OPTEXT_H
