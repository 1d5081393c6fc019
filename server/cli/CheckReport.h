// Puts together what `check` has found in all files, in the main process.

#ifndef MEMLINT_SERVER_CLI_CHECKREPORT_H
#define MEMLINT_SERVER_CLI_CHECKREPORT_H

#include "server/cli/Commands.h"

namespace memlint::cli {

class CheckReport {
public:
  explicit CheckReport(const Options &options) : options(options) {}

  // Each of these three returns what to print on stdout now.
  std::string begin() const;
  std::string add(const Input &input, const Outcome &outcome);
  std::string end(llvm::ArrayRef<std::string> failures);

  /// Lines for stderr, to come before the last.
  std::string getNotes() const;
  /// "2 errors and 1 warning".
  std::string describeCounts() const;

private:
  std::string print(const Entry &entry);
  std::string endSarif(llvm::ArrayRef<std::string> failures);
  std::string endJson() const;
  std::string formatStatistics() const;
  /// The most frequent first.
  std::vector<std::pair<std::pair<Severity, Code>, size_t>>
  getSortedCounts() const;

  const Options &options;
  /// For a format whose order or length depends on all of them.
  std::vector<Entry> heldBack;
  std::set<int64_t> seenKeys;
  std::map<std::pair<Severity, Code>, size_t> counts;
  bool hasPrinted = false;
  size_t droppedResults = 0;

  std::vector<Skip> skips;
  std::vector<std::string> omissions;

  /// The keys of the files that were checked against each baseline.
  std::map<const Baseline *, std::set<std::string>> checkedFiles;
  size_t accepted = 0;
  size_t stale = 0;
};

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_CHECKREPORT_H
