// What `--write-baseline` does in the main process.

#ifndef MEMLINT_SERVER_CLI_BASELINEWRITER_H
#define MEMLINT_SERVER_CLI_BASELINEWRITER_H

#include "server/cli/Commands.h"

namespace memlint::cli {

/// A file that was not checked keeps its entries for as long as it exists.
class BaselineWriter {
public:
  /// Refuses to replace a file that is neither empty nor a baseline.
  static llvm::Expected<BaselineWriter> open(llvm::StringRef path);

  void add(const Input &input, const Outcome &outcome);

  /// Returns a line that says what was written.
  llvm::Expected<std::string> write();

private:
  Baseline baseline;
  /// Of the file that is replaced, if there is one.
  std::optional<llvm::sys::fs::file_status> status;
};

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_BASELINEWRITER_H
