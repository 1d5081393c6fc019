// What may be typed at a position.

#ifndef MEMLINT_ANALYSES_IDE_COMPLETION_H
#define MEMLINT_ANALYSES_IDE_COMPLETION_H

#include "analyses/text/Text.h"

#include <string>
#include <vector>

namespace memlint {
class Document;
} // namespace memlint

namespace memlint::ide {

struct Completion {
  /// Numbered as in LSP.
  enum class Kind {
    Function = 3,
    Field = 5,
    Variable = 6,
    Module = 9,
    Keyword = 14,
  };

  std::string label;
  Kind kind = Kind::Field;
  /// The rest are left out of the reply when they are empty.
  std::string detail;
  std::string sortText;
  /// What to insert, if not the label.
  std::string insertText;
  /// Markdown.
  llvm::StringRef documentation;
};

struct Completions {
  /// What each item replaces. It ends at the cursor.
  TextRange range;
  std::vector<Completion> items;
};

/// The characters after which an editor should ask without being told to.
constexpr llvm::StringLiteral completionTriggers = ".%^!#@(,<:[ ";

/// `isAsked` is false if the user has only typed a trigger. Then values are not
/// offered on a guess, since a new line may well be next.
Completions complete(Document &document, Offset position, bool isAsked = true);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_COMPLETION_H
