// Symbols and aliases, whose mentions cross units.

#ifndef MEMLINT_ANALYSES_IDE_GLOBALNAMES_H
#define MEMLINT_ANALYSES_IDE_GLOBALNAMES_H

#include "analyses/ide/Cursor.h"

namespace memlint::ide {

/// Where the cursor's symbol or alias is defined.
struct GlobalTarget : Definition {
  /// The name of the op that defines a symbol; for an alias, `nameRange`.
  TextRange anchor;
  /// It is defined deep in a unit, as the functions of a `spirv.module` are.
  bool isInner = false;
};

std::optional<GlobalTarget> findGlobalTarget(Document &document,
                                             const Cursor &cursor);

/// In text order, with the definition.
std::vector<TextRange> findGlobalMentions(const SourceFile &file,
                                          const Cursor &cursor,
                                          const GlobalTarget &target);

/// The name of the unit's first op, in the file.
TextRange getOpNameRange(const SourceFile &file, const Unit &unit);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_GLOBALNAMES_H
