// The dialects that a fix may bring into IR that has none of their ops yet.

#ifndef MEMLINT_ANALYSES_OPS_WRITTENDIALECTS_H
#define MEMLINT_ANALYSES_OPS_WRITTENDIALECTS_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memlint {

void registerWrittenDialects(mlir::DialectRegistry &registry);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_WRITTENDIALECTS_H
