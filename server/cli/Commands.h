// What `check`, `fix` and `plan` do with one file, in a worker process. They
// write nothing: the main process does, in the order of the files.

#ifndef MEMLINT_SERVER_CLI_COMMANDS_H
#define MEMLINT_SERVER_CLI_COMMANDS_H

#include "analyses/engine/Document.h"
#include "server/cli/Formats.h"
#include "server/cli/Inputs.h"

namespace memlint {
class Monitor;
} // namespace memlint

namespace memlint::cli {

struct Job {
  const Options &options;
  const Input &input;
  Environment environment;
  Monitor &monitor;
  bool colorOutput = false;
  bool colorLog = false;
};

struct Outcome {
  Status status = Status::Done;
  /// For stdout; under `-i`, the file's new text if `applied` is not 0.
  std::string output;
  /// For stderr.
  std::string log;
  /// Why the status is `Failed`.
  std::string failure;
  std::vector<Skip> skips;
  /// The skips leave the question open that the command was to answer.
  bool isIncomplete = false;

  size_t errors = 0;
  size_t warnings = 0;
  size_t applied = 0;
  size_t refused = 0;
};

Outcome runJob(const Job &job);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_COMMANDS_H
