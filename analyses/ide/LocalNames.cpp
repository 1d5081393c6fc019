#include "analyses/ide/LocalNames.h"

#include "analyses/source/Lexer.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;
using mlir::AsmParserState;

namespace memlint::ide {
namespace {

bool isLocalName(const Token &token) {
  return token.is(TokenKind::Value, TokenKind::Label) && token.text.size() > 1;
}

/// Resolves names with no grammar. A result list and a block's header define
/// names. Any other name that is not in scope is an argument of the next region
/// if one opens in the same op, and a forward reference if none does.
class LayoutResolver {
public:
  explicit LayoutResolver(StringRef text) : lexer(text) {}

  std::vector<Mention> resolve() {
    for (Token token = lexer.next(); !token.is(TokenKind::End);
         token = lexer.next()) {
      if (token.startsLine)
        startLine(token);
      if (token.is(TokenKind::LeftBrace))
        openBrace();
      else if (token.is(TokenKind::RightBrace))
        closeBrace();
      else if (isLocalName(token))
        addName(token);
    }
    return std::move(mentions);
  }

private:
  struct Region {
    llvm::StringMap<unsigned> values, blocks;
  };

  void startLine(const Token &first) {
    if (first.begin < definitionsEnd)
      return;
    Lexer rest = lexer;
    Token token = rest.next();
    if (first.is(TokenKind::Label)) {
      // Successors may start a line too, but no colon follows them.
      if (token.is(TokenKind::LeftParen))
        do
          token = rest.next();
        while (!token.is(TokenKind::End) &&
               !(token.startsLine && !token.is(TokenKind::Value)) &&
               !(token.is(TokenKind::RightParen) &&
                 rest.peek().is(TokenKind::Colon)));
      if (!token.is(TokenKind::Colon, TokenKind::RightParen) ||
          token.startsLine)
        return;
      definitionsEnd = token.begin;
    } else if (!startsOp(first, lexer)) {
      return;
    } else if (first.is(TokenKind::Value)) {
      while (!token.is(TokenKind::Equal, TokenKind::End))
        token = rest.next();
      definitionsEnd = token.begin;
    }
    endOp();
  }

  void endOp() {
    for (const auto &entry : undefined)
      forward.try_emplace(entry.first(), mentions[entry.second].binding);
    undefined.clear();
  }

  void openBrace() {
    bool isRegion =
        !opensDictionary(lexer) || lexer.peek().is(TokenKind::RightBrace);
    opensRegion.push_back(isRegion);
    if (!isRegion)
      return;
    regions.emplace_back();
    for (const auto &entry : undefined) {
      mentions[entry.second].isDefinition = true;
      regions.back().values[entry.first()] = mentions[entry.second].binding;
    }
    undefined.clear();
  }

  void closeBrace() {
    if (opensRegion.empty() || !opensRegion.pop_back_val())
      return;
    endOp();
    regions.pop_back();
  }

  unsigned bindUse(StringRef name) {
    for (const Region &region : llvm::reverse(regions))
      if (auto found = region.values.find(name); found != region.values.end())
        return found->second;
    auto [entry, isNew] = undefined.try_emplace(name, mentions.size());
    if (!isNew)
      return mentions[entry->second].binding;
    auto found = forward.find(name);
    return found == forward.end() ? mentions.size() : found->second;
  }

  void addName(const Token &token) {
    StringRef name = token.text;
    Mention mention{token.range(), static_cast<unsigned>(mentions.size()),
                    token.begin < definitionsEnd};
    if (token.is(TokenKind::Label)) {
      mention.binding = regions.back()
                            .blocks.try_emplace(name, mention.binding)
                            .first->second;
    } else if (mention.isDefinition) {
      if (auto found = forward.find(name); found != forward.end()) {
        mention.binding = found->second;
        forward.erase(found);
      }
      regions.back().values[name] = mention.binding;
    } else {
      mention.binding = bindUse(name);
    }
    mentions.push_back(mention);
  }

  Lexer lexer;
  std::vector<Mention> mentions;
  std::vector<Region> regions{1};
  llvm::SmallVector<bool> opensRegion;
  /// The first mention of each name in this op that is not in scope.
  llvm::StringMap<unsigned> undefined;
  /// The bindings of names that were used before their definition.
  llvm::StringMap<unsigned> forward;
  /// Names before this offset are being defined.
  Offset definitionsEnd = 0;
};

/// What MLIR's parser recorded, by the offset of each mention.
llvm::DenseMap<Offset, Mention> getRecorded(const ParsedUnit &parsed) {
  llvm::DenseMap<Offset, Mention> recorded;
  auto add = [&](const AsmParserState::SMDefinition &definition) {
    std::optional<TextRange> name = parsed.getRange(definition.loc);
    if (!name)
      return;
    recorded[name->begin] = {*name, name->begin, true};
    for (llvm::SMRange use : definition.uses)
      if (std::optional<TextRange> range = parsed.getRange(use))
        recorded.try_emplace(range->begin, Mention{*range, name->begin});
  };
  for (const auto &op : parsed.getAsmState().getOpDefs())
    for (const auto &group : op.resultGroups)
      add(group.definition);
  for (const auto &block : parsed.getAsmState().getBlockDefs()) {
    add(block.definition);
    llvm::for_each(block.arguments, add);
  }
  return recorded;
}

} // namespace

std::vector<Mention> findMentions(StringRef text, const ParsedUnit *parsed) {
  if (!parsed)
    return LayoutResolver(text).resolve();

  // The parser leaves some out, such as the second `%i` in `%m[%i + %i]` and
  // the arguments of a declaration. They go with the mention before them.
  llvm::DenseMap<Offset, Mention> recorded = getRecorded(*parsed);
  llvm::StringMap<unsigned> latest;
  std::vector<Mention> mentions;
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (!isLocalName(token))
      continue;
    TextRange range = token.range();
    auto [entry, isFirst] = latest.try_emplace(token.text, range.begin);
    Mention mention{range, entry->second, isFirst};
    if (auto found = recorded.find(range.begin); found != recorded.end()) {
      mention.binding = entry->second = found->second.binding;
      mention.isDefinition = found->second.isDefinition;
    }
    mentions.push_back(mention);
  }
  return mentions;
}

} // namespace memlint::ide
