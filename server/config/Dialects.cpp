#include "server/config/Dialects.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace memlint {

static Error loadPlugin(StringRef path, mlir::DialectRegistry &registry) {
  // With MLIR linked in statically, a plugin would bring a second copy of it.
  if (!sys::DynamicLibrary::getPermanentLibrary(nullptr).getAddressOfSymbol(
          "_ZN4mlir11MLIRContextD1Ev"))
    return createStringError(
        "this build has MLIR linked in statically and cannot load dialect "
        "plugins; build mlir-memlint from source against the plugin's MLIR, or "
        "use --irdl-file");

  // The loader looks for a bare name on the library path, not in this folder.
  SmallString<256> file(path);
  if (sys::fs::exists(file))
    if (std::error_code error = sys::fs::make_absolute(file))
      return errorCodeToError(error);

  Expected<mlir::DialectPlugin> plugin =
      mlir::DialectPlugin::load(file.str().str());
  if (!plugin)
    return plugin.takeError();
  plugin->registerDialectRegistryCallbacks(registry);
  return Error::success();
}

Expected<std::shared_ptr<Parser>>
createParser(const mlir::DialectRegistry &registry,
             ArrayRef<std::string> plugins, ArrayRef<std::string> irdlFiles) {
  mlir::DialectRegistry extended;
  registry.appendTo(extended);
  for (const std::string &path : plugins)
    if (Error error = loadPlugin(path, extended))
      return createStringError(path + ": " + toString(std::move(error)));

  auto parser = std::make_shared<Parser>(extended);
  for (const std::string &path : irdlFiles) {
    auto buffer = MemoryBuffer::getFile(path);
    if (!buffer)
      return createStringError(path + ": " + buffer.getError().message());
    if (Error error = parser->addIrdlDialects((*buffer)->getBuffer(), path))
      return error;
  }
  return parser;
}

} // namespace memlint
