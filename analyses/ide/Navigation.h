// Finds the definition and the uses of the name at a position.
//
// Like all of analyses/ide, it takes and gives offsets in the file, and has an
// empty answer where there is nothing to say. A cursor just after a name is on
// it.

#ifndef MEMLINT_ANALYSES_IDE_NAVIGATION_H
#define MEMLINT_ANALYSES_IDE_NAVIGATION_H

#include "analyses/text/Finding.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <vector>

namespace memlint {
class Document;
} // namespace memlint

namespace memlint::ide {

/// Of a value, a block, a symbol, or an attribute or type alias.
std::optional<TextRange> findDefinition(Document &document, Offset position);

/// Where the `loc()` of the op at the position, or of the op that defines the
/// value or symbol there, says that it came from.
std::optional<Origin> findOrigin(Document &document, Offset position);

/// The definition, if asked for, and then the uses in text order.
std::vector<TextRange> findReferences(Document &document, Offset position,
                                      bool includeDefinition = true);

struct Highlight {
  /// Numbered as in LSP. A definition is a `Write`, a use is a `Read`, and a
  /// mention of another name for the same buffer is `Text`.
  enum class Kind { Text = 1, Read = 2, Write = 3 };

  TextRange range;
  Kind kind = Kind::Text;

  bool operator==(const Highlight &) const = default;
};

/// In text order. On a memref it follows the buffer's aliases.
std::vector<Highlight> findHighlights(Document &document, Offset position);

/// The name that `rename` would replace, without its sigil. The error says why
/// nothing here can be renamed.
llvm::Expected<TextRange> prepareRename(Document &document, Offset position);

/// Edits in text order. `newName` may come with its sigil or without. A name
/// that is malformed or already taken is refused.
llvm::Expected<std::vector<TextEdit>>
rename(Document &document, Offset position, llvm::StringRef newName);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_NAVIGATION_H
