// The entry point of the language server.

#ifndef MEMLINT_SERVER_LSP_LANGUAGESERVER_H
#define MEMLINT_SERVER_LSP_LANGUAGESERVER_H

#include "analyses/parse/MlirRelease.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace memlint {

struct LanguageServerOptions {
  enum class LogLevel { Error, Info, Verbose };
  LogLevel logLevel = LogLevel::Error;
  /// Input messages end at a `// -----` line and have no headers.
  bool isDelimited = false;
  bool isPretty = false;
  /// Loaded by the worker, along with those that the editor's settings name.
  std::vector<std::string> dialectPlugins;
  std::vector<std::string> irdlFiles;
  /// Overrides each file's configuration.
  std::optional<MlirReleases> mlirVersion;
};

/// Speaks LSP on stdin and stdout, and returns the exit status. It forks its
/// workers, so the process must not have started a thread.
int runLanguageServer(const mlir::DialectRegistry &registry,
                      const LanguageServerOptions &options);

} // namespace memlint

#endif // MEMLINT_SERVER_LSP_LANGUAGESERVER_H
