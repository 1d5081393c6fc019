#include "analyses/syntax/ItemEdits.h"

#include "analyses/syntax/Scanner.h"
#include "analyses/syntax/Tree.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace memlint {

using enum TokenKind;

namespace {

/// `Item::depth` is left as it is, so it may be off by this much.
constexpr unsigned maxOpenBrackets = 64;

/// All that the scanner takes from some lines of a body.
struct Lines {
  Lines(StringRef text, TextRange range);

  /// Nothing in them could end the item, or is recorded with its place.
  bool isPlain = true;
  bool hasValues = false;
  /// The brackets that have no partner among them.
  llvm::SmallVector<TokenKind> brackets;
  llvm::SmallVector<StringRef> aliases, symbols;

private:
  void addBracket(TokenKind kind);
};

} // namespace

void Lines::addBracket(TokenKind kind) {
  TokenKind last = brackets.empty() ? End : brackets.back();
  if ((last == LeftParen && kind == RightParen) ||
      (last == LeftSquare && kind == RightSquare) ||
      (last == LeftBrace && kind == RightBrace) ||
      (last == Less && kind == Greater))
    brackets.pop_back();
  else
    brackets.push_back(kind);
  isPlain &= brackets.size() < maxOpenBrackets;
}

Lines::Lines(StringRef text, TextRange range) {
  Lexer lexer(text, range.begin);
  for (Token previous, token = lexer.nextWithComments();
       token.begin < range.end;
       previous = std::exchange(token, lexer.nextWithComments())) {
    if (token.is(TokenKind::Comment))
      isPlain &= isPlainComment(token);
    else if (token.startsLine)
      isPlain &= !startsDefinition(token, lexer) && !token.is(Colon);
    hasValues |= token.is(Value);
    if (token.is(LeftParen, RightParen, LeftSquare, RightSquare, LeftBrace,
                 RightBrace, Less, Greater))
      addBracket(token.kind);
    else if (token.is(Symbol))
      symbols.push_back(token.text);
    else if (usesAlias(previous, token, lexer))
      aliases.push_back(token.text);
  }
  isPlain &= symbols.empty() || !range.slice(text).contains("::");
}

/// The lines of the change, and back to one with a token, since the scanner
/// looks one token ahead.
static TextRange widenToLines(StringRef text, TextRange range) {
  Offset begin = text.rfind('\n', range.begin) + 1;
  for (Offset own = begin;
       begin != 0 && Lexer(text, begin).next().begin >= own;)
    begin = text.rfind('\n', begin - 1) + 1;
  return {begin, Offset(std::min(text.find('\n', range.end), text.size()))};
}

ItemRef editBody(const Item &item, TextChange change,
                 const SharedText &window) {
  if (!item.isLargeAndComplete || !item.body || item.symbol.empty() ||
      !item.mentionsValues || item.depth + maxOpenBrackets > maxNestingDepth ||
      !item.body->contains(change.replaced))
    return nullptr;
  TextChange lines{widenToLines(item.text, change.replaced), change.growth};
  if (lines.replaced.begin <= item.body->begin ||
      lines.replaced.end >= item.closingBrace ||
      lines.getReplacement().size() >= largeConstantBytes ||
      llvm::any_of(item.largeConstants, [&](const LargeConstant &constant) {
        return constant.range.touches(lines.replaced);
      }))
    return nullptr;

  StringRef text = window.text.substr(item.lead.size(),
                                      Offset(item.text.size() + change.growth));
  Lines before(item.text, lines.replaced), after(text, lines.getReplacement());
  if (!before.isPlain || !after.isPlain || before.brackets != after.brackets ||
      before.symbols != after.symbols ||
      (before.hasValues && !after.hasValues) ||
      !llvm::all_of(before.aliases,
                    [&](StringRef name) {
                      return llvm::is_contained(after.aliases, name);
                    }) ||
      !llvm::all_of(after.aliases, [&](StringRef name) {
        return llvm::binary_search(item.usedAliases, name);
      }))
    return nullptr;

  auto copy = std::make_shared<Item>(item);
  copy->owner = window.owner;
  copy->leadOwner = nullptr;
  copy->lead = window.text.take_front(item.lead.size());
  copy->text = text;
  auto move = [&](StringRef &part) {
    Offset begin = part.data() - item.text.data();
    part = lines.replaced.contains({begin, begin + 1})
               ? *llvm::find(after.aliases, part)
               : text.substr(lines.mapBegin(begin), part.size());
  };
  move(copy->opName);
  move(copy->symbol);
  llvm::for_each(copy->usedAliases, move);
  llvm::for_each(copy->interfaceAliases, move);
  copy->symbolRange = lines.map(item.symbolRange);
  copy->body = lines.map(*item.body);
  copy->closingBrace = lines.mapBegin(item.closingBrace);
  for (LargeConstant &constant : copy->largeConstants)
    constant.range = lines.map(constant.range);
  TextChange withLead{lines.replaced.shifted(item.lead.size()), change.growth};
  for (auto &comment : copy->comments) {
    comment.range = withLead.map(comment.range);
    comment.text = comment.range.slice(window.text);
  }
  computeHashes(*copy);
  return copy;
}

ItemRef replaceLead(const Item &item, const SharedText &lead, bool startsFile) {
  llvm::StringRef unindented = lead.text.rtrim(" \t");
  if (item.hasResults || item.asksForSplit || item.isLog() ||
      lead.text.size() - unindented.size() != item.indent ||
      !(unindented.ends_with("\n") || (unindented.empty() && startsFile)))
    return nullptr;
  ItemRef blanks = scanItem(lead, 0, startsFile);
  if (blanks->kind != ItemKind::End)
    return nullptr;

  auto copy = std::make_shared<Item>(item);
  copy->leadOwner = lead.owner;
  copy->lead = lead.text;
  copy->asksForSplit = blanks->asksForSplit;
  copy->comments = blanks->comments;
  for (auto comment : item.comments)
    if (comment.range.begin >= item.lead.size()) {
      comment.range =
          comment.range.shifted(lead.text.size() - item.lead.size());
      copy->comments.push_back(comment);
    }
  return copy;
}

} // namespace memlint
