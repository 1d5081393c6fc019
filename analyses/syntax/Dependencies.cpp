#include "analyses/syntax/Layout.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StableHashing.h"

namespace memlint {

llvm::SmallVector<unsigned> getScopePath(const Layout &layout,
                                         const Unit &unit) {
  llvm::SmallVector<unsigned> path;
  const Links &links = *layout.links;
  if (unit.kind == UnitKind::ScopeBegin || unit.kind == UnitKind::ScopeEnd)
    path.push_back(links.scopeOfBorder.lookup(layout.getItems(unit).begin));
  for (std::optional<unsigned> scope = unit.scope; scope;
       scope = links.scopes[*scope].parent)
    path.push_back(*scope);
  std::reverse(path.begin(), path.end());
  return path;
}

void collectAliases(const Layout &layout, unsigned section,
                    llvm::SmallVector<llvm::StringRef> names,
                    std::vector<AliasId> &aliases) {
  const auto &table = layout.links->sections[section].aliases;
  llvm::SmallDenseSet<const AliasId *, 16> seen;
  while (!names.empty()) {
    auto found = table.find(names.pop_back_val());
    if (found == table.end() || !seen.insert(&found->second).second)
      continue;
    aliases.push_back(found->second);
    llvm::append_range(names, layout.getAlias(found->second).usedAliases);
  }
  llvm::sort(aliases);
  aliases.erase(llvm::unique(aliases), aliases.end());
}

/// Visits the items that open and close a scope and those around it.
static void
visitBorders(const Links &links, std::optional<unsigned> scope,
             llvm::function_ref<void(std::optional<unsigned>)> visit) {
  for (; scope; scope = links.scopes[*scope].parent) {
    visit(links.scopeLinks[*scope].openItem);
    visit(links.scopeLinks[*scope].closeItem);
  }
}

/// The innermost scope that must be written for a symbol, beyond the unit's.
static std::optional<unsigned> getExtraScope(const SymbolEntry &entry,
                                             const Unit &unit) {
  if (entry.innerScope || entry.scope == unit.scope)
    return entry.innerScope;
  return entry.scope;
}

std::vector<std::string> collectSymbolUses(const Layout &layout,
                                           const Unit &unit) {
  std::vector<std::string> paths;
  llvm::SmallVector<llvm::StringRef> names;
  ItemSpan own = layout.getItems(unit);
  for (unsigned index = own.begin; index < own.end; ++index) {
    llvm::append_range(paths, layout.items[index]->usedSymbols);
    if (layout.links->sections[unit.section].aliasesUseSymbols)
      llvm::append_range(names, layout.items[index]->usedAliases);
  }
  std::vector<AliasId> aliases;
  collectAliases(layout, unit.section, std::move(names), aliases);
  for (AliasId alias : aliases)
    llvm::append_range(paths, layout.getAlias(alias).usedSymbols);
  return paths;
}

static std::vector<SymbolEntry> collectSymbols(const Layout &layout,
                                               const Unit &unit) {
  std::vector<SymbolEntry> symbols;
  if (unit.kind != UnitKind::Ops)
    return symbols;
  for (llvm::StringRef path : collectSymbolUses(layout, unit)) {
    llvm::StringRef rest;
    const SymbolEntry *entry = layout.findSymbol(unit.scope, path, rest);
    if (entry && !layout.getItems(unit).contains(entry->item))
      symbols.push_back(*entry);
  }
  llvm::sort(symbols, [](auto &a, auto &b) { return a.item < b.item; });
  symbols.erase(
      llvm::unique(symbols, [](auto &a, auto &b) { return a.item == b.item; }),
      symbols.end());
  return symbols;
}

Dependencies collectDependencies(const Layout &layout, const Unit &unit) {
  return collectDependencies(layout, unit, collectSymbols(layout, unit),
                             /*hasBareScopes=*/false);
}

Dependencies collectDependencies(const Layout &layout, const Unit &unit,
                                 llvm::ArrayRef<SymbolEntry> symbols,
                                 bool hasBareScopes) {
  ItemSpan own = layout.getItems(unit);
  llvm::SmallVector<llvm::StringRef> names;
  auto addBorder = [&](std::optional<unsigned> item) {
    if (item && !hasBareScopes)
      llvm::append_range(names, layout.items[*item]->usedAliases);
  };
  for (unsigned index = own.begin; index < own.end; ++index) {
    const Item &item = *layout.items[index];
    llvm::append_range(names, item.usedAliases);
    // With the first definition in sight, MLIR reports a second.
    for (const AliasDefinition &alias : item.aliases)
      names.push_back(alias.name);
  }
  visitBorders(*layout.links, getScopePath(layout, unit).back(), addBorder);
  for (const SymbolEntry &entry : symbols) {
    llvm::append_range(names, layout.items[entry.item]->interfaceAliases);
    visitBorders(*layout.links, getExtraScope(entry, unit), addBorder);
  }

  Dependencies result{{}, symbols.vec()};
  collectAliases(layout, unit.section, std::move(names), result.aliases);
  llvm::erase_if(result.aliases,
                 [&](AliasId alias) { return own.contains(alias.item); });
  return result;
}

UnitKey computeKey(const Layout &layout, const Unit &unit) {
  ItemSpan own = layout.getItems(unit);
  llvm::SmallVector<uint64_t, 32> parts{
      static_cast<uint64_t>(unit.kind),
      layout.sections[unit.section].isPartial};
  auto addBorder = [&](std::optional<unsigned> item) {
    parts.push_back(item ? layout.items[*item]->hash : 0);
  };

  for (unsigned index = own.begin; index < own.end; ++index) {
    if (index != own.begin)
      parts.push_back(llvm::xxh3_64bits(layout.items[index]->lead));
    parts.push_back(layout.items[index]->hash);
  }
  visitBorders(*layout.links, getScopePath(layout, unit).back(), addBorder);
  Dependencies dependencies = collectDependencies(layout, unit);
  for (AliasId alias : dependencies.aliases)
    parts.push_back(layout.getAlias(alias).hash + (alias.item < own.begin));
  for (const SymbolEntry &entry : dependencies.symbols) {
    parts.push_back(layout.items[entry.item]->interfaceHash);
    visitBorders(*layout.links, getExtraScope(entry, unit), addBorder);
  }
  return llvm::stable_hash_combine(parts);
}

} // namespace memlint
