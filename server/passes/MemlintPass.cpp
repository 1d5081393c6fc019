#include "server/passes/MemlintPass.h"

#include "server/config/Config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"

using namespace mlir;

namespace memlint::passes {

static std::string makeAbsolute(StringRef path) {
  SmallString<256> absolute(path);
  std::ignore = llvm::sys::fs::make_absolute(absolute);
  llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute.str().str();
}

/// The file that the module came from, or else one in the current folder.
static std::string findSourceFile(ModuleOp module) {
  auto place = module.getLoc()->findInstanceOf<FileLineColLoc>();
  bool exists =
      place && llvm::sys::fs::is_regular_file(place.getFilename().getValue());
  return makeAbsolute(exists ? place.getFilename().getValue() : "-");
}

llvm::Expected<Settings> MemlintPass::loadSettings() {
  std::string file = findSourceFile(getOperation());
  llvm::Expected<Config> loaded =
      config.empty() ? loadConfig(llvm::sys::path::parent_path(file))
                     : readConfig(makeAbsolute(config));
  if (!loaded)
    return loaded.takeError();
  Settings settings = loaded->getSettings(file);
  // The host has printed the text, whatever release wrote its input.
  settings.mlirVersion = cantFail(parseMlirVersion("22"));
  if (llvm::Error error = read(profile, parseProfile, settings.profile))
    return error;
  if (llvm::Error error = readOptions(settings))
    return error;
  return settings;
}

void MemlintPass::reportSkips(PrintedModule &module,
                              ArrayRef<SkippedFunction> skipped,
                              DiagnosticSeverity severity, Messages &messages) {
  for (const SkippedFunction &function : skipped)
    messages.emplace_back(module.getLocation(function.offset), severity)
        << (function.name.empty() ? "this code" : "@" + function.name) +
               " was skipped: " + function.reason;
}

void MemlintPass::runOnOperation() {
  llvm::Expected<Settings> settings = loadSettings();
  if (!settings) {
    emitError(getOperation().getLoc(),
              getArgument() + ": " + toString(settings.takeError()));
    return signalPassFailure();
  }

  Messages messages;
  llvm::thread(std::optional<unsigned>(parserStackBytes), [&] {
    PrintedModule module(getOperation(), *settings);
    work(module, messages);
  }).join();
  for (mlir::Diagnostic &message : messages) {
    if (message.getSeverity() == DiagnosticSeverity::Error)
      signalPassFailure();
    getContext().getDiagEngine().emit(std::move(message));
  }
}

} // namespace memlint::passes
