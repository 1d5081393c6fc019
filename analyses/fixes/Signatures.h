// Adds parameters to a `func.func`, and arguments to a `func.call`.

#ifndef MEMLINT_ANALYSES_FIXES_SIGNATURES_H
#define MEMLINT_ANALYSES_FIXES_SIGNATURES_H

#include "analyses/fixes/ArenaText.h"

namespace memlint {

llvm::Error addParameters(Editor &editor, llvm::ArrayRef<ArenaValue> parameters,
                          bool isFirst);

/// After those that it has.
llvm::Error addArguments(Editor &editor, mlir::Operation *call,
                         llvm::ArrayRef<ArenaValue> arguments);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_SIGNATURES_H
