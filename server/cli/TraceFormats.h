// The forms in which `trace` prints a pipeline.

#ifndef MEMLINT_SERVER_CLI_TRACEFORMATS_H
#define MEMLINT_SERVER_CLI_TRACEFORMATS_H

#include "analyses/engine/report/PassHistory.h"
#include "server/cli/Formats.h"

namespace memlint::cli {

struct Pipeline {
  PassHistory history;
  /// For each dump: its file, and the line of its title.
  std::vector<std::pair<std::string, unsigned>> places;
  /// For each fault: its diagnostic, in the format that was asked for.
  std::vector<std::string> diagnostics;
};

/// A table with a line for each pass, and then the faults that matter.
std::string formatTraceAsText(const Pipeline &pipeline);
std::string formatTraceAsJson(const Pipeline &pipeline,
                              llvm::ArrayRef<Skip> skips);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_TRACEFORMATS_H
