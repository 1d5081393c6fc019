#include "analyses/ide/GlobalNames.h"

#include "analyses/engine/Document.h"
#include "mlir/IR/SymbolTable.h"

using llvm::StringRef;

namespace memlint::ide {

/// A larger unit is mostly constants, which the lexer skips sooner.
constexpr Offset maxSearchedBytes = 1U << 20;

static StringRef getLastPart(StringRef path) {
  size_t separator = path.rfind("::");
  return separator == StringRef::npos ? path : path.substr(separator + 2);
}

static std::optional<Definition> lookup(const SourceFile &file,
                                        const Unit &unit, const NameUse &use) {
  return use.isSymbol ? file.lookupSymbol(unit.scope, use.name)
                      : file.lookupAlias(unit.section, use.name);
}

static std::optional<GlobalTarget> findInnerTarget(Document &document,
                                                   const Cursor &cursor) {
  auto parsed = document.getParsedUnit(*cursor.unit);
  if (!parsed)
    return std::nullopt;
  StringRef name = getLastPart(cursor.global->name);
  llvm::SmallVector<mlir::Operation *> named;
  parsed->getRoot()->walk([&](mlir::SymbolOpInterface symbol) {
    if (symbol.getName() == name)
      named.push_back(symbol);
  });
  for (mlir::Operation *op : named) {
    std::optional<TextRange> opName = parsed->getNameRange(op);
    if (!opName)
      continue;
    TextRange anchor = cursor.toFile(*opName);
    for (const NameUse &use : document.getSource().getNameUses(*cursor.unit))
      if (use.isSymbol && use.name == name && use.range.begin >= anchor.end)
        return GlobalTarget{
            {cursor.unit, use.range, {anchor.begin, use.range.end}},
            anchor,
            true};
  }
  return std::nullopt;
}

TextRange getOpNameRange(const SourceFile &file, const Unit &unit) {
  SharedText shared = file.getUnitText(unit);
  StringRef text = shared.text;
  size_t begin = text.starts_with("%") ? text.find('=') : 0;
  begin = text.find(unit.opName, begin);
  if (begin == StringRef::npos)
    return {unit.range.begin, unit.range.begin};
  TextRange name{static_cast<Offset>(begin),
                 static_cast<Offset>(begin + unit.opName.size())};
  if (begin > 0 && text[begin - 1] == '"' && name.end < text.size())
    name = {name.begin - 1, name.end + 1};
  return name.shifted(unit.range.begin);
}

std::optional<GlobalTarget> findGlobalTarget(Document &document,
                                             const Cursor &cursor) {
  if (!cursor.global)
    return std::nullopt;
  const SourceFile &file = document.getSource();
  bool isSymbol = cursor.global->isSymbol;
  if (auto definition = lookup(file, *cursor.unit, *cursor.global))
    return GlobalTarget{*definition,
                        isSymbol ? getOpNameRange(file, *definition->unit)
                                 : definition->nameRange};
  return isSymbol ? findInnerTarget(document, cursor) : std::nullopt;
}

std::vector<TextRange> findGlobalMentions(const SourceFile &file,
                                          const Cursor &cursor,
                                          const GlobalTarget &target) {
  const Section &section = file.getSections()[target.unit->section];
  llvm::ArrayRef<Unit> units =
      target.isInner
          ? llvm::ArrayRef(*target.unit)
          : file.getUnits().slice(section.firstUnit,
                                  section.endUnit - section.firstUnit);
  StringRef name = cursor.global ? getLastPart(cursor.global->name) : "";
  std::vector<TextRange> mentions{target.nameRange};
  for (const Unit &unit : units) {
    // A search for bytes is many times quicker than reading the tokens.
    if (unit.range.size() < maxSearchedBytes &&
        !file.getUnitText(unit).text.contains(name))
      continue;
    for (const NameUse &use : file.getNameUses(unit)) {
      if (use.range == target.nameRange || getLastPart(use.name) != name)
        continue;
      std::optional<Definition> found = lookup(file, unit, use);
      if (found ? found->nameRange == target.nameRange : target.isInner)
        mentions.push_back(use.range);
    }
  }
  llvm::sort(mentions);
  return mentions;
}

} // namespace memlint::ide
