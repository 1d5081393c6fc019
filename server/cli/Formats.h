// The forms in which diagnostics and plans are printed. Lines and columns count
// from 1, and columns count code points.

#ifndef MEMLINT_SERVER_CLI_FORMATS_H
#define MEMLINT_SERVER_CLI_FORMATS_H

#include "analyses/engine/report/Diagnostic.h"
#include "analyses/placing/MemoryPlan.h"
#include "analyses/text/SourceText.h"

namespace memlint::cli {

struct NamedText {
  llvm::StringRef name;
  const SourceText &text;
  /// The lines of the file that come before `text`.
  unsigned linesBefore = 0;

  LineColumn locate(Offset offset) const {
    LineColumn position = text.getPosition(offset, ColumnUnit::CodePoint);
    return {linesBefore + position.line + 1, position.column + 1};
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

/// As clang does: the place, the message, the source line and a caret.
std::string formatAsText(const NamedText &file,
                         llvm::ArrayRef<Diagnostic> diagnostics, bool color);

/// A GitHub Actions workflow command, on one line.
std::string formatForGithub(const NamedText &file,
                            const Diagnostic &diagnostic);

std::string formatForGithub(const Skip &skip, bool isError);

// A report on many files is one document: its head, its entries with commas
// between them, and its tail.

constexpr llvm::StringLiteral jsonHead = "{\"diagnostics\":[";
std::string formatAsJson(const NamedText &file, const Diagnostic &diagnostic,
                         llvm::ArrayRef<const CheckedAction *> fixes = {});
std::string formatAsJson(llvm::ArrayRef<Skip> skips);

std::string getSarifHead();
std::string formatAsSarif(const NamedText &file, const Diagnostic &diagnostic,
                          llvm::ArrayRef<const CheckedAction *> fixes,
                          llvm::StringRef fingerprint);
/// `failures` says what the tool could not do, and `allowed` what it left out
/// without failing.
std::string getSarifTail(llvm::ArrayRef<std::string> failures,
                         llvm::ArrayRef<std::string> allowed);

std::string formatPlansAsText(const NamedText &file, const FilePlan &whole);
std::string formatPlansAsJson(const NamedText &file, const FilePlan &whole,
                              llvm::ArrayRef<Skip> skips);

/// Sizes and alignments as C macros. A figure that has no bound gets none.
std::string formatPlansAsHeader(const NamedText &file, const FilePlan &whole);

/// An error for a total that does not fit, with the buffers at its peak.
std::string formatExcess(const NamedText &file, const ProgramTotal &total);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_FORMATS_H
