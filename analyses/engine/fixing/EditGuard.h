// What no fix may do to a unit's text, whatever the result would be.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_EDITGUARD_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_EDITGUARD_H

#include "analyses/parse/ParsedUnit.h"

namespace memlint {

class EditGuard {
public:
  /// The unit must outlive the guard.
  explicit EditGuard(const ParsedUnit &unit);

  /// Sorts the edits, whose ranges are in the unit. Empty if they may be made.
  llvm::StringRef findObjection(std::vector<TextEdit> &edits) const;

private:
  llvm::StringRef text;
  std::vector<TextRange> opaqueText;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_EDITGUARD_H
