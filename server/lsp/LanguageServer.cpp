#include "server/lsp/LanguageServer.h"

#include "server/lsp/Session.h"
#include "server/lsp/Workspace.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LSP/Logging.h"

#include <unistd.h>

using namespace llvm;
using llvm::lsp::Logger;

namespace memlint {

static Logger::Level getLoggerLevel(LanguageServerOptions::LogLevel level) {
  using enum LanguageServerOptions::LogLevel;
  return level == Verbose ? Logger::Level::Debug
         : level == Info  ? Logger::Level::Info
                          : Logger::Level::Error;
}

int runLanguageServer(const mlir::DialectRegistry &registry,
                      const LanguageServerOptions &options) {
  Logger::setLogLevel(getLoggerLevel(options.logLevel));
  lsp::Preferences preferences;
  lsp::WorkerSetup setup{registry, options, preferences};
  lsp::Client client(outs(), options.isPretty);
  lsp::Scheduler scheduler(client, preferences,
                           std::bind_front(lsp::serveJobs, setup));
  lsp::Session session(client, scheduler, preferences);
  lsp::MessageReader reader(options.isDelimited);
  if (sys::fs::file_status input;
      !sys::fs::status(STDIN_FILENO, input) && sys::fs::is_regular_file(input))
    scheduler.answerEverything();

  // This process has one thread, which makes it safe to fork at any time.
  for (bool hasInput = true; hasInput; scheduler.advance()) {
    if (outs().has_error())
      return 1;
    if (!scheduler.wait(STDIN_FILENO))
      continue;
    char bytes[64 << 10];
    ssize_t count = sys::RetryAfterSignal(-1, ::read, STDIN_FILENO, &bytes[0],
                                          sizeof(bytes));
    hasInput = count > 0 || (count < 0 && errno == EAGAIN);
    if (count > 0)
      reader.append({bytes, size_t(count)});
    else if (!hasInput)
      reader.finish();

    while (auto message = reader.next()) {
      session.handleMessage(std::move(*message));
      if (std::optional<int> status = session.getExitStatus())
        return *status;
      // A lit test expects the same output on every run.
      if (options.isDelimited)
        scheduler.finishJobs();
    }
  }
  // The editor is gone, or else a script still wants its last answers.
  scheduler.wrapUp(Supervisor::Seconds(2));
  return session.isShutDown() ? 0 : 1;
}

} // namespace memlint
