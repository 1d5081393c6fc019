#include "analyses/source/UpstreamDialects.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "llvm/ADT/StringSet.h"

namespace memlint {

void registerUpstreamDialects(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
}

bool isUpstreamDialect(llvm::StringRef name) {
  static const llvm::StringSet<> names = [] {
    mlir::DialectRegistry registry;
    mlir::registerAllDialects(registry);
    return llvm::StringSet<>(llvm::from_range, registry.getDialectNames());
  }();
  return names.contains(name);
}

} // namespace memlint
