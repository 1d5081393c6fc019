// What `mlir-opt --load-pass-plugin` looks for.

#include "mlir/Tools/Plugins/PassPlugin.h"
#include "server/passes/Passes.h"

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "mlir-memlint", MEMLINT_VERSION,
          memlint::registerMemlintPasses};
}
