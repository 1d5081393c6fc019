#include "analyses/parse/Assembly.h"

#include "analyses/syntax/Tree.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

#include <map>
#include <set>

namespace memlint {
namespace {

class Assembler {
public:
  Assembler(const Layout &layout, const Unit &unit,
            const AssemblyOptions &options)
      : layout(layout), links(*layout.links), unit(unit), options(options),
        own(layout.getItems(unit)), path(getScopePath(layout, unit)) {}

  Assembly run(const Dependencies &dependencies);

private:
  void addScopeBody(unsigned scope);
  void addScope(unsigned scope);
  void addStub(const Item &item);
  void addUnit();
  void addText(const Item &item, TextRange range,
               std::optional<Offset> itemOffset = std::nullopt);
  void addLine(llvm::StringRef text) {
    result.text.append(text);
    result.text.append("\n");
  }

  const Layout &layout;
  const Links &links;
  const Unit &unit;
  const AssemblyOptions &options;
  ItemSpan own;
  llvm::SmallVector<unsigned> path;
  /// By scope: the items to write as stubs, and the scopes that hold more.
  std::map<unsigned, std::vector<unsigned>> stubs;
  std::map<unsigned, std::set<unsigned>> sideScopes;
  Assembly result;
};

TextRange getWhole(const Item &item) {
  return {0, static_cast<Offset>(item.text.size())};
}

Assembly Assembler::run(const Dependencies &dependencies) {
  for (const SymbolEntry &entry : dependencies.symbols) {
    if (!entry.innerScope)
      stubs[entry.scope].push_back(entry.item);
    for (unsigned scope = entry.innerScope.value_or(entry.scope);
         !llvm::is_contained(path, scope); scope = *links.scopes[scope].parent)
      sideScopes[*links.scopes[scope].parent].insert(scope);
  }

  // Only locations may be used before their definition, so the order matters.
  auto addAliases = [&](bool isBefore) {
    for (AliasId alias : dependencies.aliases)
      if ((alias.item < own.begin) == isBefore) {
        addText(*layout.items[alias.item], layout.getAlias(alias).range);
        addLine("");
      }
  };
  addAliases(/*isBefore=*/true);
  addScopeBody(path.front());
  addAliases(/*isBefore=*/false);
  return std::move(result);
}

void Assembler::addScopeBody(unsigned scope) {
  if (auto found = stubs.find(scope); found != stubs.end())
    for (unsigned item : found->second)
      addStub(*layout.items[item]);
  if (auto found = sideScopes.find(scope); found != sideScopes.end())
    for (unsigned inner : found->second)
      addScope(inner);
  const unsigned *step = llvm::find(path, scope);
  if (step == path.end())
    return;
  if (step + 1 != path.end())
    addScope(step[1]);
  else if (unit.kind != UnitKind::ScopeBegin &&
           unit.kind != UnitKind::ScopeEnd && !options.omitsUnit)
    addUnit();
}

void Assembler::addScope(unsigned scope) {
  const ScopeLinks &borders = links.scopeLinks[scope];
  const Item &open = *layout.items[*borders.openItem];
  auto addBorder = [&](std::optional<unsigned> item, llvm::StringRef bare) {
    bool isOwn = item == own.begin;
    if (isOwn && !options.omitsUnit)
      addUnit();
    else if (isOwn || !item || options.hasBareScopes)
      addLine(bare);
    else
      addLine(layout.items[*item]->text);
  };
  addBorder(borders.openItem,
            open.isGeneric
                ? ("\"" + open.opName + "\"() ({").str()
                : (open.opName + " @\"" + open.symbol + "\" {").str());
  addScopeBody(scope);
  // In the generic form, an empty body would have no block.
  if (open.isGeneric && own.begin == borders.openItem)
    addLine(placeholderOp);
  addBorder(borders.closeItem, open.isGeneric ? "}) : () -> ()" : "}");
}

void Assembler::addStub(const Item &item) {
  TextRange whole = getWhole(item);
  if (item.body) {
    addText(item, {0, item.body->begin});
    result.text.append(("{ " + placeholderOp + " }").str());
    whole.begin = item.body->end;
  }
  addText(item, whole);
  addLine("");
}

void Assembler::addUnit() {
  result.unitRange.begin = result.text.getText().size();
  // The braces after it would copy it all again.
  if (!options.excerpt && layout.items[own.begin]->largeConstants.empty())
    result.text.reserve(result.unitRange.begin + unit.range.size() + 1024);
  result.isExcerpt = options.excerpt;
  if (options.excerpt)
    result.text.append(*options.excerpt);
  for (unsigned index = own.begin; index < own.end && !options.excerpt;
       ++index) {
    const Item &item = *layout.items[index];
    Offset offset = layout.getRange(index).begin - unit.range.begin;
    if (index != own.begin)
      result.text.append(item.lead,
                         {layout.offsets[index] - unit.range.begin, offset});
    addText(item, getWhole(item), offset);
  }
  result.unitRange.end = result.text.getText().size();
  addLine("");
}

/// `itemOffset` is where the item stands in the unit, if it is part of it.
void Assembler::addText(const Item &item, TextRange range,
                        std::optional<Offset> itemOffset) {
  auto add = [&](llvm::StringRef text, TextRange origin) {
    if (itemOffset)
      result.text.append(text, origin.shifted(*itemOffset));
    else
      result.text.append(text);
  };
  for (const LargeConstant &constant : item.largeConstants) {
    if (!range.contains(constant.range) || !options.elides ||
        !options.elides(constant, itemOffset.has_value()))
      continue;
    TextRange before{range.begin, constant.range.begin};
    add(before.slice(item.text), before);
    add(elidedConstant, constant.range);
    range.begin = constant.range.end;
    result.hasElidedConstants = true;
  }
  add(range.slice(item.text), range);
}

} // namespace

Assembly Assembly::withEdits(llvm::ArrayRef<TextEdit> edits) const {
  Assembly edited{text.withEdits(edits), unitRange, hasElidedConstants,
                  isExcerpt};
  for (const TextEdit &edit : edits) {
    Offset growth = edit.text.size() - edit.range.size();
    if (edit.range.begin < unitRange.begin)
      edited.unitRange.begin += growth;
    if (edit.range.begin <= unitRange.end)
      edited.unitRange.end += growth;
  }
  return edited;
}

Assembly Assembly::withoutUndefinedLocations() const {
  syntax::Tree tree(text.getText());
  std::vector<TextEdit> edits;
  Lexer lexer(text.getText());
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (!token.isWord("loc") || !lexer.peek().is(TokenKind::LeftParen))
      continue;
    lexer.next();
    if (Token name = lexer.next();
        name.mayBeAlias() && !tree.findAlias(name.text))
      edits.push_back({name.range(), "unknown"});
  }
  return withEdits(edits);
}

Assembly assemble(const Layout &layout, const Unit &unit,
                  const Dependencies &dependencies,
                  const AssemblyOptions &options) {
  return Assembler(layout, unit, options).run(dependencies);
}

} // namespace memlint
