// The findings that a project has accepted for now, so that only new ones fail
// its check. docs/ci.md describes the file.

#ifndef MEMLINT_SERVER_CONFIG_BASELINE_H
#define MEMLINT_SERVER_CONFIG_BASELINE_H

#include "analyses/engine/Document.h"

namespace memlint {

struct BaselineEntry {
  std::string function;
  /// A name, since a newer release may have more rules.
  std::string code;
  std::string hash;
  /// For the reader, and to choose among findings that are otherwise alike.
  std::string message;

  auto operator<=>(const BaselineEntry &) const = default;
};

struct Baseline {
  /// Where it is, or will be.
  std::string path;
  /// By `getFileKey`.
  std::map<std::string, std::vector<BaselineEntry>> files;

  /// The file's path from the baseline's folder.
  std::string getFileKey(llvm::StringRef file) const;
  bool fileExists(llvm::StringRef key) const;
  llvm::ArrayRef<BaselineEntry> getEntries(llvm::StringRef file) const;

  /// Sorted, with one entry to a line.
  std::string print() const;
};

/// An error starts with the path.
llvm::Expected<Baseline> parseBaseline(llvm::StringRef text,
                                       llvm::StringRef path);
llvm::Expected<Baseline> readBaseline(llvm::StringRef path);

/// An entry for each error, warning and skipped function.
std::vector<BaselineEntry> recordFindings(Document &document);

struct BaselineMatch {
  /// For `Document::getDiagnostics`. It holds skipped functions too.
  FindingSet accepted;
  /// How many entries match nothing.
  size_t stale = 0;
};

/// Each entry accepts one finding.
BaselineMatch matchBaseline(Document &document,
                            llvm::ArrayRef<BaselineEntry> entries);

} // namespace memlint

#endif // MEMLINT_SERVER_CONFIG_BASELINE_H
