// What MLIR's own manual says of each op.

#ifndef MEMLINT_ANALYSES_IDE_OPDOCS_H
#define MEMLINT_ANALYSES_IDE_OPDOCS_H

#include "llvm/ADT/StringRef.h"

namespace memlint::ide {

/// The op's summary, syntax and description as Markdown, or nothing.
llvm::StringRef getOpDocs(llvm::StringRef fullName);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_OPDOCS_H
