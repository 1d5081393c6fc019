#include "analyses/ide/Completion.h"

#include "analyses/engine/Document.h"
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
constexpr size_t maxDetailBytes = 200;
/// No name is longer, and a line may be megabytes long.
constexpr Offset maxWordBytes = 1024;

class Collector : public mlir::AsmParserCodeCompleteContext {
public:
  Collector(llvm::SMLoc cursor, mlir::MLIRContext &context,
            std::vector<Completion> &items)
      : AsmParserCodeCompleteContext(cursor), context(context), items(items) {}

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
        add(op.stripDialect(), Kind::Field, "operation", builtinRank);
  }

  void appendSSAValueCompletion(StringRef name, std::string typeData) override {
    // Respelling adds values that the text does not have.
    if (!name.starts_with("%memlint."))
      addLocal(name, Kind::Variable, typeData);
  }

  void appendBlockCompletion(StringRef name) override {
    addLocal(name, Kind::Field, "");
  }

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
    for (StringRef name :
         {"bf16", "complex", "f128", "f16", "f32", "f64", "f80", "index",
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
    return items.emplace_back(
        Completion{label.str(), kind, detail.take_front(maxDetailBytes).str(),
                   rank.str()});
  }

  /// Editors do not take a sigil as part of the word that they replace.
  void addLocal(StringRef name, Kind kind, StringRef detail) {
    Completion &item = add(name, kind, detail, "");
    if (getCodeCompleteLoc().getPointer()[-1] == name.front())
      item.insertText = name.drop_front();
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
  std::vector<Completion> &items;
};

/// MLIR's parser offers no symbols, so they come from the layout.
std::vector<Completion> completeSymbol(const SourceFile &file, Offset position,
                                       StringRef before) {
  const Unit *here = file.findUnit(position);
  if (!here)
    return {};
  std::string path;
  before = before.drop_back();
  while (before.consume_back("::")) {
    auto [rest, part] = before.rsplit('@');
    path.insert(0, (part + "::").str());
    before = rest;
  }
  std::vector<Completion> items;
  for (const Unit &unit : file.getUnits()) {
    if (unit.symbol.empty() || unit.section != here->section)
      continue;
    auto found = file.lookupSymbol(here->scope, path + unit.symbol.str());
    if (!found || found->unit != &unit ||
        found->nameRange.touches({position, position}))
      continue;
    std::string spelling = file.getText().copy(found->nameRange);
    std::string name = StringRef(spelling).ltrim('@').str();
    items.push_back({"@" + name,
                     unit.opName.contains("func") ? Kind::Function
                     : unit.kind == UnitKind::Ops ? Kind::Variable
                                                  : Kind::Module,
                     unit.opName.str(), "", name});
  }
  return items;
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

} // namespace

std::vector<Completion> complete(Document &document, Offset position) {
  const SourceFile &file = document.getSource();
  const SourceText &text = file.getText();
  SharedText line =
      text.share({text.getLineRange(text.getLine(position)).begin, position});
  if (endsInProse(line.text))
    return {};

  // The parser completes where a word is missing, and the editor then filters.
  auto isWordByte = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  StringRef before = line.text;
  while (!before.empty() && isWordByte(before.back()))
    before = before.drop_back();
  std::string after =
      text.copy({position, std::min(text.size(), position + maxWordBytes)});
  TextRange word{
      static_cast<Offset>(position - (line.text.size() - before.size())),
      static_cast<Offset>(position +
                          StringRef(after).take_while(isWordByte).size())};
  if (before.ends_with("@"))
    return completeSymbol(file, word.begin, before);

  std::vector<Completion> items;
  document.getParser().complete(
      file.withEdit({word, ""}), word.begin,
      [&](llvm::SMLoc cursor, mlir::MLIRContext &context) {
        return std::make_unique<Collector>(cursor, context, items);
      });
  return items;
}

} // namespace memlint::ide
