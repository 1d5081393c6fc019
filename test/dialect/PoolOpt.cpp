// A project's own `opt`, with the pool dialect and our passes built in.

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "server/passes/Passes.h"
#include "test/dialect/PoolDialect.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  pool::registerPoolDialect(registry);
  memlint::registerMemlintPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "pool-opt", registry));
}
