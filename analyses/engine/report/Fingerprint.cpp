#include "analyses/engine/report/Fingerprint.h"

#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace memlint {

/// An op may hold a constant of a hundred megabytes.
constexpr Offset maxReadBytes = 16 << 10;
constexpr unsigned maxHashedTokens = 256;

std::vector<std::string> getUnitPath(const SourceFile &source,
                                     const Unit &unit) {
  std::vector<std::string> path;
  for (const Unit *part = &unit; part;) {
    path.push_back(part->symbol.str());
    std::optional<unsigned> opener = source.getScopes()[part->scope].beginUnit;
    part = opener ? &source.getUnits()[*opener] : nullptr;
  }
  std::ranges::reverse(path);
  return path;
}

static uint64_t hashTokens(StringRef text) {
  std::string tokens;
  Lexer lexer(text);
  for (unsigned count = 0; count < maxHashedTokens; ++count) {
    Token token = lexer.next();
    if (token.is(TokenKind::End))
      break;
    bool isRenamable = token.is(TokenKind::Value, TokenKind::Label) ||
                       (token.mayBeAlias() && !lexer.isAtAngle());
    tokens += isRenamable ? token.text.take_front() : token.text;
  }
  return xxh3_64bits(tokens);
}

Fingerprint getFingerprint(const SourceFile &source, TextRange range) {
  std::vector<std::string> path;
  if (const Unit *unit = source.findUnit(range.begin))
    path = getUnitPath(source, *unit);
  std::erase(path, "");
  range.end = range.begin + std::min(range.size(), maxReadBytes);
  return {join(path, "::"), hashTokens(source.getText().share(range).text)};
}

} // namespace memlint
