// The dialects that MLIR ships.

#ifndef MEMLINT_ANALYSES_PARSE_UPSTREAMDIALECTS_H
#define MEMLINT_ANALYSES_PARSE_UPSTREAMDIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memlint {

/// Adds every upstream dialect, with its extensions.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_UPSTREAMDIALECTS_H
