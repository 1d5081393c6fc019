// What the commands do with one input, in a worker process. They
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
  /// What `findPatchRoot` gave.
  std::optional<std::string> patchRoot;
};

/// One diagnostic of `check`, in the format that was asked for.
struct Entry {
  Code code;
  Severity severity;
  /// Only the first entry of a run with this key is shown, unless it is 0.
  int64_t onceKey = 0;
  std::string text;
};

struct Outcome {
  Status status = Status::Done;
  /// For stdout; under `-i`, the file's new text if `applied` is not 0; under
  /// `--write-baseline`, a baseline of this file alone.
  std::string output;
  /// For stderr.
  std::string log;
  /// Why the status is `Failed`.
  std::string failure;
  std::vector<Skip> skips;
  /// The skips leave the question open that the command was to answer.
  bool isIncomplete = false;

  size_t applied = 0;
  size_t refused = 0;

  std::vector<Entry> entries;
  /// How many of the baseline's entries match a finding, and how many none.
  size_t accepted = 0;
  size_t stale = 0;
};

Outcome runJob(const Job &job);

/// The functions that were left out, but for those in `accepted`.
std::vector<Skip> findSkips(const Job &job, Document &document,
                            const NamedText &file,
                            const FindingSet &accepted = {});

Outcome check(const Job &job, Document &document, const NamedText &file,
              bool canBeFixed);

Outcome trace(const Job &job);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_COMMANDS_H
