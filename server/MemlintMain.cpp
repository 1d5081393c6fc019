#include "server/MemlintMain.h"

#include "server/cli/Batch.h"
#include "server/cli/Explain.h"
#include "server/cli/Terminal.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Process.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
using namespace memlint::cli;

namespace memlint {

/// The next file or socket would take the number of a closed stream, and get
/// what is meant for it. Each is opened the wrong way round, so using it fails.
static void reserveStandardDescriptors() {
  for (int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (::fcntl(descriptor, F_GETFD) == -1)
      ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static int failToWrite(std::error_code error) {
  // A reader such as `head` leaves on purpose.
  if (error != std::errc::broken_pipe)
    errs() << formatError("cannot write the output: " + error.message());
  return static_cast<int>(Status::Failed);
}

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

static int runProgram(int argc, char **argv,
                      const mlir::DialectRegistry &registry) {
  bool hasStdout = ::fcntl(STDOUT_FILENO, F_GETFD) != -1;
  reserveStandardDescriptors();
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

  if (!hasStdout && !options->inPlace)
    return failToWrite(std::make_error_code(std::errc::bad_file_descriptor));
  return static_cast<int>(runCommand(*options, registry));
}

int memlintMain(int argc, char **argv, const mlir::DialectRegistry &registry) {
  // A write that fails is then an error to handle, and not the end of us.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  int status = runProgram(argc, argv, registry);
  outs().flush();
  if (outs().has_error())
    status = failToWrite(outs().error());
  // At exit, a stream that still holds an error changes the status to 1.
  outs().clear_error();
  errs().clear_error();
  return status;
}

} // namespace memlint
