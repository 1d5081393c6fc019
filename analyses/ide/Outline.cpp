#include "analyses/ide/Outline.h"

#include "analyses/engine/Document.h"
#include "analyses/ide/GlobalNames.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace memlint::ide {
namespace {

using Kind = OutlineSymbol::Kind;
using Symbols = std::vector<OutlineSymbol>;

OutlineSymbol makeSymbol(StringRef symbol, StringRef opName, bool isFunction) {
  StringRef fullName = opName == "module" ? "builtin.module" : opName;
  if (symbol.trim().empty())
    return {("<" + fullName + ">").str(), "", Kind::Namespace};
  return {symbol.str(), fullName.str(),
          isFunction ? Kind::Function : Kind::Class};
}

void addInnerSymbols(const ParsedUnit &parsed, Offset unitBegin,
                     mlir::Operation *parent, Symbols &symbols) {
  for (mlir::Region &region : parent->getRegions()) {
    for (mlir::Operation &op : region.getOps()) {
      auto name = op.getAttrOfType<mlir::StringAttr>(
          mlir::SymbolTable::getSymbolAttrName());
      std::optional<TextRange> range = parsed.getOpRange(&op);
      std::optional<TextRange> selection = parsed.getNameRange(&op);
      if (!range || !selection ||
          (!name && !op.hasTrait<mlir::OpTrait::SymbolTable>())) {
        addInnerSymbols(parsed, unitBegin, &op, symbols);
        continue;
      }
      OutlineSymbol &symbol = symbols.emplace_back(
          makeSymbol(name ? name.getValue() : "", op.getName().getStringRef(),
                     llvm::isa<mlir::FunctionOpInterface>(op)));
      symbol.range = TextRange{selection->begin, range->end}.shifted(unitBegin);
      symbol.selection = selection->shifted(unitBegin);
      addInnerSymbols(parsed, unitBegin, &op, symbol.children);
    }
  }
}

/// A function's name is followed by its arguments, except in the generic form.
bool looksLikeFunction(const SourceFile &file, const Unit &unit) {
  if (unit.opName.ends_with("func") || unit.opName.ends_with("function"))
    return true;
  auto definition = file.lookupSymbol(unit.scope, unit.symbol);
  if (unit.kind != UnitKind::Ops || !definition ||
      unit.opName.contains("global"))
    return false;
  Offset end = definition->nameRange.end;
  return end < file.getText().size() &&
         file.getText().copy({end, end + 1}) == "(";
}

/// Adds the symbols of `units`, which stand in one scope or in scopes below it.
void addSymbols(Document &document, llvm::ArrayRef<Unit> units,
                Symbols &symbols) {
  const SourceFile &file = document.getSource();
  while (!units.empty()) {
    const Unit &unit = units.consume_front();
    if (unit.kind != UnitKind::Ops && unit.kind != UnitKind::ScopeBegin)
      continue;
    bool isFunction = looksLikeFunction(file, unit);
    OutlineSymbol symbol = makeSymbol(unit.symbol, unit.opName, isFunction);
    symbol.range = unit.range;
    symbol.selection = getOpNameRange(file, unit);
    bool isListed = !unit.symbol.empty();

    if (unit.kind == UnitKind::ScopeBegin) {
      llvm::ArrayRef<Unit> inside = units.take_while(
          [&](const Unit &each) { return each.scope != unit.scope; });
      units = units.drop_front(inside.size());
      if (!units.empty() && units.front().kind == UnitKind::ScopeEnd)
        symbol.range.end = units.front().range.end;
      else if (!inside.empty())
        symbol.range.end = inside.back().range.end;
      addSymbols(document, inside, symbol.children);
      isListed = true;
    } else if (!isFunction && !unit.opName.contains("global")) {
      // Functions and globals are nearly all of a file, and hold no symbols.
      if (auto parsed = document.getParsedUnit(unit)) {
        addInnerSymbols(*parsed, unit.range.begin, parsed->getRoot(),
                        symbol.children);
        isListed |= parsed->getOpRange(parsed->getRoot()) &&
                    parsed->getRoot()->hasTrait<mlir::OpTrait::SymbolTable>();
      }
    }

    if (isListed)
      symbols.push_back(std::move(symbol));
    else
      llvm::move(symbol.children, std::back_inserter(symbols));
  }
}

} // namespace

Symbols getOutline(Document &document) {
  const SourceFile &file = document.getSource();
  Symbols outline;
  for (auto [index, section] : llvm::enumerate(file.getSections())) {
    OutlineSymbol entry{section.dumpTitle,
                        "IR dump",
                        Kind::Namespace,
                        section.range,
                        {section.range.begin, section.range.begin}};
    addSymbols(document,
               file.getUnits().slice(section.firstUnit,
                                     section.endUnit - section.firstUnit),
               entry.children);
    if (section.dumpTitle.empty()) {
      if (file.getSections().size() == 1)
        return std::move(entry.children);
      entry.name = llvm::formatv("<file-split-{0}>", index);
      entry.detail.clear();
    }
    outline.push_back(std::move(entry));
  }
  return outline;
}

} // namespace memlint::ide
