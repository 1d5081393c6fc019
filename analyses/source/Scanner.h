// Cuts text into items: an op, the two ends of a module, some aliases.
//
// An item depends only on its own text and a little after it, never on what
// stands before. That is what lets an edit reuse all the items around it.

#ifndef MEMLINT_ANALYSES_SOURCE_SCANNER_H
#define MEMLINT_ANALYSES_SOURCE_SCANNER_H

#include "analyses/source/SourceFile.h"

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
  /// A compiler's message and all after it in the section. Dumps go to stderr,
  /// and so do these.
  Log,
  /// A comment that always starts a section.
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

  /// These three hold each name once.
  std::vector<llvm::StringRef> usedAliases;
  std::vector<llvm::StringRef> interfaceAliases;
  /// Paths, as `lookupSymbol` takes them.
  std::vector<std::string> usedSymbols;

  std::vector<AliasDefinition> aliases;
  std::vector<LargeConstant> largeConstants;
  /// Unlike the rest, these count from the start of `lead`.
  std::vector<Comment> comments;

  Offset size() const { return lead.size() + text.size(); }
};

using ItemRef = std::shared_ptr<const Item>;

/// Scans the item whose lead starts at `position`. If its size and reach pass
/// the end of a window that is not the end of the file, retry with more text.
ItemRef scanItem(const SharedText &window, Offset position, bool startsFile);

/// Whether a large item still ends where it did, now that `rest` follows it.
/// False means that only scanning it again can tell. Raises `reach`.
bool staysComplete(const Item &item, llvm::StringRef rest, Offset &reach);

/// A copy of a large item with other blanks and comments before it. Null if
/// `lead` holds anything else, or might change how the item is read.
ItemRef replaceLead(const Item &item, const SharedText &lead, bool startsFile);

/// Whether the op is one of the modules whose body is always a scope.
bool isModuleName(llvm::StringRef opName);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SOURCE_SCANNER_H
