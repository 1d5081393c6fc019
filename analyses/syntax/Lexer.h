// MLIR's tokens, and the few facts of its grammar that hold for every dialect.
// Unlike MLIR's lexer, this one accepts any bytes, and takes a terminal's
// colour codes for blanks.

#ifndef MEMLINT_ANALYSES_SYNTAX_LEXER_H
#define MEMLINT_ANALYSES_SYNTAX_LEXER_H

#include "analyses/text/Text.h"
#include "llvm/ADT/SmallVector.h"

#include <string>

namespace memlint {

enum class TokenKind : uint8_t {
  End,
  Comment,
  Word,
  Number,
  /// Ends with its line if the closing quote is missing.
  String,
  Value,     // %name
  Label,     // ^name
  Symbol,    // @name or @"name"
  Attribute, // #name
  Type,      // !name
  LeftParen,
  RightParen,
  LeftSquare,
  RightSquare,
  LeftBrace,
  RightBrace,
  Less,
  Greater,
  Comma,
  Colon,
  Equal,
  Arrow,
  MetadataBegin, // {-#
  MetadataEnd,   // #-}
  Other,
};

struct Token {
  llvm::StringRef text;
  Offset begin = 0;
  /// The blanks before it, back to a line end or the previous token.
  unsigned indent = 0;
  TokenKind kind = TokenKind::End;
  bool startsLine = false;

  Offset end() const { return begin + text.size(); }
  TextRange range() const { return {begin, end()}; }
  bool is(auto... kinds) const { return ((kind == kinds) || ...); }
  bool isWord(llvm::StringRef word) const {
    return kind == TokenKind::Word && text == word;
  }
  /// `#name` or `!name`, as opposed to a dialect's attribute or type. The
  /// caller rules out `#dialect<...>`.
  bool mayBeAlias() const;
  /// The text without its sigil or quotes.
  llvm::StringRef getName() const;
};

/// Copy it to look ahead.
class Lexer {
public:
  /// If `reach` is given, this lexer and its copies raise it to the end of the
  /// furthest token that they have read.
  explicit Lexer(llvm::StringRef text, Offset position = 0,
                 bool startsLine = true, Offset *reach = nullptr)
      : text(text), position(position), startsLine(startsLine), reach(reach) {}

  Token nextWithComments();
  Token next();
  Token peek() const { return Lexer(*this).next(); }

  /// Skips words, numbers, values and separators on this line, but for the last
  /// run of them before anything else.
  void skipPlainTokens();

  /// Whether `<` follows the last token directly.
  bool isAtAngle() const {
    return position < text.size() && text[position] == '<';
  }

private:
  TokenKind skipToken();
  void skipString();
  void skipClass(unsigned characterClass);

  llvm::StringRef text;
  Offset position;
  bool startsLine;
  Offset *reach;
};

/// The open brackets. A bracket without a partner disturbs the nesting only as
/// far as the next closing brace.
class BracketStack {
public:
  /// Returns false for a `}` that closes nothing.
  bool add(TokenKind kind);

  size_t size() const { return open.size(); }
  bool empty() const { return open.empty(); }
  unsigned countBraces() const { return braces; }
  unsigned countParens() const { return parens; }

private:
  TokenKind pop();

  llvm::SmallVector<TokenKind, 16> open;
  unsigned braces = 0;
  unsigned parens = 0;
};

/// The size of the terminal colour code that starts the text, or 0.
size_t getColourCodeSize(llvm::StringRef text);

/// Whether MLIR ships the dialect, whatever the parser has registered.
bool isUpstreamDialect(llvm::StringRef name);

/// `memref` for `memref.alloc`. Empty if the name has no dot.
llvm::StringRef getDialectName(llvm::StringRef name);

/// Dialects follow upstream in how they name the ops that define a symbol, and
/// those that call one.
bool namesDefinition(llvm::StringRef opName);
bool namesCall(llvm::StringRef opName);

// In the tests below, `rest` stands just after `token`.

/// Whether an op's text cannot end with this token.
bool needsContinuation(const Token &token);

/// After a value: skips the rest of `%a, %b:2 =`, or returns false.
bool skipResults(Lexer &rest);

/// Whether an op starts here, given that no bracket is open. Names without a
/// dialect are recognised only after results, and for `module`.
bool startsOp(const Token &token, Lexer rest);

bool startsAliasDefinition(const Token &token, const Lexer &rest);

/// For a `{`: whether it holds attributes, or nothing.
bool opensDictionary(Lexer rest);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_LEXER_H
