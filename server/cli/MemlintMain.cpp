#include "server/MemlintMain.h"

#include "server/cli/Batch.h"
#include "server/cli/Explain.h"
#include "server/cli/Terminal.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace memlint::cli;

namespace memlint {

static Status runCommand(const Options &options,
                         const mlir::DialectRegistry &registry) {
  if (options.showHelp) {
    printHelp(options.command, outs());
    return Status::Done;
  }
  if (options.showVersion) {
    outs() << "mlir-memlint " MEMLINT_VERSION " (MLIR " LLVM_VERSION_STRING
              ")\n";
    return Status::Done;
  }
  return options.command == Command::Explain ? runExplain(options)
                                             : runBatch(options, registry);
}

int memlintMain(int argc, char **argv, const mlir::DialectRegistry &registry) {
  Expected<Options> options = parseOptions(argc, argv);
  if (!options) {
    errs() << formatError(toString(options.takeError()));
    return static_cast<int>(Status::Failed);
  }

  // Whoever types the bare name wants help, and not a server that waits.
  if (argc == 1 && sys::Process::StandardInIsUserInput())
    options->showHelp = true;
  if (options->command == Command::Serve && !options->showHelp &&
      !options->showVersion)
    return runLanguageServer(registry, options->server);

  Status status = runCommand(*options, registry);
  outs().flush();
  if (std::error_code error = outs().error()) {
    outs().clear_error();
    errs() << formatError("cannot write the output: " + error.message());
    status = Status::Failed;
  }
  return static_cast<int>(status);
}

} // namespace memlint
