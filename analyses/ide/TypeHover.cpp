#include "analyses/ide/TypeHover.h"

#include "analyses/ide/BufferHover.h"
#include "analyses/ide/Markdown.h"
#include "analyses/model/Sizes.h"
#include "analyses/syntax/Lexer.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/MLIRContext.h"

using llvm::StringRef;

namespace memlint::ide {

/// No real type is longer, and a line may be megabytes long.
constexpr Offset maxTypeBytes = 2000;

/// Aliases may be circular, and each may name the one before it twice.
static std::string expandAliases(const SourceFile &file, unsigned section,
                                 std::string text) {
  constexpr unsigned maxExpansions = 32;
  for (unsigned count = 0; count < maxExpansions; ++count) {
    Lexer lexer(text);
    Token token = lexer.next();
    std::optional<Definition> alias;
    while (!token.is(TokenKind::End) &&
           !(token.mayBeAlias() &&
             (alias = file.lookupAlias(section, token.text))))
      token = lexer.next();
    if (!alias || text.size() + alias->range.size() > maxTypeBytes)
      break;
    std::string definition = file.getText().copy(alias->range);
    text.replace(token.begin, token.text.size(),
                 StringRef(definition).split('=').second.trim().str());
  }
  return text;
}

/// What stands between the commas of `<...>`, which `lexer` is about to read.
/// Nothing if that is never closed.
static llvm::SmallVector<TextRange> readParameters(Lexer lexer) {
  llvm::SmallVector<TextRange> parameters;
  unsigned depth = 0;
  using enum TokenKind;
  for (Token token = lexer.next(); !token.is(End); token = lexer.next()) {
    depth += token.is(Less, LeftParen, LeftSquare, LeftBrace);
    bool closes = token.is(Greater, RightParen, RightSquare, RightBrace);
    if (depth == 1 && (closes || token.is(Comma)))
      parameters.back().end = token.begin;
    if (depth == 1 && token.is(Less, Comma))
      parameters.push_back({token.end(), token.end()});
    if (closes && --depth == 0)
      return parameters;
  }
  return {};
}

static bool startsShapedType(const Token &token, const Lexer &rest) {
  return (token.isWord("memref") || token.isWord("tensor")) && rest.isAtAngle();
}

std::string describeTypeSize(const SourceFile &file, unsigned section,
                             StringRef type) {
  std::string text = expandAliases(file, section, type.str());
  Lexer lexer(text);
  Token kind = lexer.next();
  if (!startsShapedType(kind, lexer))
    return "";
  llvm::SmallVector<TextRange> parameters = readParameters(lexer);
  if (parameters.empty())
    return "";

  // A memory space may need a dialect, and changes no size.
  std::string plain = "memref<" + parameters[0].slice(text).str();
  StringRef second =
      parameters.size() > 1 ? parameters[1].slice(text).trim() : "";
  if (second.starts_with("strided") || second.starts_with("affine_map"))
    plain += ", " + second.str();
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  // The type may be half typed.
  context.getDiagEngine().registerHandler([](mlir::Diagnostic &) {});
  bool isEncoded = kind.isWord("tensor") && !second.empty();
  mlir::Type parsed = StringRef(plain).contains('!')
                          ? nullptr
                          : mlir::parseType(plain + ">", &context);
  return (isEncoded ? "- **Size, if dense:** " : "- **Size:** ") +
         describeSize(parsed ? getByteSize(parsed) : std::nullopt) + "\n";
}

std::optional<Hover> findTypeHover(const SourceFile &file, Offset position) {
  const Unit *unit = file.findUnit(position);
  if (!unit)
    return std::nullopt;
  const SourceText &text = file.getText();
  TextRange line = text.getLineRange(text.getLine(position));
  Offset begin = position - std::min(position - line.begin, maxTypeBytes);
  std::string near = text.copy(
      {begin, std::max(position, std::min(line.end, position + maxTypeBytes))});

  std::optional<TextRange> found;
  Lexer lexer(near);
  for (Token token = lexer.next();
       !token.is(TokenKind::End) && begin + token.begin <= position;
       token = lexer.next()) {
    if (!startsShapedType(token, lexer))
      continue;
    llvm::SmallVector<TextRange> parameters = readParameters(lexer);
    if (!parameters.empty() && position <= begin + parameters.back().end)
      found = {token.begin, parameters.back().end + 1};
  }
  if (!found)
    return std::nullopt;
  StringRef type = found->slice(near);
  return Hover{found->shifted(begin),
               codeBlock(type) + "\n\n" +
                   describeTypeSize(file, unit->section, type)};
}

} // namespace memlint::ide
