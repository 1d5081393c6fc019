// One piece of a file's top level: an op, an end of a module, some aliases.

#ifndef MEMLINT_ANALYSES_SYNTAX_ITEM_H
#define MEMLINT_ANALYSES_SYNTAX_ITEM_H

#include "analyses/syntax/SourceFile.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

enum class ItemKind {
  Op,
  /// Up to the `{` of a module's body.
  Open,
  /// A `}` outside any op, and the rest of the op that it ends.
  Close,
  Aliases,
  Resources,
  /// A compiler's message or report, and all up to the next IR. Dumps go to
  /// stderr, and so do these.
  Message,
  Report,
  /// `// -----`, or the title of a dump.
  Marker,
  /// A longer line of dashes, which starts one only in a lit test.
  Ruler,
  /// The blanks and comments at the end of the file.
  End,
};

/// A `dense<...>` of at least this size is kept away from the parser if it can.
constexpr Offset largeConstantBytes = 64 << 10;

struct LargeConstant {
  TextRange range;
  uint64_t hash = 0;
};

struct AliasDefinition {
  /// With its sigil. It starts `range`.
  llvm::StringRef name;
  TextRange range;
  uint64_t hash = 0;
  llvm::SmallVector<llvm::StringRef, 1> usedAliases;
  std::vector<std::string> usedSymbols;
};

/// Ranges count from the start of `text`.
struct Item {
  ItemKind kind = ItemKind::Op;
  std::shared_ptr<const void> owner;
  /// Set if `lead` has been replaced.
  std::shared_ptr<const void> leadOwner;
  /// The blanks and comments before the first token.
  llvm::StringRef lead;
  /// From the first token to the last.
  llvm::StringRef text;
  /// How many bytes past its end could change the item.
  Offset reach = 0;
  unsigned indent = 0;
  unsigned depth = 0;
  uint64_t hash = 0;
  /// Of all that other items can see: everything but a function's body.
  uint64_t interfaceHash = 0;

  llvm::StringRef opName;
  llvm::StringRef symbol;
  TextRange symbolRange;
  /// The op is certain to define `symbol`, and not only to name it.
  bool isDefinition = false;
  bool isGeneric = false;
  bool isFunction = false;
  bool hasResults = false;
  bool mentionsValues = false;
  /// It is large, and its text could be a whole op or alias.
  bool isLargeAndComplete = false;
  /// A comment holds a lit `RUN:` line with `split-input-file`.
  bool asksForSplit = false;
  /// A function's region with its braces, and in custom syntax all after it.
  std::optional<TextRange> body;
  /// Where that region ends; 0 if it never does.
  Offset closingBrace = 0;

  /// These three hold each name once.
  std::vector<llvm::StringRef> usedAliases;
  std::vector<llvm::StringRef> interfaceAliases;
  /// Paths, as `lookupSymbol` takes them.
  std::vector<std::string> usedSymbols;

  std::vector<AliasDefinition> aliases;
  std::vector<LargeConstant> largeConstants;
  /// Unlike the rest, these count from the start of `lead`.
  std::vector<Comment> comments;

  bool isLog() const {
    return kind == ItemKind::Message || kind == ItemKind::Report;
  }
  Offset size() const { return lead.size() + text.size(); }
};

/// Fills in the hashes, once all else is known.
void computeHashes(Item &item);

using ItemRef = std::shared_ptr<const Item>;

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_ITEM_H
