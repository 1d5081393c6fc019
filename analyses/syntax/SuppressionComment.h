// Reads `// memlint: ignore[CODE, ...]` and `// memlint: ignore-file[...]`.

#ifndef MEMLINT_ANALYSES_SYNTAX_SUPPRESSIONCOMMENT_H
#define MEMLINT_ANALYSES_SYNTAX_SUPPRESSIONCOMMENT_H

#include "analyses/text/Text.h"

#include <optional>
#include <vector>

namespace memlint {

/// Ranges count from the start of the comment.
struct SuppressionComment {
  /// From the `//` before `memlint:` to the `]`. A reason may follow it.
  TextRange range;
  bool coversFile = false;
  /// The names between the brackets. None if the comment is malformed.
  std::vector<TextRange> names;
};

/// Takes any bytes. The directive may follow another comment on its line, after
/// a `//` of its own. Nothing if the comment has no `memlint:` in that place.
std::optional<SuppressionComment>
parseSuppressionComment(llvm::StringRef comment);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_SUPPRESSIONCOMMENT_H
