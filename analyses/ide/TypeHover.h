// The size of a tensor or memref type, read from its text alone.

#ifndef MEMLINT_ANALYSES_IDE_TYPEHOVER_H
#define MEMLINT_ANALYSES_IDE_TYPEHOVER_H

#include "analyses/ide/Hover.h"
#include "analyses/syntax/SourceFile.h"

namespace memlint::ide {

/// A row of a Markdown list, or nothing if the text is no such type. Its
/// aliases are those of `section`.
std::string describeTypeSize(const SourceFile &file, unsigned section,
                             llvm::StringRef type);

/// For the innermost such type that is written at the position.
std::optional<Hover> findTypeHover(const SourceFile &file, Offset position);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_TYPEHOVER_H
