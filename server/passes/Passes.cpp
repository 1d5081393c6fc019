#include "server/passes/Passes.h"

#include "mlir/Pass/PassRegistry.h"
#include "server/passes/MemlintPass.h"

namespace memlint {

void registerMemlintPasses() {
  mlir::registerPass(passes::createCheckPass);
  mlir::registerPass(passes::createFixPass);
}

} // namespace memlint
