#include "analyses/syntax/Scanner.h"

#include "analyses/syntax/Lexer.h"
#include "analyses/syntax/Logs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace memlint {

using enum TokenKind;

bool isModuleName(llvm::StringRef opName) {
  return opName == "module" || opName == "builtin.module" ||
         opName == "gpu.module";
}

bool startsDefinition(const Token &token, const Lexer &rest) {
  if (token.is(Word, String))
    return namesDefinition(token.getName()) && startsOp(token, rest);
  return token.is(MetadataBegin) || startsAliasDefinition(token, rest);
}

bool usesAlias(const Token &previous, const Token &token, const Lexer &rest) {
  return token.mayBeAlias() && !rest.isAtAngle() &&
         !(previous.is(Value) && previous.end() == token.begin);
}

namespace {

/// The lexer decides where a token ends from at most this many more bytes.
constexpr Offset lexerLookahead = 3;

/// On average, this many aliases share an item.
constexpr unsigned aliasesPerItem = 64;

/// `name keyword "string" @symbol`, on one line.
bool startsSymbolOp(const Token &name, Lexer rest) {
  if (!name.is(Word) || !name.text.contains('.') || namesCall(name.text))
    return false;
  Token token = rest.next();
  while (token.is(Word, String) && !token.startsLine &&
         !token.text.contains('.'))
    token = rest.next();
  return token.is(Symbol) && !token.startsLine;
}

std::optional<ItemKind> classifyComment(const Token &comment) {
  llvm::StringRef text = comment.text.rtrim();
  if (!comment.startsLine)
    return std::nullopt;
  if (text == "// -----" || text.starts_with("// -----// IR Dump ") ||
      text.starts_with("// *** IR Dump "))
    return ItemKind::Marker;
  if (text.starts_with("// -----"))
    return ItemKind::Ruler;
  return std::nullopt;
}

bool isDirective(const Token &comment) {
  return comment.text.contains("memlint") || comment.text.contains("expected-");
}

bool asksForSplit(const Token &comment) {
  return comment.text.contains("RUN") &&
         comment.text.contains("split-input-file");
}

/// Whether a complete large item ends before this token. Any word that starts
/// a line counts, so that typing beside a large constant does not rescan it.
bool endsLargeItem(const Token &token, const Lexer &rest) {
  if (token.is(End, RightBrace) || startsDefinition(token, rest))
    return true;
  return token.startsLine && token.is(Word, Value, String, Attribute, Type) &&
         !token.isWord("loc") && !token.isWord("attributes");
}

template <typename List>
void removeDuplicates(List &names) {
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
}

class ItemScanner {
public:
  ItemScanner(llvm::StringRef window, Offset start, bool startsFile, Item &item)
      : window(window), start(start), reach(start),
        lexer(window, start, startsFile, &reach), item(item) {}

  void scan();

private:
  void advance();
  bool isInsideBody(const Token &marker) const;
  LogKind classifyLine();
  void scanLog(LogKind kind);
  bool endsLog();
  void scanResources();
  void scanAliases();
  void scanOp();
  void scanUntilEnd();
  bool endsHere();
  bool abandonsBrackets() const;
  bool opensScope() const;
  void recordStructure();
  void recordNames();
  void recordSymbolUse();
  void finish();

  TextRange relative(TextRange range) const { return range.shifted(-begin); }
  /// Whether the `{` at hand is where the op's first region would start.
  bool isAtRegion() const {
    return item.isGeneric ? brackets.size() == 1 && previous.is(LeftParen)
                          : brackets.empty() && !previous.isWord("attributes");
  }

  llvm::StringRef window;
  /// Of the lead and of the first token.
  Offset start;
  Offset begin = 0;
  Offset reach;
  /// Stands after `token`, which the item has not yet taken.
  Lexer lexer;
  Token token;
  Token previous;
  Token name;
  BracketStack brackets;
  std::optional<Offset> constantBegin;
  /// The end of the nested symbol whose first part has been recorded.
  Offset symbolEnd = 0;
  Offset firstSplitRequest = ~0U;
  bool isInBody = false;
  Item &item;
};

/// Stops at a comment only if that is an item of its own.
void ItemScanner::advance() {
  previous = token;
  for (token = lexer.nextWithComments(); token.is(TokenKind::Comment);
       token = lexer.nextWithComments()) {
    std::optional<ItemKind> kind = classifyComment(token);
    if (kind && (previous.is(End) ||
                 (kind == ItemKind::Marker && !isInsideBody(token))))
      return;
    if (isDirective(token))
      item.comments.push_back(
          {token.range().shifted(-start), token.text, token.startsLine});
    if (asksForSplit(token))
      firstSplitRequest = std::min(firstSplitRequest, token.begin);
  }
}

/// A plain marker is a comment like any other if the op goes on after it.
bool ItemScanner::isInsideBody(const Token &marker) const {
  if (brackets.countBraces() == 0 || marker.text.contains("IR Dump "))
    return false;
  Lexer ahead = lexer;
  Token next = ahead.nextWithComments();
  while (next.is(TokenKind::Comment) && !classifyComment(next))
    next = ahead.nextWithComments();
  return next.is(RightBrace, Label) ||
         (next.indent > item.indent && !next.is(End) &&
          !startsDefinition(next, ahead));
}

void ItemScanner::scan() {
  advance();
  begin = token.begin;
  item.indent = token.indent;
  if (token.is(End, TokenKind::Comment)) {
    item.kind = token.is(End) ? ItemKind::End : *classifyComment(token);
    previous = token;
  } else if (LogKind kind = classifyLine(); kind != LogKind::None) {
    scanLog(kind);
  } else if (token.is(MetadataBegin)) {
    scanResources();
  } else if (startsAliasDefinition(token, lexer)) {
    scanAliases();
  } else if (token.is(RightBrace)) {
    item.kind = ItemKind::Close;
    advance();
    scanUntilEnd();
  } else {
    scanOp();
  }
  finish();
}

LogKind ItemScanner::classifyLine() {
  if (!token.startsLine || token.indent != 0 ||
      token.is(Value, Attribute, Type, String, RightBrace))
    return LogKind::None;
  return classifyLogLine(window, token.begin, reach);
}

void ItemScanner::scanLog(LogKind kind) {
  item.kind = kind == LogKind::Report ? ItemKind::Report : ItemKind::Message;
  do
    advance();
  while (!token.is(End, TokenKind::Comment) && !endsLog());
}

/// Printed IR starts at the left margin.
bool ItemScanner::endsLog() {
  if (!token.startsLine || token.indent != 0)
    return false;
  if (LogKind kind = classifyLine(); kind != LogKind::None)
    return kind == LogKind::Report && item.kind != ItemKind::Report;
  // `builtin.module(` is a pass pipeline.
  bool startsIr =
      token.is(Value)
          ? startsOp(token, lexer)
          : (startsDefinition(token, lexer) || startsSymbolOp(token, lexer)) &&
                !(token.is(Word) && lexer.peek().is(LeftParen));
  return startsIr && !isQuotedInLog(window, begin, token.begin, reach);
}

void ItemScanner::scanResources() {
  item.kind = ItemKind::Resources;
  do {
    brackets.add(token.kind);
    item.depth = std::max<unsigned>(item.depth, brackets.size());
    advance();
    if (previous.is(MetadataEnd)) {
      // What follows cannot change a finished item, however large.
      reach = previous.end() - lexerLookahead;
      return;
    }
  } while (!token.is(End, TokenKind::Comment) &&
           !(token.startsLine && startsDefinition(token, lexer) &&
             !lexer.peek().is(Colon)));
}

void ItemScanner::scanAliases() {
  item.kind = ItemKind::Aliases;
  // Borders that follow from the names stay put when an alias is added.
  auto startsNewItem = [&] {
    Lexer ahead = lexer;
    ahead.next();
    // A section may start at a blank line or a comment.
    llvm::StringRef gap = window.slice(previous.end(), token.begin);
    return llvm::xxh3_64bits(token.text) % aliasesPerItem == 0 ||
           gap.count('\n') > 1 || gap.contains('/') ||
           ahead.next().isWord("dense");
  };
  do {
    Token aliasName = token;
    size_t symbols = item.usedSymbols.size();
    size_t firstUse = item.usedAliases.size();
    brackets = {};
    advance();
    scanUntilEnd();
    TextRange range{aliasName.begin, previous.end()};
    item.aliases.push_back(
        {aliasName.text,
         relative(range),
         0,
         {item.usedAliases.begin() + firstUse, item.usedAliases.end()},
         {item.usedSymbols.begin() + symbols, item.usedSymbols.end()}});
  } while (item.largeConstants.empty() && startsAliasDefinition(token, lexer) &&
           !startsNewItem());
}

void ItemScanner::scanOp() {
  item.hasResults = item.mentionsValues = token.is(Value);
  if (item.hasResults && startsOp(token, lexer))
    while (!previous.is(Equal) && !token.is(End, TokenKind::Comment))
      advance();
  if (token.is(End, TokenKind::Comment))
    return;
  if (token.is(Word, String)) {
    name = token;
    item.opName = name.getName();
    item.isGeneric = name.is(String);
    item.isFunction = item.opName.ends_with(".func");
  }
  recordStructure();
  advance();
  scanUntilEnd();
}

void ItemScanner::scanUntilEnd() {
  while (!endsHere()) {
    if (token.is(LeftBrace) && opensScope()) {
      item.kind = ItemKind::Open;
      advance();
      // The generic form labels an empty body.
      if (token.is(Label) && lexer.peek().is(Colon)) {
        advance();
        if (token.is(Colon))
          advance();
      }
      return;
    }
    recordNames();
    recordStructure();
    // Most of a body tells the item nothing.
    if (isInBody && item.mentionsValues && brackets.countBraces() != 0)
      lexer.skipPlainTokens();
    advance();
  }
}

bool ItemScanner::endsHere() {
  if (token.is(End, TokenKind::Comment))
    return true;
  if (token.is(RightBrace))
    return brackets.countBraces() == 0;
  if (!brackets.empty() || needsContinuation(previous))
    return token.startsLine && abandonsBrackets();
  if (previous.end() - begin >= largeConstantBytes &&
      endsLargeItem(token, lexer))
    return true;
  bool followsName = !name.is(End) && previous.begin == name.begin;
  if (token.is(String) && followsName && !token.startsLine)
    return false;
  return token.is(MetadataBegin) || startsAliasDefinition(token, lexer) ||
         startsOp(token, lexer) || classifyLine() != LogKind::None;
}

/// Gives up on an unfinished item where the next definition plainly starts.
bool ItemScanner::abandonsBrackets() const {
  // A module that is still being scanned has not reached its body.
  if (brackets.countBraces() == 0 || isModuleName(item.opName))
    return startsDefinition(token, lexer);
  // Other ops than functions may hold definitions that are not indented.
  bool mayNest = !item.isFunction && token.is(Word, String) &&
                 !item.opName.empty() && !item.opName.ends_with(".global");
  return token.indent + (mayNest ? 1 : 0) <= item.indent &&
         startsDefinition(token, lexer);
}

bool ItemScanner::opensScope() const {
  if (item.kind != ItemKind::Op || item.mentionsValues || item.isFunction ||
      !isAtRegion())
    return false;
  if (isModuleName(item.opName))
    return true;
  llvm::StringRef dialect = getDialectName(item.opName);
  if (dialect.empty() || isUpstreamDialect(dialect))
    return false;
  Lexer ahead = lexer;
  Token first = ahead.next();
  return first.is(Word, String) &&
         (startsDefinition(first, ahead) || startsSymbolOp(first, ahead));
}

void ItemScanner::recordStructure() {
  if (token.is(LeftBrace) && item.isFunction && !item.body && isAtRegion() &&
      !opensDictionary(lexer)) {
    item.body = relative(token.range());
    isInBody = true;
  }
  brackets.add(token.kind);
  item.depth = std::max<unsigned>(item.depth, brackets.size());
  if (isInBody) {
    item.body->end = token.end() - begin;
    if (item.closingBrace == 0 && brackets.countBraces() == 0)
      item.closingBrace = token.begin - begin;
    isInBody = !item.isGeneric || brackets.countBraces() != 0;
  }

  if (token.is(Less)) {
    constantBegin.reset();
    if (previous.isWord("dense"))
      constantBegin = previous.begin;
  } else if (token.is(Greater) && constantBegin) {
    TextRange range{*constantBegin, token.end()};
    if (range.size() >= largeConstantBytes)
      item.largeConstants.push_back({relative(range)});
    constantBegin.reset();
  }
}

void ItemScanner::recordNames() {
  bool mayDefine = item.kind == ItemKind::Op && item.symbol.empty() &&
                   !item.hasResults && !namesCall(item.opName);
  switch (token.kind) {
  case Value:
    item.mentionsValues = true;
    return;
  case Attribute:
  case Type:
    if (!usesAlias(previous, token, lexer))
      return;
    item.usedAliases.push_back(token.text);
    if (!isInBody)
      item.interfaceAliases.push_back(token.text);
    return;
  case Symbol:
    if (mayDefine && !item.isGeneric && brackets.empty()) {
      item.symbol = token.getName();
      item.symbolRange = relative(token.range());
      item.isDefinition = namesDefinition(item.opName);
      item.isFunction |= lexer.peek().is(LeftParen) && !item.isDefinition;
      if (item.isDefinition)
        return;
    }
    return recordSymbolUse();
  case Word:
  case String:
    if (token.getName() == "sym_name" && mayDefine &&
        brackets.countParens() == 0 && brackets.countBraces() == 1 &&
        !isInBody) {
      Lexer ahead = lexer;
      bool isAssigned = ahead.next().is(Equal);
      if (Token value = ahead.next(); isAssigned && value.is(String)) {
        item.symbol = value.getName();
        item.symbolRange = relative(value.range());
        item.isDefinition = namesDefinition(item.opName);
      }
    }
    return;
  default:
    return;
  }
}

void ItemScanner::recordSymbolUse() {
  if (token.begin < symbolEnd)
    return;
  std::string path = token.getName().str();
  for (Lexer ahead = lexer; ahead.next().is(Colon) && ahead.next().is(Colon);) {
    Token part = ahead.next();
    if (!part.is(Symbol))
      break;
    (path += "::") += part.getName();
    symbolEnd = part.end();
  }
  item.usedSymbols.push_back(std::move(path));
}

void ItemScanner::finish() {
  Offset end = previous.end();
  item.lead = window.slice(start, begin);
  item.text = window.slice(begin, end);
  item.reach = reach - end + lexerLookahead;
  // The last token must not be one that takes in the blanks after it.
  item.isLargeAndComplete =
      item.text.size() >= largeConstantBytes && brackets.empty() &&
      previous.is(Greater, RightBrace, RightParen, Word) &&
      (item.kind == ItemKind::Op ||
       (item.kind == ItemKind::Aliases && !item.largeConstants.empty()));
  item.asksForSplit = firstSplitRequest < end;
  llvm::erase_if(item.comments, [&](const auto &comment) {
    return comment.range.begin >= item.size();
  });
  if (item.symbolRange.end > item.text.size()) {
    item.symbol = {};
    item.symbolRange = {};
  }
  removeDuplicates(item.usedAliases);
  removeDuplicates(item.interfaceAliases);
  removeDuplicates(item.usedSymbols);
  item.isDefinition |= item.body.has_value();
  computeHashes(item);
}

} // namespace

bool isPlainComment(const Token &comment) {
  return !classifyComment(comment) && !isDirective(comment) &&
         !asksForSplit(comment);
}

ItemRef scanItem(const SharedText &window, Offset position, bool startsFile) {
  auto item = std::make_shared<Item>();
  item->owner = window.owner;
  ItemScanner(window.text, position, startsFile, *item).scan();
  return item;
}

bool staysComplete(const Item &item, llvm::StringRef rest, Offset &reach) {
  if (!item.isLargeAndComplete || rest.empty() || !llvm::isSpace(rest.front()))
    return false;
  Lexer lexer(rest, 0, /*startsLine=*/false, &reach);
  Token token = lexer.nextWithComments();
  while (token.is(TokenKind::Comment) &&
         classifyComment(token) != ItemKind::Marker)
    token = lexer.nextWithComments();
  bool ends = token.is(TokenKind::Comment) || endsLargeItem(token, lexer);
  reach += lexerLookahead;
  return ends;
}

} // namespace memlint
