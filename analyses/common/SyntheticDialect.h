// The one name that the parser and the analyses must agree on.

#ifndef MEMLINT_ANALYSES_COMMON_SYNTHETICDIALECT_H
#define MEMLINT_ANALYSES_COMMON_SYNTHETICDIALECT_H

#include "llvm/ADT/StringRef.h"

namespace memlint {

/// Ops of this dialect exist only in the text that we give to MLIR.
constexpr llvm::StringLiteral syntheticDialect = "memlint";

/// After the dialect, it marks an op that was hidden for an error.
constexpr llvm::StringLiteral hiddenPrefix = "hidden.";

} // namespace memlint

#endif // MEMLINT_ANALYSES_COMMON_SYNTHETICDIALECT_H
