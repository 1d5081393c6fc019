#include "analyses/parse/Survey.h"

#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace memlint {

static bool isNamePart(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$';
}

static bool containsLoc(std::string_view text) {
  for (size_t at = 0; (at = text.find("loc", at + 1)) != text.npos;)
    if (!isNamePart(text[at - 1]))
      return true;
  return false;
}

Survey::Survey(const Assembly &assembly, const Contexts &contexts) {
  StringRef text = assembly.text.getText();
  hasLocations = containsLoc(text);
  hasSymbols = text.contains('@');
  hasDistinctAttributes = text.contains("distinct");
  if (findKnownDialects(text, contexts))
    return;
  dialects.clear();
  readTokens(assembly, contexts);
}

/// Several times quicker than reading tokens. It gives up at the first name
/// that it does not know, which may only be in a comment.
bool Survey::findKnownDialects(StringRef text, const Contexts &contexts) {
  auto add = [&](StringRef name) {
    if (name.empty() || llvm::isDigit(name.front()) ||
        llvm::is_contained(dialects, name))
      return true;
    dialects.push_back(name);
    return contexts.isKnown(name);
  };
  // As `torch.debug_module_name = ...` does, on the module of a whole model.
  auto namesForeignAttribute = [&](size_t begin, size_t dot) {
    Lexer lexer(text, begin);
    return (text.take_front(begin).ends_with("{") ||
            text.take_front(begin).ends_with(", ")) &&
           !contexts.isKnown(text.slice(begin, dot)) &&
           lexer.next().is(TokenKind::Word) &&
           lexer.next().is(TokenKind::Equal);
  };
  for (size_t dot = 0; (dot = text.find('.', dot + 1)) != StringRef::npos;) {
    size_t begin = dot;
    while (begin != 0 && isNamePart(text[begin - 1]))
      --begin;
    // A resource's key may have dots, as the names of a model's weights do.
    if ((begin == 0 || text[begin - 1] != '.') &&
        !text.take_front(begin).ends_with("dense_resource<") &&
        !namesForeignAttribute(begin, dot) && !add(text.slice(begin, dot)))
      return false;
  }
  for (char sigil : {'#', '!'})
    for (size_t at = 0; (at = text.find(sigil, at)) != StringRef::npos;) {
      StringRef name = text.substr(++at).take_while(isNamePart);
      if (text.substr(at + name.size()).starts_with("<") && !add(name))
        return false;
    }
  return true;
}

void Survey::readTokens(const Assembly &assembly, const Contexts &contexts) {
  llvm::SmallDenseMap<StringRef, bool, 16> isKnown;
  auto noteDialect = [&](StringRef name) {
    auto [entry, isNew] = isKnown.try_emplace(name);
    if (isNew && contexts.isKnown(name)) {
      entry->second = true;
      dialects.push_back(name);
    }
    return entry->second;
  };
  auto noteUnknownType = [&](StringRef name, const Token &token) {
    if (!llvm::is_contained(unknownInTypes, name))
      unknownInTypes.push_back(name);
    if (token.is(TokenKind::Attribute) && !llvm::is_contained(dialects, name))
      dialects.push_back(name);
  };

  Lexer lexer(assembly.text.getText());
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (!token.is(TokenKind::Word, TokenKind::String, TokenKind::Attribute,
                  TokenKind::Type))
      continue;
    bool hasSigil = token.is(TokenKind::Attribute, TokenKind::Type);
    StringRef name = getDialectName(token.getName().take_front(256));
    if (name.empty() && hasSigil && lexer.isAtAngle())
      name = token.getName();
    if (name.empty() || noteDialect(name))
      continue;
    if (hasSigil)
      noteUnknownType(name, token);
    else if (token.is(TokenKind::Word) && !lexer.peek().is(TokenKind::Equal))
      mayHaveOpaqueOps = true;
  }
}

bool Survey::mentionsUnknownType(StringRef message) const {
  for (StringRef name : unknownInTypes)
    for (const char *sigil : {"!", "#"})
      for (const char *suffix : {".", "<"})
        if (message.contains((sigil + name + suffix).str()))
          return true;
  return false;
}

bool Survey::mayQuoteOneTypeTwice(StringRef message) const {
  llvm::StringMap<StringRef> spellings;
  for (StringRef rest = message.split('\'').second; !rest.empty();) {
    auto [quoted, after] = rest.split('\'');
    // A type has no blank at its start, so that was the end of `doesn't`.
    rest = quoted.starts_with("t ") ? after : after.split('\'').second;
    std::string bare;
    BracketStack parameters;
    Lexer lexer(quoted);
    for (Token previous, token = lexer.next(); !token.is(TokenKind::End);
         previous = std::exchange(token, lexer.next())) {
      if (!parameters.empty() ||
          (token.is(TokenKind::Less) &&
           previous.is(TokenKind::Type, TokenKind::Attribute) &&
           llvm::is_contained(unknownInTypes,
                              getDialectName(previous.getName()))))
        parameters.add(token.kind);
      else
        bare += token.text;
    }
    if (spellings.try_emplace(bare, quoted).first->second != quoted)
      return true;
  }
  return false;
}

} // namespace memlint
