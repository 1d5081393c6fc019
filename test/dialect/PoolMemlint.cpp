// mlir-memlint with the pool dialect built in.

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "server/MemlintMain.h"
#include "test/dialect/PoolDialect.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  pool::registerPoolDialect(registry);
  return memlint::memlintMain(argc, argv, registry);
}
