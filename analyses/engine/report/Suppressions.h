// Which findings a file's `// memlint: ignore` comments silence.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_SUPPRESSIONS_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_SUPPRESSIONS_H

#include "analyses/engine/report/Diagnostic.h"
#include "analyses/syntax/SourceFile.h"

#include <map>

namespace memlint {

class FileAnalysis;

constexpr llvm::StringLiteral addSuppressionId = "add-suppression";
constexpr llvm::StringLiteral removeSuppressionId = "remove-suppression";

/// Ranges count from the start of the file.
class Suppressions {
public:
  /// `file` must be finished, and outlive this.
  explicit Suppressions(const FileAnalysis &file);

  /// Whether a comment silences the finding. That comment then counts as used.
  bool silence(Code code, TextRange range);

  /// A finding for each name that has silenced nothing so far, and for each
  /// comment that cannot be read.
  std::vector<Finding> findUnused() const;

  /// Edits the text so that a comment silences this finding.
  TextEdit add(Code code, TextRange range) const;

  /// Removes the name or comment that a finding of `findUnused` is about.
  TextEdit remove(TextRange unused) const;

private:
  struct Directive {
    TextRange range;
    Comment comment;
    bool coversFile = false;
    std::vector<TextRange> names;
  };

  /// One name of one directive.
  struct Entry {
    TextRange name;
    /// Findings that begin here are silenced.
    TextRange covered;
    /// The highest end of `covered` among this entry and those before it.
    Offset reach = 0;
    /// So are findings that end here: the comment follows code on its line.
    bool coversEnds = false;
    bool isUsed = false;
  };

  TextRange findNextOp(unsigned line) const;
  bool wasAnalysed(TextRange range) const;
  bool markUsed(std::vector<Entry> &list, Offset offset, bool isEnd);

  const FileAnalysis &file;
  const SourceText &text;
  std::vector<Directive> directives;
  /// Each list is sorted by `covered`.
  std::map<Code, std::vector<Entry>> entries;
  std::vector<Finding> mistakes;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_SUPPRESSIONS_H
