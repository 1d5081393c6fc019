// The file's own names come from the syntax tree. All else comes from MLIR's
// parser, which is shown only the ops around the cursor.

#include "analyses/ide/Completion.h"

#include "analyses/engine/Document.h"
#include "analyses/ide/Draft.h"
#include "analyses/ide/NameCompletion.h"
#include "analyses/ide/OpDocs.h"
#include "mlir/AsmParser/CodeComplete.h"
#include "mlir/IR/Dialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace memlint::ide {
namespace {

using Kind = Completion::Kind;

/// The editor sorts by these, so what the grammar asks for comes first.
constexpr StringRef keywordRank = "0", builtinRank = "1", aliasRank = "2",
                    dialectRank = "3";
/// The start of an op that every context has, and that takes anything.
constexpr StringRef anyOp = R"("builtin.unrealized_conversion_cast"())";
constexpr size_t maxDetailBytes = 200;
/// No name is longer, and a line may be megabytes long.
constexpr Offset maxWordBytes = 1024;

/// What the grammar allows at the cursor.
struct Allowed {
  std::vector<Completion> items;
  bool takesValue = false;
  bool takesBlock = false;

  bool empty() const { return items.empty() && !takesValue && !takesBlock; }
};

class Collector : public mlir::AsmParserCodeCompleteContext {
public:
  Collector(llvm::SMLoc cursor, mlir::MLIRContext &context, Allowed &allowed)
      : AsmParserCodeCompleteContext(cursor), context(context),
        allowed(allowed) {}

  void completeDialectName(StringRef prefix) override {
    for (StringRef name : context.getAvailableDialects())
      add(prefix + name, Kind::Module, "dialect", dialectRank);
  }

  void completeOperationName(StringRef dialectName) override {
    if (!context.getOrLoadDialect(dialectName))
      return;
    for (const mlir::RegisteredOperationName &op :
         context.getRegisteredOperations())
      if (op.getDialectNamespace() == dialectName)
        add(op.stripDialect(), Kind::Field, "operation", builtinRank)
            .documentation = getOpDocs(op.getStringRef());
  }

  void appendSSAValueCompletion(StringRef, std::string) override {
    allowed.takesValue = true;
  }

  void appendBlockCompletion(StringRef) override { allowed.takesBlock = true; }

  void completeExpectedTokens(llvm::ArrayRef<StringRef> tokens,
                              bool optional) override {
    for (StringRef token : tokens)
      add(token, Kind::Keyword, optional ? "optional" : "", keywordRank);
  }

  void
  completeAttribute(const llvm::StringMap<mlir::Attribute> &aliases) override {
    for (StringRef name :
         {"affine_map", "affine_set", "array", "dense", "dense_resource",
          "distinct", "false", "loc", "sparse", "strided", "true", "unit"})
      add(name, Kind::Field, "", builtinRank);
    addDialectsAndAliases("#", aliases);
  }

  void completeDialectAttributeOrAlias(
      const llvm::StringMap<mlir::Attribute> &aliases) override {
    addDialectsAndAliases("", aliases);
  }

  void completeType(const llvm::StringMap<mlir::Type> &aliases) override {
    for (StringRef name : {"bf16", "complex", "f128", "f16", "f32", "f64",
                           "f80", "i1", "i16", "i32", "i64", "i8", "index",
                           "memref", "none", "tensor", "tuple", "vector"})
      add(name, Kind::Field, "", builtinRank);
    for (StringRef prefix : {"i", "si", "ui"})
      add(prefix + "<N>", Kind::Field, "", builtinRank).insertText = prefix;
    addDialectsAndAliases("!", aliases);
  }

  void completeDialectTypeOrAlias(
      const llvm::StringMap<mlir::Type> &aliases) override {
    addDialectsAndAliases("", aliases);
  }

private:
  Completion &add(const llvm::Twine &label, Kind kind, StringRef detail,
                  StringRef rank) {
    return allowed.items.emplace_back(
        Completion{label.str(), kind, detail.take_front(maxDetailBytes).str(),
                   rank.str()});
  }

  template <typename Aliased>
  void addDialectsAndAliases(StringRef sigil,
                             const llvm::StringMap<Aliased> &aliases) {
    completeDialectName(sigil);
    for (const auto &alias : aliases)
      add(sigil + alias.first(), Kind::Field,
          llvm::formatv("alias: {0}", alias.second).str(), aliasRank);
  }

  mlir::MLIRContext &context;
  Allowed &allowed;
};

/// Parses the draft with `lead` before its word, and without the statements
/// that do not hold the word, since any of them may be broken. The word's own
/// statement is left out too unless `keepsStatement`.
Allowed askParser(Parser &parser, const Draft &draft, StringRef lead,
                  bool keepsStatement) {
  if (!draft.unit)
    return {};
  // An entry block that lost all its ops would take the next block's label.
  std::vector<TextEdit> edits;
  for (const Draft::Level &level : draft.getLevels())
    for (const syntax::Block &block : level.region->blocks)
      for (const syntax::Statement &statement : block.statements)
        if (&statement != level.statement && statement.range.end < draft.offset)
          edits.push_back(
              {statement.range, &statement == &block.statements.front()
                                    ? (anyOp + " : () -> ()").str()
                                    : ""});
  const syntax::Statement *statement = draft.getStatement();
  Offset begin = statement ? statement->range.begin : draft.offset;
  // The parser says that a value may follow only if it knows of one.
  std::string start = draft.getLevels().size() == 1
                          ? ""
                          : ("%memlint = " + anyOp + " : () -> i1\n").str();
  if (keepsStatement)
    start += draft.text.text.slice(begin, draft.offset);
  edits.push_back({{begin, draft.offset + 1}, (start + lead).str()});

  Offset cursor = draft.unit->range.begin + draft.offset + 1;
  for (TextEdit &edit : edits) {
    cursor += edit.text.size() - edit.range.size();
    edit.range = edit.range.shifted(draft.unit->range.begin);
  }
  Allowed allowed;
  parser.complete(draft.file.withEdits(edits), cursor,
                  [&](llvm::SMLoc place, mlir::MLIRContext &context) {
                    return std::make_unique<Collector>(place, context, allowed);
                  });
  return allowed;
}

/// Where an op's grammar is unknown or already broken: the start of an op that
/// expects the same as a line that ends in `before`.
std::optional<std::string> findLead(StringRef before) {
  if (before.ends_with("#"))
    return (anyOp + " {a = #").str();
  if (before.ends_with("!"))
    return (anyOp + " : () -> !").str();
  if (before.rtrim().ends_with(":") || before.rtrim().ends_with("->"))
    return (anyOp + " : () -> ").str();
  Lexer lexer(before);
  Token token = lexer.next();
  if (token.is(TokenKind::Value) && skipResults(lexer))
    token = lexer.next();
  bool namesDialect = token.is(TokenKind::Word) && token.text.ends_with(".") &&
                      token.end() == before.size();
  if (token.is(TokenKind::End) || namesDialect)
    return before.str();
  return std::nullopt;
}

bool isWordByte(char c) { return llvm::isAlnum(c) || c == '_'; }
bool isNameByte(char c) {
  return isWordByte(c) || StringRef("$.-").contains(c);
}

StringRef dropBackWhile(StringRef text, bool (*isDropped)(char)) {
  while (!text.empty() && isDropped(text.back()))
    text = text.drop_back();
  return text;
}

/// How much of a line's text comes before the word at its end. A value, a block
/// and a symbol start at their sigil, and an op's name after its dialect.
size_t findWordStart(StringRef line) {
  StringRef rest = dropBackWhile(line, isNameByte);
  if (rest.ends_with("#") &&
      dropBackWhile(rest.drop_back(), isNameByte).ends_with("%"))
    rest = dropBackWhile(rest.drop_back(), isNameByte);
  if (!rest.empty() && StringRef("%^@").contains(rest.back()))
    return rest.size() - 1;
  size_t dot = line.find('.', rest.size());
  if (dot != StringRef::npos && llvm::isAlpha(line[rest.size()]))
    return dot + 1;
  return dropBackWhile(line, isWordByte).size();
}

/// Whether the end of a line's text is inside a comment or a string.
bool endsInProse(StringRef line) {
  bool isInString = false;
  for (size_t index = 0; index < line.size(); ++index) {
    if (isInString && line[index] == '\\')
      ++index;
    else if (line[index] == '"')
      isInString = !isInString;
    else if (!isInString && line.substr(index).starts_with("//"))
      return true;
  }
  // MLIR completes the name of an op in the generic form.
  StringRef beforeString = line.rsplit('"').first.rtrim();
  return isInString && !beforeString.empty() &&
         !(beforeString.ends_with("=") && line.ltrim().starts_with("%") &&
           beforeString.count('=') == 1);
}

/// For a word without a sigil, after `before` on its line.
std::vector<Completion> completeWord(Document &document, TextRange word,
                                     StringRef before, bool isAsked) {
  const SourceFile &file = document.getSource();
  // To MLIR's parser, a symbol is any attribute.
  StringRef last = before.rtrim();
  last = last.drop_front(dropBackWhile(last, isNameByte).size());
  if (before.ends_with(" ") && (last == "call" || last.ends_with(".call") ||
                                last == "memref.get_global"))
    return completeSymbol(file, word);

  Draft draft(file, word, "x");
  Allowed allowed = askParser(document.getParser(), draft, "", true);
  std::optional<std::string> lead = findLead(before);
  if (allowed.empty() && lead)
    allowed = askParser(document.getParser(), draft, *lead, false);

  bool mayTakeValue =
      isAsked && allowed.empty() && !lead && !before.ends_with(".");
  if (allowed.takesValue || mayTakeValue)
    llvm::append_range(allowed.items, completeValue(document, word));
  if (allowed.takesBlock)
    llvm::append_range(allowed.items, completeBlock(file, word));
  return std::move(allowed.items);
}

} // namespace

Completions complete(Document &document, Offset position, bool isAsked) {
  const SourceFile &file = document.getSource();
  const SourceText &text = file.getText();
  SharedText line =
      text.share({text.getLineRange(text.getLine(position)).begin, position});
  if (endsInProse(line.text))
    return {};

  // The whole word is taken out, and the editor filters by what was typed.
  StringRef before = line.text.take_front(findWordStart(line.text));
  Offset begin = position - (line.text.size() - before.size());
  std::string rest =
      text.copy({begin, std::min(text.size(), position + maxWordBytes)});
  char sigil =
      !rest.empty() && StringRef("%^@").contains(rest[0]) ? rest[0] : 0;
  size_t end = std::max<size_t>(position - begin, sigil ? 1 : 0);
  end += StringRef(rest)
             .substr(end)
             .take_while(sigil ? isNameByte : isWordByte)
             .size();
  TextRange word{begin, static_cast<Offset>(begin + end)};

  return {{begin, position},
          sigil == '%'   ? completeValue(document, word)
          : sigil == '^' ? completeBlock(file, word)
          : sigil == '@' ? completeSymbol(file, word)
                         : completeWord(document, word, before, isAsked)};
}

} // namespace memlint::ide
