#include "analyses/syntax/Lexer.h"

#include "analyses/text/SourceText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace memlint {

using enum TokenKind;

namespace {

enum CharacterClass : uint8_t {
  Digit = 1,
  WordStart = 2,
  WordPart = 4,
  SuffixPart = 8,
  CommentPart = 16,
  Plain = 32,
};

constexpr auto characterClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (unsigned c = 0; c < classes.size(); ++c) {
    bool isDigit = c >= '0' && c <= '9';
    bool isLetter = ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_';
    bool isWordPart = isDigit || isLetter || c == '$' || c == '.';
    classes[c] =
        (isDigit ? Digit : 0) | (isLetter ? WordStart : 0) |
        (isWordPart ? WordPart : 0) |
        (isWordPart || c == '-' ? SuffixPart : 0) |
        (c != '\n' && c != '\r' ? CommentPart : 0) |
        (isWordPart || c == ' ' || c == '%' || c == ',' || c == ':' || c == '='
             ? Plain
             : 0);
  }
  return classes;
}();

constexpr char escape = '\x1b';

bool isIn(char c, unsigned characterClass) {
  return characterClasses[static_cast<uint8_t>(c)] & characterClass;
}

} // namespace

bool Token::mayBeAlias() const {
  return is(Attribute, Type) && text.size() > 1 && !text.contains('.');
}

llvm::StringRef Token::getName() const {
  llvm::StringRef name = text;
  if (is(Value, Label, Symbol, Attribute, Type))
    name = name.drop_front();
  if (name.consume_front("\""))
    name.consume_back("\"");
  return name;
}

void Lexer::skipClass(unsigned characterClass) {
  const char *data = text.data();
  Offset end = position;
  for (size_t size = text.size();
       end < size && isIn(data[end], characterClass);)
    ++end;
  position = end;
}

void Lexer::skipPlainTokens() {
  Offset begin = position;
  skipClass(Plain);
  size_t blank = text.slice(begin, position).rtrim(' ').rfind(' ');
  position = begin + (blank == llvm::StringRef::npos ? 0 : blank);
}

// Constants make strings of many megabytes, so this searches with memchr.
void Lexer::skipString() {
  while (true) {
    llvm::StringRef piece = text.slice(position, text.find('"', position));
    size_t lineEnd = piece.find('\n');
    if (lineEnd != llvm::StringRef::npos) {
      position += piece.take_front(lineEnd).rtrim('\r').size();
      return;
    }
    position += piece.size();
    if (position == text.size())
      return;
    ++position;
    if ((piece.size() - piece.rtrim('\\').size()) % 2 == 0)
      return;
  }
}

TokenKind Lexer::skipToken() {
  auto take = [&](llvm::StringRef expected) {
    bool matches = text.substr(position).starts_with(expected);
    position += matches ? expected.size() : 0;
    return matches;
  };
  auto takeSuffix = [&](TokenKind kind) {
    bool isNumber = position < text.size() && isIn(text[position], Digit);
    skipClass(isNumber ? Digit : SuffixPart);
    return kind;
  };

  char first = text[position++];
  if (isIn(first, WordStart | Digit)) {
    skipClass(WordPart);
    return isIn(first, Digit) ? Number : Word;
  }
  switch (first) {
  case '"':
    skipString();
    return String;
  case '%':
    return takeSuffix(Value);
  case '^':
    return takeSuffix(Label);
  case '!':
    return takeSuffix(Type);
  case '#':
    return take("-}") ? MetadataEnd : takeSuffix(Attribute);
  case '@':
    if (take("\""))
      skipString();
    else
      skipClass(WordPart);
    return Symbol;
  case '/':
    if (!take("/"))
      return Other;
    skipClass(CommentPart);
    return Comment;
  case '-':
    return take(">") ? Arrow : Other;
  case '{':
    return take("-#") ? MetadataBegin : LeftBrace;
  case '}':
    return RightBrace;
  case '(':
    return LeftParen;
  case ')':
    return RightParen;
  case '[':
    return LeftSquare;
  case ']':
    return RightSquare;
  case '<':
    return Less;
  case '>':
    return Greater;
  case ',':
    return Comma;
  case ':':
    return Colon;
  case '=':
    return Equal;
  default:
    return Other;
  }
}

Token Lexer::nextWithComments() {
  Token token;
  token.startsLine = std::exchange(startsLine, false);
  const char *data = text.data();
  for (size_t size = text.size(); position < size; ++position) {
    char c = data[position];
    if (c == ' ' || c == '\t' || c == '\0') {
      ++token.indent;
    } else if (c == '\n' || c == '\r') {
      token.startsLine = true;
      token.indent = 0;
    } else if (c == byteOrderMark.data()[0] &&
               text.substr(position).starts_with(byteOrderMark)) {
      position += byteOrderMark.size() - 1;
    } else if (c == escape) {
      position += getColourCodeSize(text.substr(position)) - 1;
    } else {
      break;
    }
  }
  token.begin = position;
  if (position < text.size())
    token.kind = skipToken();
  // With a blank before it, `< ` or `<=` compares.
  if (token.kind == Less && token.indent != 0 && position < text.size() &&
      (data[position] == ' ' || data[position] == '='))
    token.kind = Other;
  token.text = {data + token.begin, position - token.begin};
  if (reach && *reach < position)
    *reach = position;
  return token;
}

Token Lexer::next() {
  Token token = nextWithComments();
  while (token.kind == Comment)
    token = nextWithComments();
  return token;
}

TokenKind BracketStack::pop() {
  TokenKind kind = open.pop_back_val();
  braces -= kind == LeftBrace;
  parens -= kind == LeftParen;
  return kind;
}

bool BracketStack::add(TokenKind kind) {
  switch (kind) {
  case LeftBrace:
  case LeftParen:
  case LeftSquare:
  case Less:
    braces += kind == LeftBrace;
    parens += kind == LeftParen;
    open.push_back(kind);
    return true;
  case RightBrace:
    if (braces == 0)
      return false;
    while (pop() != LeftBrace) {
    }
    return true;
  case RightParen:
  case RightSquare:
    // `<` is also a comparison, as in `(d0 <= 4)`.
    while (!open.empty() && open.back() == Less)
      pop();
    if (!open.empty() && open.back() != LeftBrace)
      pop();
    return true;
  case Greater:
    if (!open.empty() && open.back() == Less)
      pop();
    return true;
  default:
    return true;
  }
}

size_t getColourCodeSize(llvm::StringRef text) {
  llvm::StringRef rest = text;
  if (!rest.consume_front(llvm::StringRef(&escape, 1)))
    return 0;
  if (rest.consume_front("[")) {
    rest = rest.ltrim("0123456789;");
    if (!rest.consume_front("m"))
      rest.consume_front("K");
  }
  return text.size() - rest.size();
}

bool isUpstreamDialect(llvm::StringRef name) {
  static constexpr std::array<llvm::StringRef, 48> sorted = {
      "acc",     "affine",        "amdgpu",  "amx",
      "arith",   "arm_neon",      "arm_sme", "arm_sve",
      "async",   "bufferization", "builtin", "cf",
      "complex", "dlti",          "emitc",   "func",
      "gpu",     "index",         "irdl",    "linalg",
      "llvm",    "math",          "memref",  "ml_program",
      "mpi",     "nvgpu",         "nvvm",    "omp",
      "pdl",     "pdl_interp",    "ptr",     "quant",
      "rocdl",   "scf",           "shape",   "shard",
      "smt",     "sparse_tensor", "spirv",   "tensor",
      "tosa",    "transform",     "ub",      "vector",
      "wasmssa", "x86vector",     "xegpu",   "xevm"};
  return llvm::binary_search(sorted, name);
}

llvm::StringRef getDialectName(llvm::StringRef name) {
  size_t dot = name.find('.');
  return name.take_front(dot == llvm::StringRef::npos ? 0 : dot);
}

bool namesDefinition(llvm::StringRef opName) {
  return opName.ends_with(".func") || opName.ends_with(".global") ||
         opName.ends_with(".module") || opName == "module";
}

bool namesCall(llvm::StringRef opName) {
  return opName.contains("call") || opName.contains("launch");
}

bool needsContinuation(const Token &token) {
  return token.is(Comma, Colon, Equal, Arrow);
}

bool skipResults(Lexer &rest) {
  Token token = rest.next();
  while (true) {
    if (token.is(Colon)) {
      if (!rest.next().is(Number))
        return false;
      token = rest.next();
    }
    if (!token.is(Comma))
      break;
    if (!rest.next().is(Value))
      return false;
    token = rest.next();
  }
  return token.is(Equal);
}

/// `%a, %b:2 = name`, after the `%a`.
static bool startsResults(const Token &first, Lexer rest) {
  if (!skipResults(rest))
    return false;
  Token name = rest.next();
  if (name.is(String))
    return rest.next().is(LeftParen);
  return name.is(Word) && (first.startsLine || name.text.contains('.'));
}

bool startsOp(const Token &token, Lexer rest) {
  switch (token.kind) {
  case Value:
    return startsResults(token, rest);
  case String:
    return rest.next().is(LeftParen) && token.text.contains('.');
  case Word:
    if (token.text == "module") {
      Token next = rest.next();
      return next.is(LeftBrace, Symbol) || next.isWord("attributes");
    }
    return token.text.contains('.') && !rest.next().is(Equal);
  default:
    return false;
  }
}

bool startsAliasDefinition(const Token &token, const Lexer &rest) {
  return token.is(Attribute, Type) && rest.peek().is(Equal);
}

bool opensDictionary(Lexer rest) {
  Token first = rest.next();
  if (!first.is(Word, String))
    return first.is(RightBrace);
  Token second = rest.next();
  // A unit attribute and a region with one bare op look alike.
  if (second.is(RightBrace))
    return !first.startsLine;
  return second.is(Equal, Comma);
}

} // namespace memlint
