// The dialects that MLIR ships.

#ifndef MEMLINT_ANALYSES_SOURCE_UPSTREAMDIALECTS_H
#define MEMLINT_ANALYSES_SOURCE_UPSTREAMDIALECTS_H

#include "llvm/ADT/StringRef.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memlint {

/// Adds every upstream dialect, with its extensions.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

bool isUpstreamDialect(llvm::StringRef name);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SOURCE_UPSTREAMDIALECTS_H
