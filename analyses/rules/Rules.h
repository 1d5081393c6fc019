// The table of diagnostics.

#ifndef MEMLINT_ANALYSES_RULES_RULES_H
#define MEMLINT_ANALYSES_RULES_RULES_H

#include "analyses/source/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace memlint {

class UnitAnalysis;

struct Rule {
  Code code;
  llvm::StringRef name;
  Severity severity;
  /// The severity under `--profile strict`.
  Severity strictSeverity;
  /// One plain sentence.
  llvm::StringRef summary;
  /// Markdown for `explain` and the manual. Its first `mlir` block gets this
  /// diagnostic, and its last does not.
  llvm::StringRef explanation;
  /// Null for a code that the parser or the engine reports.
  void (*check)(const UnitAnalysis &, std::vector<Finding> &);
};

/// In the order of `Code`.
llvm::ArrayRef<const Rule *> getRules();
const Rule &getRule(Code code);
/// Null if no rule has that name.
const Rule *findRule(llvm::StringRef name);

/// Runs every rule on one unit. The findings are in text order.
std::vector<Finding> runRules(const UnitAnalysis &analysis);

} // namespace memlint

#endif // MEMLINT_ANALYSES_RULES_RULES_H
