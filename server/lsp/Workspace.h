// The worker's side of the language server: its copies of the open files, their
// configuration, and the loop that does one job after another.

#ifndef MEMLINT_SERVER_LSP_WORKSPACE_H
#define MEMLINT_SERVER_LSP_WORKSPACE_H

#include "server/lsp/LanguageServer.h"
#include "server/lsp/protocol/Messages.h"
#include "server/lsp/protocol/Preferences.h"
#include "server/worker/Monitor.h"

namespace memlint::lsp {

/// What a worker inherits from the front process.
struct WorkerSetup {
  const mlir::DialectRegistry &registry;
  const LanguageServerOptions &options;
  const Preferences &preferences;
};

/// Returns when the channel closes.
void serveJobs(const WorkerSetup &setup, Channel &channel, Monitor &monitor,
               WorkerRole role);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_WORKSPACE_H
