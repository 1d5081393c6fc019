// A dialect as another project would write it, which mlir-memlint knows only by
// the memory effects of its ops:
//
//   %a = pool.acquire : memref<4xf32>
//   pool.release %a : memref<4xf32>
//
// Two more ops stand for a parser with a bug: `pool.crash` aborts and
// `pool.hang` never returns.

#ifndef MEMLINT_TEST_DIALECT_POOLDIALECT_H
#define MEMLINT_TEST_DIALECT_POOLDIALECT_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace pool {

void registerPoolDialect(mlir::DialectRegistry &registry);

} // namespace pool

#endif // MEMLINT_TEST_DIALECT_POOLDIALECT_H
