// Decides where each statement ends and which braces hold a region.

#include "analyses/syntax/Tree.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace memlint::syntax {

using enum TokenKind;

namespace {

/// MLIR would allocate this many results before it saw anything wrong.
constexpr unsigned maxGroupSize = 1 << 16;

/// The opening brackets that nothing closes but the end of their region.
llvm::DenseSet<Offset> findUnclosedBrackets(llvm::StringRef text) {
  llvm::DenseSet<Offset> unclosed;
  llvm::SmallVector<Offset> open;
  BracketStack brackets;
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(End); token = lexer.next()) {
    brackets.add(token.kind);
    if (brackets.size() > open.size())
      open.push_back(token.begin);
    if (brackets.size() < open.size()) {
      unclosed.insert(open.begin() + brackets.size() + 1, open.end());
      open.truncate(brackets.size());
    }
  }
  unclosed.insert_range(open);
  return unclosed;
}

/// Whether a line starts with what can hardly be anything but an op.
bool startsOpPlainly(const Token &token, Lexer rest) {
  if (!token.startsLine)
    return false;
  if (token.isWord("return"))
    return true;
  if (!startsOp(token, rest))
    return false;
  if (token.is(Value) && skipResults(rest))
    return rest.next().text.contains('.');
  Token next = rest.next();
  return token.is(String) || next.startsLine ||
         next.is(Value, Symbol, Label, Word);
}

/// After a `{`: whether an op of upstream stands before the next brace.
bool holdsUpstreamOp(Lexer rest) {
  for (Token token = rest.next(); !token.is(End, LeftBrace, RightBrace);
       token = rest.next()) {
    if (!token.startsLine)
      continue;
    Lexer ahead = rest;
    Token name = token.is(Value) && skipResults(ahead) ? ahead.next() : token;
    if (isUpstreamDialect(getDialectName(name.getName())) &&
        startsOpPlainly(token, rest))
      return true;
  }
  return false;
}

class TreeBuilder {
public:
  TreeBuilder(llvm::StringRef text, const KnownStarts &starts, Offset begin = 0)
      : text(text), lexer(text, begin), starts(starts.offsets),
        guesses(!starts.isComplete) {}

  /// Returns whether the braces are balanced.
  bool run(Region &body) {
    body.range = {0, static_cast<Offset>(text.size())};
    advance();
    readBlocks(body, nullptr);
    return isBalanced;
  }

private:
  /// The statement that is being read.
  struct Open {
    Statement &statement;
    const Open *parent = nullptr;
    unsigned indent = 0;
    Token name;
    BracketStack brackets;
    /// Where the outermost open bracket stands.
    Offset firstBracket = 0;
  };

  void advance();
  void readBlocks(Region &region, const Open *parent);
  void readHeader(Block &block);
  void readStatement(Statement &statement, const Open *parent);
  void readResults(Statement &statement);
  void readMetadata();
  void readToken(Open &open);
  void readRegion(Open &open);
  bool isAtKnownStart() const {
    return !starts.empty() && starts.front() == token.begin;
  }
  bool startsLabel() const;
  bool startsBareOp(const Open &open) const;
  bool isOperand();
  bool endsStatement(const Open &open);
  bool abandonsBrackets(const Open &open);
  bool opensRegion(const Open &open) const;
  bool isForeign(const Open &open) const;

  llvm::StringRef text;
  Lexer lexer;
  Token token;
  Token previous;
  /// The known starts from `token` on.
  llvm::ArrayRef<Offset> starts;
  bool guesses;
  bool isBalanced = true;
  bool isInOperands = false;
  unsigned depth = 0;
  /// Few texts need it, so it is found on first use.
  std::optional<llvm::DenseSet<Offset>> unclosed;
};

void TreeBuilder::advance() {
  previous = std::exchange(token, lexer.next());
  while (!starts.empty() && starts.front() < token.begin)
    starts = starts.drop_front();
}

/// Stops at the region's closing brace.
void TreeBuilder::readBlocks(Region &region, const Open *parent) {
  while (!token.is(End) && !(parent && token.is(RightBrace))) {
    if (token.is(Label)) {
      readHeader(region.blocks.emplace_back());
      continue;
    }
    if (region.blocks.empty())
      region.blocks.emplace_back();
    isBalanced &= !token.is(RightBrace);
    readStatement(region.blocks.back().statements.emplace_back(), parent);
  }
}

void TreeBuilder::readHeader(Block &block) {
  block.label = token.range();
  advance();
  BracketStack brackets;
  while ((brackets.empty() ? token.is(LeftParen)
                           : !startsOpPlainly(token, lexer)) &&
         !token.is(End) && brackets.add(token.kind)) {
    if (token.is(Value))
      block.arguments.push_back(token.range());
    advance();
  }
  if (token.is(Colon))
    advance();
  block.header = {block.label.begin, previous.end()};
}

void TreeBuilder::readResults(Statement &statement) {
  if (Lexer ahead = lexer; !token.is(Value) || !skipResults(ahead))
    return;
  for (; !token.is(Equal); advance()) {
    if (token.is(Value))
      statement.results.push_back({token.range()});
    unsigned &count = statement.results.back().count;
    if (token.is(Number) &&
        (token.text.getAsInteger(10, count) || count > maxGroupSize))
      count = 1;
  }
  advance();
}

/// The keys in it are no ops, whatever they look like.
void TreeBuilder::readMetadata() {
  do
    advance();
  while (!token.is(End) && !previous.is(MetadataEnd));
}

void TreeBuilder::readStatement(Statement &statement, const Open *parent) {
  Open open{statement, parent,
            token.startsLine || !parent ? token.indent : parent->indent};
  statement.range.begin = token.begin;
  readResults(statement);
  bool hasResults = !statement.results.empty();
  Offset nameBegin = hasResults ? previous.end() : token.begin;
  statement.name = {nameBegin, nameBegin};

  if (!hasResults && token.is(MetadataBegin)) {
    statement.name = token.range();
    readMetadata();
  } else if (!hasResults || token.is(Word, String) || !endsStatement(open)) {
    if (!token.is(Value)) {
      open.name = token;
      statement.name = token.range();
    }
    do
      readToken(open);
    while (!endsStatement(open));
  }

  statement.range.end = previous.end();
  if (!open.brackets.empty() || !previous.is(RightParen))
    statement.locBegin.reset();
  if (!statement.locBegin)
    statement.endBeforeLoc = previous.end();
  if (open.brackets.countParens() || open.brackets.countBraces())
    statement.unclosedBracket = open.firstBracket;
}

void TreeBuilder::readToken(Open &open) {
  Statement &statement = open.statement;
  bool isFirst = token.begin <= statement.name.begin;
  if (open.brackets.empty()) {
    open.firstBracket = token.begin;
    if (token.isWord("loc") && !isFirst) {
      statement.locBegin = token.begin;
      statement.endBeforeLoc = previous.end();
    } else if (!previous.isWord("loc")) {
      statement.locBegin.reset();
    }
  }
  if (token.is(LeftBrace) && !isFirst && opensRegion(open))
    return readRegion(open);
  open.brackets.add(token.kind);
  if (token.is(Value))
    statement.values.push_back(token.range());
  else if (token.is(Label) && !isFirst)
    statement.successors.push_back(token.range());
  advance();
}

void TreeBuilder::readRegion(Open &open) {
  Region &region = open.statement.regions.emplace_back();
  region.range.begin = token.begin;
  // No location holds a region.
  open.statement.locBegin.reset();
  advance();
  ++depth;
  readBlocks(region, &open);
  --depth;
  isBalanced &= token.is(RightBrace);
  if (token.is(RightBrace))
    advance();
  region.range.end = previous.end();
}

/// `^bb:` and `^bb(%a: type):` define a block. Other forms branch to one.
bool TreeBuilder::startsLabel() const {
  if (!token.is(Label))
    return false;
  Lexer ahead = lexer;
  BracketStack brackets;
  Token next = ahead.next();
  for (; (next.is(LeftParen) || !brackets.empty()) && !next.is(End, Label);
       next = ahead.next())
    brackets.add(next.kind);
  // The type of an op may follow its last successor.
  return next.is(Colon) && !ahead.next().is(LeftParen);
}

bool TreeBuilder::isForeign(const Open &open) const {
  llvm::StringRef dialect = getDialectName(open.name.getName());
  if (!dialect.empty())
    return !isUpstreamDialect(dialect);
  return open.parent && isForeign(*open.parent);
}

/// An op that leaves out its dialect looks like a keyword, but for its place.
bool TreeBuilder::startsBareOp(const Open &open) const {
  if (!token.is(Word) || token.text.contains('.'))
    return false;
  if (token.text == "return" ||
      (token.text == "call" && lexer.peek().is(Symbol)))
    return previous.begin != open.name.begin || token.startsLine;
  return token.startsLine && token.indent <= open.indent &&
         !previous.is(RightBrace) && open.statement.regions.empty() &&
         open.parent && lexer.peek().is(Value, RightBrace, Symbol) &&
         (isForeign(open) || isForeign(*open.parent));
}

/// An open bracket must not swallow the ops after it.
bool TreeBuilder::abandonsBrackets(const Open &open) {
  if (token.indent <= open.indent && startsOpPlainly(token, lexer))
    return true;
  if (!token.isWord("return") && !startsLabel() && !startsOp(token, lexer))
    return false;
  if (!unclosed)
    unclosed = findUnclosedBrackets(text);
  return unclosed->contains(open.firstBracket);
}

/// Whether the token is a value in a list that no `=` follows. It looks through
/// each list only once.
bool TreeBuilder::isOperand() {
  if (!token.is(Value)) {
    isInOperands &= token.is(Comma);
    return false;
  }
  if (isInOperands && previous.is(Comma))
    return true;
  Lexer ahead = lexer;
  isInOperands = !skipResults(ahead);
  // An unfinished list runs into the results on the next line.
  return isInOperands ||
         (!token.startsLine &&
          text.slice(token.begin, ahead.peek().begin).rtrim().contains('\n'));
}

bool TreeBuilder::endsStatement(const Open &open) {
  if (token.is(End) || isAtKnownStart() ||
      (token.is(RightBrace) && !open.brackets.countBraces()))
    return true;
  if (!guesses)
    return !open.parent && open.brackets.empty() &&
           startsAliasDefinition(token, lexer);
  if (isOperand())
    return false;
  if (!open.brackets.empty())
    return abandonsBrackets(open);
  if (needsContinuation(previous))
    return (token.indent <= open.indent || token.is(Value) ||
            (token.is(Word) && lexer.peek().is(Value))) &&
           startsOpPlainly(token, lexer);
  bool followsName = open.name.is(Word, String) &&
                     previous.begin == open.name.begin && !token.startsLine;
  if (token.is(Label, String) && followsName)
    return false;
  // Results count even while the name after them is missing.
  if (token.is(Value) && token.startsLine && token.indent <= open.indent &&
      !isForeign(open))
    return true;
  return token.is(MetadataBegin) || startsLabel() || startsOp(token, lexer) ||
         (!open.parent && startsAliasDefinition(token, lexer)) ||
         startsBareOp(open);
}

bool TreeBuilder::opensRegion(const Open &open) const {
  if (depth >= maxNestingDepth)
    return false;
  Lexer ahead = lexer;
  Token first = ahead.next();
  if (first.is(RightBrace))
    return open.brackets.size() == open.brackets.countParens() &&
           !previous.isWord("attributes") && !previous.is(Equal);
  if (first.is(Label) || llvm::binary_search(starts, first.begin))
    return true;
  if (!guesses)
    return false;
  if (first.isWord("return"))
    return true;
  if (previous.isWord("attributes") || opensDictionary(lexer))
    return false;
  // Upstream's ops have no other use for braces.
  if (first.startsLine && open.name.is(Word, String) && !isForeign(open) &&
      open.brackets.size() == open.brackets.countParens())
    return true;
  if (holdsUpstreamOp(lexer))
    return true;
  if (first.is(Word) && !first.text.contains('.'))
    return first.text == "module" ||
           ahead.peek().is(Value, RightBrace, Symbol) ||
           (first.startsLine && !ahead.peek().is(Colon, LeftParen, Less));
  first.startsLine = true;
  return startsOp(first, ahead);
}

} // namespace

Tree::Tree(llvm::StringRef text, const KnownStarts &starts) : text(text) {
  balanced = TreeBuilder(text, starts).run(body);
  for (const Block &block : body.blocks)
    for (const Statement &statement : block.statements)
      if (Token name = getName(statement); name.mayBeAlias())
        aliases.try_emplace(name.text, &statement);
}

std::optional<std::vector<Statement>>
readStatements(llvm::StringRef text, TextRange range,
               const KnownStarts &starts) {
  Region body;
  if (!TreeBuilder(text.take_front(range.end), starts, range.begin).run(body) ||
      llvm::any_of(body.blocks,
                   [](const Block &block) { return block.label.size() != 0; }))
    return std::nullopt;
  return body.blocks.empty() ? std::vector<Statement>()
                             : std::move(body.blocks.front().statements);
}

} // namespace memlint::syntax
