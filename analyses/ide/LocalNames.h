// Which mentions of `%value` and `^block` in one unit mean the same thing.

#ifndef MEMLINT_ANALYSES_IDE_LOCALNAMES_H
#define MEMLINT_ANALYSES_IDE_LOCALNAMES_H

#include "analyses/parse/ParsedUnit.h"

#include <vector>

namespace memlint::ide {

struct Mention {
  /// With the sigil, and without any `#1`.
  TextRange range;
  /// The same for all mentions of one definition.
  unsigned binding = 0;
  bool isDefinition = false;
};

/// In text order, with ranges in `text`. Without IR it goes by the layout of
/// the text, so it also works while the unit is broken.
std::vector<Mention> findMentions(llvm::StringRef text,
                                  const ParsedUnit *parsed);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_LOCALNAMES_H
