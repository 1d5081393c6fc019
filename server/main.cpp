#include "analyses/parse/Parser.h"
#include "mlir/IR/DialectRegistry.h"
#include "server/MemlintMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  memlint::registerUpstreamDialects(registry);
  return memlint::memlintMain(argc, argv, registry);
}
