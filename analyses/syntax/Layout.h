// What a SourceFile holds: its items, and how they link up.

#ifndef MEMLINT_ANALYSES_SYNTAX_LAYOUT_H
#define MEMLINT_ANALYSES_SYNTAX_LAYOUT_H

#include "analyses/syntax/Scanner.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

#include <memory>
#include <vector>

namespace memlint {

/// The items [begin, end).
struct ItemSpan {
  unsigned begin = 0;
  unsigned end = 0;

  bool contains(unsigned item) const { return begin <= item && item < end; }
};

struct AliasId {
  unsigned item = 0;
  unsigned index = 0;

  auto operator<=>(const AliasId &) const = default;
};

struct SymbolEntry {
  unsigned item = 0;
  /// The scope that defines the symbol, and the one that it names, if any.
  unsigned scope = 0;
  std::optional<unsigned> innerScope;
};

struct ScopeLinks {
  std::optional<unsigned> openItem;
  std::optional<unsigned> closeItem;
  /// It is not known to be a symbol table.
  bool isForeign = false;
  llvm::StringMap<SymbolEntry> symbols;
};

struct SectionLinks {
  ItemSpan items;
  /// The first definition of each.
  llvm::StringMap<AliasId> aliases;
  bool aliasesUseSymbols = false;
};

/// All that follows from the items' kinds and names. It holds no offset and no
/// pointer, so it stays valid across most edits of a function.
struct Links {
  std::vector<SectionLinks> sections;
  std::vector<Scope> scopes;
  std::vector<ScopeLinks> scopeLinks;
  std::vector<ItemSpan> unitItems;
  /// By the item that opens or closes it.
  llvm::DenseMap<unsigned, unsigned> scopeOfBorder;
  /// Each later definition of a symbol, with the first.
  std::vector<std::pair<unsigned, unsigned>> redefinitions;
  /// The items that are a compiler's messages, in a file that is no log.
  std::vector<unsigned> strayMessages;
};

struct Layout {
  SourceText text;
  /// They cover the text, and the last is the `End`.
  std::vector<ItemRef> items;
  /// Where each item's lead starts, and then the size of the text.
  std::vector<Offset> offsets;
  std::vector<Section> sections;
  std::vector<Unit> units;
  std::shared_ptr<const Links> links;

  /// Where the item's `text` stands.
  TextRange getRange(unsigned item) const {
    return {static_cast<Offset>(offsets[item] + items[item]->lead.size()),
            offsets[item + 1]};
  }
  ItemSpan getItems(const Unit &unit) const {
    return links->unitItems[&unit - units.data()];
  }
  const AliasDefinition &getAlias(AliasId id) const {
    return items[id.item]->aliases[id.index];
  }

  /// Follows a path as far as there are scopes. `rest` is what remains of it.
  const SymbolEntry *findSymbol(unsigned scope, llvm::StringRef path,
                                llvm::StringRef &rest) const;
};

/// Whether replacing one item by the other leaves the links as they are.
bool haveSameLinks(const Item &lhs, const Item &rhs);

/// Fills in the sections, units and links from the items. The units get no
/// ranges, names or keys yet.
void linkItems(Layout &layout);

/// What must be parsed along with a unit. Both lists are in text order.
struct Dependencies {
  std::vector<AliasId> aliases;
  std::vector<SymbolEntry> symbols;
};

Dependencies collectDependencies(const Layout &layout, const Unit &unit);

/// With only these symbols, and perhaps without what the modules' text needs.
Dependencies collectDependencies(const Layout &layout, const Unit &unit,
                                 llvm::ArrayRef<SymbolEntry> symbols,
                                 bool hasBareScopes);

std::vector<std::string> collectSymbolUses(const Layout &layout,
                                           const Unit &unit);

/// Adds the aliases that these names need to `aliases`, and sorts it.
void collectAliases(const Layout &layout, unsigned section,
                    llvm::SmallVector<llvm::StringRef> names,
                    std::vector<AliasId> &aliases);

/// The scopes that are opened around the unit when it is parsed, outermost
/// first. For the beginning or end of a scope, the last is that scope.
llvm::SmallVector<unsigned> getScopePath(const Layout &layout,
                                         const Unit &unit);

UnitKey computeKey(const Layout &layout, const Unit &unit);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_LAYOUT_H
