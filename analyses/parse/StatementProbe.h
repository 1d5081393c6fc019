// Asks MLIR's parser about one statement by itself, which costs microseconds
// where reading its function again may cost many milliseconds.

#ifndef MEMLINT_ANALYSES_PARSE_STATEMENTPROBE_H
#define MEMLINT_ANALYSES_PARSE_STATEMENTPROBE_H

#include "analyses/parse/Reading.h"
#include "analyses/syntax/Tree.h"

namespace memlint {

struct StatementProbe {
  /// Of an assembly, as is the survey.
  const syntax::Tree &tree;
  const Survey &survey;
  Contexts &contexts;

  /// The statement's parse error after these edits, with its place in the
  /// assembly. Its regions are left out, and its operands need not exist.
  std::optional<RawError> findError(const syntax::Statement &statement,
                                    llvm::ArrayRef<TextEdit> edits = {}) const;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_STATEMENTPROBE_H
