// The forms in which diagnostics and plans are printed. Lines and columns count
// from 1, and columns count code points.

#ifndef MEMLINT_SERVER_CLI_FORMATS_H
#define MEMLINT_SERVER_CLI_FORMATS_H

#include "analyses/engine/report/Diagnostic.h"
#include "analyses/placing/MemoryPlan.h"
#include "analyses/text/SourceText.h"

#include <map>

namespace memlint::cli {

struct NamedText {
  llvm::StringRef name;
  const SourceText &text;

  LineColumn locate(Offset offset) const {
    LineColumn position = text.getPosition(offset, ColumnUnit::CodePoint);
    return {position.line + 1, position.column + 1};
  }

  /// "NAME:LINE:COLUMN", fit for a terminal.
  std::string describe(Offset offset) const;
};

/// A `SkippedFunction` as it is reported, once its file's text is gone.
struct Skip {
  std::string file;
  std::string function;
  LineColumn at;
  std::string reason;

  /// "@NAME was skipped: REASON".
  std::string getMessage() const;
  /// "FILE:LINE:COLUMN: " and the message.
  std::string describe() const;
};

/// The checked fixes of each finding, by its code and range.
using FixIndex =
    std::map<std::pair<Code, TextRange>, std::vector<const CheckedAction *>>;

/// As clang does: the place, the message, the source line and a caret.
std::string formatAsText(const NamedText &file,
                         llvm::ArrayRef<Diagnostic> diagnostics, bool color);

/// GitHub Actions workflow commands, one to a line.
std::string formatForGithub(const NamedText &file,
                            llvm::ArrayRef<Diagnostic> diagnostics);

std::string formatForGithub(const Skip &skip, bool isError);

// A report on many files is one document, which is printed as they finish: its
// head, each file's entries with `jsonSeparator` between them, and its tail.

constexpr llvm::StringLiteral jsonSeparator = ",";

constexpr llvm::StringLiteral jsonHead = "{\"diagnostics\":[";
std::string formatAsJson(const NamedText &file,
                         llvm::ArrayRef<Diagnostic> diagnostics,
                         const FixIndex &fixes);
std::string getJsonTail(llvm::ArrayRef<Skip> skips);

std::string getSarifHead();
std::string formatAsSarif(const NamedText &file,
                          llvm::ArrayRef<Diagnostic> diagnostics,
                          const FixIndex &fixes);
/// `failures` says what the tool could not do, and `allowed` what it left out
/// without failing.
std::string getSarifTail(llvm::ArrayRef<std::string> failures,
                         llvm::ArrayRef<Skip> allowed);

std::string formatPlansAsText(const NamedText &file, const FilePlan &whole);
std::string formatPlansAsJson(const NamedText &file, const FilePlan &whole,
                              llvm::ArrayRef<Skip> skips);

/// An error for a total that does not fit, with the buffers at its peak.
std::string formatExcess(const NamedText &file, const ProgramTotal &total);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_FORMATS_H
