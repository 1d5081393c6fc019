// Turns the paths on the command line into files, each with its settings.

#ifndef MEMLINT_SERVER_CLI_INPUTS_H
#define MEMLINT_SERVER_CLI_INPUTS_H

#include "server/cli/Options.h"
#include "server/config/Baseline.h"
#include "llvm/Support/FileSystem.h"

#include <memory>

namespace memlint::cli {

struct Input {
  /// As the user wrote it.
  std::string name;
  std::shared_ptr<const Settings> settings;
  /// As it was before it was read.
  llvm::sys::fs::file_status status;
  /// Set for stdin or a pipe, which only the main process can read.
  std::optional<std::string> bytes;
  /// Null if there is none.
  std::shared_ptr<const Baseline> baseline;
};

struct InputList {
  /// In the order of the operands, and by name within a folder. Each file once.
  std::vector<Input> inputs;
  /// Paths that cannot be read, and mistakes in configuration files.
  std::vector<std::string> errors;
  /// Then a report that left files out might be taken for a whole one.
  bool hasBadConfig = false;
};

InputList findInputs(const Options &options);

std::string makeAbsolute(llvm::StringRef path);

/// Refuses a file that is too large or in UTF-16, before it is parsed.
llvm::Expected<std::string> readInput(const Input &input);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_INPUTS_H
