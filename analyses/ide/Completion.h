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
  /// These three are left out of the reply when they are empty.
  std::string detail;
  std::string sortText;
  std::string insertText;
  /// `insertText` is in LSP's snippet syntax.
  bool isSnippet = false;
};

/// The characters after which an editor should ask without being told to.
constexpr llvm::StringLiteral completionTriggers = ".%^!#@(,<:[ ";

std::vector<Completion> complete(Document &document, Offset position);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_COMPLETION_H
