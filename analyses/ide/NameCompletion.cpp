#include "analyses/ide/NameCompletion.h"

#include "analyses/engine/Document.h"
#include "analyses/ide/Cursor.h"
#include "analyses/ide/Draft.h"
#include "analyses/ide/OperandTypes.h"
#include "analyses/syntax/Bindings.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace memlint::ide {
namespace {

using Kind = Completion::Kind;

constexpr size_t maxDetailBytes = 200;

/// A `%name` or a `%name:count`.
struct Name {
  std::string spelling;
  /// In the file.
  Offset definition = 0;
  unsigned count = 1;
};

/// The ops before the draft's that may share their results with it.
void addModuleValues(const Draft &draft, std::vector<Name> &names) {
  if (draft.unit->opName == "func.func")
    return;
  for (const Unit &unit :
       llvm::make_range(draft.file.getUnits().begin(), draft.unit)) {
    if (unit.scope != draft.unit->scope || unit.kind != UnitKind::Ops ||
        !unit.symbol.empty())
      continue;
    SharedText text = draft.file.getUnitText(unit);
    syntax::Tree tree(text.text);
    for (const syntax::Block &block : tree.getBody().blocks)
      for (const syntax::Statement &statement : block.statements)
        for (auto [name, count] : statement.results)
          names.push_back({name.slice(text.text).str(),
                           unit.range.begin + name.begin, count});
  }
}

/// In text order.
std::vector<Name> findVisibleValues(const Draft &draft) {
  std::vector<Name> names;
  addModuleValues(draft, names);
  auto add = [&](TextRange name, unsigned count = 1) {
    if (name.size() > 1 && name.end <= draft.offset)
      names.push_back({name.slice(draft.text.text).str(),
                       draft.unit->range.begin + name.begin, count});
  };
  syntax::Bindings bindings =
      resolveNames(draft.tree, [&](const syntax::Statement &statement) {
        StringRef name = draft.tree.getName(statement).getName();
        return !isUpstreamDialect(getDialectName(name));
      });
  for (const Draft::Level &level : draft.getLevels()) {
    for (TextRange argument : bindings.arguments.lookup(level.region))
      add(argument);
    for (const syntax::Block &block : level.region->blocks) {
      for (TextRange argument : block.arguments)
        add(argument);
      for (const syntax::Statement &statement : block.statements)
        if (&statement != level.statement)
          for (auto [name, count] : statement.results)
            add(name, count);
    }
  }
  return names;
}

/// The types that MLIR has found, by where each name is defined in the file.
class KnownTypes {
public:
  KnownTypes(Document &document, Offset position) {
    const Unit *unit = document.getSource().findUnit(position);
    if (unit)
      parsed = document.getParsedUnit(*unit);
    if (!parsed)
      return;
    auto add = [&](mlir::ValueRange defined) {
      for (mlir::Value value : defined)
        if (std::optional<TextRange> name = parsed->getDefinitionRange(value))
          values.try_emplace(unit->range.begin + name->begin, value);
    };
    parsed->getRoot()->walk(
        [&](mlir::Operation *op) { add(op->getResults()); });
    parsed->getRoot()->walk(
        [&](mlir::Block *block) { add(block->getArguments()); });
  }

  /// Null if it is not known.
  mlir::Type get(Offset definition, unsigned number) const {
    mlir::Value value = values.lookup(definition);
    if (auto first = llvm::dyn_cast_if_present<mlir::OpResult>(value)) {
      number += first.getResultNumber();
      mlir::Operation *op = first.getOwner();
      value = number < op->getNumResults() ? op->getResult(number) : nullptr;
    }
    return value && !hasUnknownType(*parsed, value) ? value.getType() : nullptr;
  }

private:
  std::shared_ptr<const ParsedUnit> parsed;
  llvm::DenseMap<Offset, mlir::Value> values;
};

/// The `a::b::` of `@a::@b::@`, which ends at `end`.
std::string readSymbolPath(const SourceText &text, Offset end) {
  SharedText line =
      text.share({text.getLineRange(text.getLine(end)).begin, end});
  StringRef before = line.text;
  std::string path;
  while (before.consume_back("::")) {
    auto [rest, part] = before.rsplit('@');
    path.insert(0, (part + "::").str());
    before = rest;
  }
  return path;
}

bool fitsOp(const Unit &symbol, StringRef opName) {
  bool isFunction = symbol.opName.contains("func");
  if (opName == "call" || opName == "func.call" || opName == "llvm.call")
    return isFunction;
  if (opName == "memref.get_global")
    return symbol.opName == "memref.global";
  return !namesCall(opName) || !symbol.opName.contains("global");
}

} // namespace

std::vector<Completion> completeValue(Document &document, TextRange word) {
  Draft draft(document.getSource(), word, "%memlint");
  if (!draft.unit)
    return {};
  KnownTypes types(document, word.begin);
  TypeTest fits = findOperandTest(draft);
  std::vector<Name> names = findVisibleValues(draft);
  llvm::StringSet<> seen;
  std::vector<Completion> items;
  for (const Name &name : llvm::reverse(names)) {
    if (!seen.insert(name.spelling).second)
      continue;
    for (unsigned number = 0; number < name.count; ++number) {
      mlir::Type type = types.get(name.definition, number);
      if (type && fits && !fits(type))
        continue;
      std::string detail = type ? llvm::formatv("{0}", type).str() : "";
      items.push_back(
          {name.spelling + (name.count > 1 ? "#" + std::to_string(number) : ""),
           Kind::Variable, detail.substr(0, maxDetailBytes),
           llvm::formatv("{0,0+7}", items.size())});
    }
  }
  return items;
}

std::vector<Completion> completeBlock(const SourceFile &file, TextRange word) {
  Draft draft(file, word, "^memlint");
  std::vector<Completion> items;
  for (const syntax::Block &block : draft.getLevels().back().region->blocks)
    if (block.label.size() > 1 && block.label.begin != draft.offset)
      items.push_back({block.label.slice(draft.text.text).str(), Kind::Field});
  return items;
}

std::vector<Completion> completeSymbol(const SourceFile &file, TextRange word) {
  const Unit *here = file.findUnit(word.begin);
  if (!here)
    return {};
  Draft draft(file, word, "@memlint");
  std::string path = readSymbolPath(file.getText(), word.begin);
  std::vector<Completion> items;
  for (const Unit &unit : file.getUnits()) {
    if (unit.symbol.empty() || unit.section != here->section ||
        !fitsOp(unit, draft.getOpName()))
      continue;
    auto found = file.lookupSymbol(here->scope, path + unit.symbol.str());
    if (!found || found->unit != &unit || found->nameRange.touches(word))
      continue;
    std::string spelling = file.getText().copy(found->nameRange);
    items.push_back({"@" + StringRef(spelling).ltrim('@').str(),
                     unit.opName.contains("func") ? Kind::Function
                     : unit.kind == UnitKind::Ops ? Kind::Variable
                                                  : Kind::Module,
                     unit.opName.str()});
  }
  return items;
}

} // namespace memlint::ide
