// The external functions and unknown ops that the user could declare, and what
// each may do to its buffers.

#ifndef MEMLINT_ANALYSES_IDE_UNDECLARED_H
#define MEMLINT_ANALYSES_IDE_UNDECLARED_H

#include "analyses/text/Text.h"

#include <string>
#include <vector>

namespace memlint {
class Document;
} // namespace memlint

namespace memlint::ide {

struct DeclarationOffer {
  std::string title;
  /// `functions` or `ops`, and the key for it in `.mlir-memlint.json`.
  std::string table;
  std::string name;
  /// As that file spells it, such as `frees`.
  std::string effect;
  /// The operand or the result. `borrows` has none.
  unsigned position = 0;
};

/// For the ops on the position's line, and for those that get a buffer that is
/// allocated there.
std::vector<DeclarationOffer> offerDeclarations(Document &document,
                                                Offset position);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_UNDECLARED_H
