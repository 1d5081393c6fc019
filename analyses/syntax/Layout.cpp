#include "analyses/syntax/Layout.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace memlint {
namespace {

/// Each unit is parsed inside all of its scopes, so deeper modules stay whole.
constexpr unsigned maxScopeDepth = 16;

bool isDump(const Item &item) {
  return item.kind == ItemKind::Marker && item.text.contains("IR Dump ");
}

void readDumpTitle(llvm::StringRef marker, Section &section) {
  llvm::StringRef title = marker.split("IR Dump ").second;
  title = title.split("//-----").first.split("***").first.trim();
  section.dumpTitle = title.str();
  section.isBeforePass = title.starts_with("Before");
  // `After Name (argument) ('func.func' operation: @f)`, or
  // `After Name: argument{options}`.
  llvm::StringRef pass = title.split(' ').second.split(" ('").first;
  if (size_t colon = pass.find(": "); colon != llvm::StringRef::npos)
    pass = pass.substr(colon + 2).split('{').first.split(' ').first;
  else if (pass.ends_with(")"))
    pass = pass.drop_back().rsplit('(').second;
  section.passName = pass.str();
}

class Linker {
public:
  explicit Linker(Layout &layout) : layout(layout), items(layout.items) {}

  void run();

private:
  /// A scope whose end has not been reached.
  struct OpenScope {
    unsigned scope = 0;
    /// The first of its units that defines a value.
    std::optional<unsigned> firstValueUnit;
    /// Its latest unit that looks like a function, unless a scope came after.
    std::optional<unsigned> lastFunctionUnit;
  };

  llvm::BitVector findMarkersInModules() const;
  std::vector<ItemSpan> findSections() const;
  void linkSection(ItemSpan span);
  void linkOp(unsigned index);
  unsigned linkOpen(unsigned index, unsigned sectionEnd);
  void linkClose(unsigned index);
  unsigned addScope(std::optional<unsigned> openItem);
  unsigned addUnit(UnitKind kind, unsigned index);
  void addSymbol(unsigned index, std::optional<unsigned> innerScope);
  void extendUnit(unsigned unit, unsigned lastItem);

  Layout &layout;
  llvm::ArrayRef<ItemRef> items;
  Links links;
  llvm::SmallVector<OpenScope> stack;
  /// How many more braces the section closes than it opens.
  int strayBraces = 0;
  bool isLog = false;
};

/// The plain markers in a module that is closed further on.
llvm::BitVector Linker::findMarkersInModules() const {
  llvm::BitVector isInside(items.size());
  // For each open module, the markers that it holds so far.
  llvm::SmallVector<llvm::SmallVector<unsigned, 0>> open;
  for (auto [index, item] : llvm::enumerate(items)) {
    if (isDump(*item))
      open.clear();
    else if (item->kind == ItemKind::Open)
      open.emplace_back();
    else if (item->kind == ItemKind::Marker && !open.empty())
      open.back().push_back(index);
    else if (item->kind == ItemKind::Close && !open.empty())
      for (unsigned marker : open.pop_back_val())
        isInside.set(marker);
  }
  return isInside;
}

std::vector<ItemSpan> Linker::findSections() const {
  bool asksForSplit = llvm::any_of(
      items, [](const ItemRef &item) { return item->asksForSplit; });
  llvm::BitVector isComment =
      asksForSplit ? llvm::BitVector(items.size()) : findMarkersInModules();
  std::vector<ItemSpan> spans(1);
  unsigned depth = 0;
  const Item *firstAliases = nullptr, *firstOp = nullptr;
  // With `2>&1`, the compiler's output follows its last dump unannounced.
  auto repeatsDump = [&](const Item &item) {
    if (depth != 0 || !isDump(*items[spans.back().begin]))
      return false;
    if (item.kind == ItemKind::Aliases)
      return firstAliases &&
             item.aliases.front().name == firstAliases->aliases.front().name;
    return item.kind == ItemKind::Open && firstOp && !item.symbol.empty() &&
           item.symbol == firstOp->symbol;
  };
  for (auto [index, item] : llvm::enumerate(items)) {
    bool isOp = item->kind == ItemKind::Op || item->kind == ItemKind::Open;
    bool followsLog = firstOp && depth == 0 && items[index - 1]->isLog() &&
                      (isOp || item->kind == ItemKind::Aliases);
    if ((item->kind == ItemKind::Marker && !isComment[index]) ||
        (item->kind == ItemKind::Ruler && asksForSplit && depth == 0) ||
        followsLog || repeatsDump(*item)) {
      if (index != 0)
        spans.push_back({static_cast<unsigned>(index), 0});
      depth = 0;
      firstAliases = firstOp = nullptr;
    }
    depth += item->kind == ItemKind::Open;
    depth -= item->kind == ItemKind::Close && depth != 0;
    if (!firstAliases && item->kind == ItemKind::Aliases)
      firstAliases = item.get();
    if (!firstOp && isOp)
      firstOp = item.get();
    spans.back().end = index + 1;
  }
  return spans;
}

void Linker::run() {
  isLog = llvm::any_of(items, [](const ItemRef &item) {
    return isDump(*item) || item->kind == ItemKind::Report;
  });
  layout.sections.clear();
  layout.units.clear();
  for (ItemSpan span : findSections())
    linkSection(span);
  layout.links = std::make_shared<const Links>(std::move(links));
}

void Linker::linkSection(ItemSpan span) {
  stack.clear();
  Section &section = layout.sections.emplace_back();
  section.firstUnit = layout.units.size();
  section.scope = addScope(std::nullopt);
  if (isDump(*items[span.begin]))
    readDumpTitle(items[span.begin]->text, section);
  SectionLinks &sectionLinks = links.sections.emplace_back();
  sectionLinks.items = span;

  strayBraces = 0;
  for (unsigned index = span.begin; index < span.end; ++index)
    strayBraces += (items[index]->kind == ItemKind::Close) -
                   (items[index]->kind == ItemKind::Open);

  for (unsigned index = span.begin; index < span.end; ++index) {
    const Item &item = *items[index];
    if (stack.size() == 1 && !section.dumpTitle.empty() &&
        item.opName.contains('.') && item.opName != "builtin.module")
      section.isPartial = true;
    switch (item.kind) {
    case ItemKind::Op:
      linkOp(index);
      break;
    case ItemKind::Open:
      index = linkOpen(index, span.end);
      break;
    case ItemKind::Close:
      linkClose(index);
      break;
    case ItemKind::Aliases:
      addUnit(UnitKind::Aliases, index);
      sectionLinks.aliasesUseSymbols |= !item.usedSymbols.empty();
      for (auto [number, alias] : llvm::enumerate(item.aliases))
        sectionLinks.aliases.try_emplace(
            alias.name, AliasId{index, static_cast<unsigned>(number)});
      break;
    case ItemKind::Resources:
      addUnit(UnitKind::Resources, index);
      break;
    case ItemKind::Message:
      if (!isLog)
        links.strayMessages.push_back(index);
      break;
    case ItemKind::Report:
    case ItemKind::Marker:
    case ItemKind::Ruler:
    case ItemKind::End:
      break;
    }
  }
  section.endUnit = layout.units.size();
}

void Linker::linkOp(unsigned index) {
  const Item &item = *items[index];
  OpenScope &open = stack.back();
  addSymbol(index, std::nullopt);
  if (open.firstValueUnit && item.mentionsValues && !item.isFunction)
    return extendUnit(*open.firstValueUnit, index);
  unsigned unit = addUnit(UnitKind::Ops, index);
  if (item.hasResults)
    open.firstValueUnit = unit;
  else if (item.isFunction)
    open.lastFunctionUnit = unit;
}

/// Returns the last item that it has dealt with.
unsigned Linker::linkOpen(unsigned index, unsigned sectionEnd) {
  stack.back().lastFunctionUnit.reset();
  if (stack.size() > maxScopeDepth) {
    addSymbol(index, std::nullopt);
    unsigned unit = addUnit(UnitKind::Ops, index);
    for (int depth = 1; depth != 0 && index + 1 < sectionEnd &&
                        items[index + 1]->kind != ItemKind::End;) {
      ItemKind kind = items[++index]->kind;
      depth += (kind == ItemKind::Open) - (kind == ItemKind::Close);
    }
    extendUnit(unit, index);
    return index;
  }
  addSymbol(index, links.scopes.size());
  links.scopeOfBorder[index] = links.scopes.size();
  unsigned unit = addUnit(UnitKind::ScopeBegin, index);
  links.scopes[addScope(index)].beginUnit = unit;
  return index;
}

void Linker::linkClose(unsigned index) {
  OpenScope open = stack.back();
  std::optional<unsigned> openItem = links.scopeLinks[open.scope].openItem;
  if (openItem &&
      (strayBraces <= 0 || items[index]->indent <= items[*openItem]->indent)) {
    stack.pop_back();
    links.scopeOfBorder[index] = open.scope;
    links.scopeLinks[open.scope].closeItem = index;
    links.scopes[open.scope].endUnit = addUnit(UnitKind::ScopeEnd, index);
    return;
  }
  // A brace too many has ended a function early. Put it together again.
  --strayBraces;
  if (open.lastFunctionUnit)
    extendUnit(*open.lastFunctionUnit, index);
  else if (open.firstValueUnit)
    extendUnit(*open.firstValueUnit, index);
  else
    addUnit(UnitKind::Ops, index);
  stack.back().firstValueUnit.reset();
}

unsigned Linker::addScope(std::optional<unsigned> openItem) {
  Scope &scope = links.scopes.emplace_back();
  if (!stack.empty())
    scope.parent = stack.back().scope;
  ScopeLinks &scopeLinks = links.scopeLinks.emplace_back();
  scopeLinks.openItem = openItem;
  scopeLinks.isForeign = openItem && !isModuleName(items[*openItem]->opName);
  return stack.emplace_back(OpenScope{unsigned(links.scopes.size() - 1)}).scope;
}

unsigned Linker::addUnit(UnitKind kind, unsigned index) {
  Unit &unit = layout.units.emplace_back();
  unit.kind = kind;
  unit.section = layout.sections.size() - 1;
  unit.scope = stack.back().scope;
  links.unitItems.push_back({index, index + 1});
  return layout.units.size() - 1;
}

void Linker::addSymbol(unsigned index, std::optional<unsigned> innerScope) {
  const Item &item = *items[index];
  if (item.symbol.empty())
    return;
  SymbolEntry entry{index, stack.back().scope, innerScope};
  ScopeLinks &scope = links.scopeLinks[entry.scope];
  auto [found, isNew] = scope.symbols.try_emplace(item.symbol, entry);
  if (isNew || !item.isDefinition)
    return;
  if (!items[found->second.item]->isDefinition)
    found->second = entry;
  else if (!scope.isForeign)
    links.redefinitions.emplace_back(index, found->second.item);
}

/// Merges all later units, and the scopes that they open, into this one.
void Linker::extendUnit(unsigned unit, unsigned lastItem) {
  while (links.scopes.back().beginUnit > unit) {
    std::optional<unsigned> parent = links.scopes.back().parent;
    const Item &open = *items[*links.scopeLinks.back().openItem];
    auto &siblings = links.scopeLinks[*parent].symbols;
    if (auto found = siblings.find(open.symbol);
        found != siblings.end() &&
        found->second.innerScope == links.scopes.size() - 1)
      siblings.erase(found);
    links.scopes.pop_back();
    links.scopeLinks.pop_back();
  }
  layout.units.resize(unit + 1);
  links.unitItems.resize(unit + 1);
  links.unitItems.back().end = lastItem + 1;
  if (stack.back().lastFunctionUnit > unit)
    stack.back().lastFunctionUnit.reset();
}

} // namespace

void linkItems(Layout &layout) { Linker(layout).run(); }

bool haveSameLinks(const Item &lhs, const Item &rhs) {
  auto getLinks = [](const Item &item) {
    return std::tuple(item.kind, item.indent,
                      item.kind == ItemKind::Op ? 0 : item.hash, item.opName,
                      item.hasResults, item.symbol, item.isDefinition,
                      item.isFunction, item.asksForSplit,
                      item.mentionsValues && !item.isFunction);
  };
  return getLinks(lhs) == getLinks(rhs);
}

const SymbolEntry *Layout::findSymbol(unsigned scope, llvm::StringRef path,
                                      llvm::StringRef &rest) const {
  // A quoted name may itself hold `::`.
  auto findIn = [&](unsigned scope,
                    llvm::StringRef path) -> const SymbolEntry * {
    const auto &symbols = links->scopeLinks[scope].symbols;
    for (auto [name, tail] :
         {std::pair(path, llvm::StringRef()), path.split("::")})
      if (auto found = symbols.find(name); found != symbols.end()) {
        rest = tail;
        return &found->second;
      }
    return nullptr;
  };
  const SymbolEntry *entry = findIn(scope, path);
  while (!entry && links->scopeLinks[scope].isForeign) {
    scope = *links->scopes[scope].parent;
    entry = findIn(scope, path);
  }
  while (entry && entry->innerScope && !rest.empty()) {
    const SymbolEntry *inner = findIn(*entry->innerScope, rest);
    if (!inner)
      break;
    entry = inner;
  }
  return entry;
}

} // namespace memlint
