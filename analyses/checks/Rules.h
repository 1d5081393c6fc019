// The table of diagnostics.

#ifndef MEMLINT_ANALYSES_CHECKS_RULES_H
#define MEMLINT_ANALYSES_CHECKS_RULES_H

#include "analyses/common/Code.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <vector>

namespace memlint {

class Analysis;
class BufferFacts;
struct CheckerKind;
struct Fault;
struct Remark;
namespace symbolic {
class Checker;
class Machine;
} // namespace symbolic

/// What a finding of a rule stands in the way of.
enum class Blocks {
  Nothing,
  /// Any fix that would bring in a new one.
  NewOnes,
  /// Those, and any rewrite of a buffer that has one, or may have.
  Rewrites,
};

/// A rule has a checker, or a check, or neither if the parser or the engine
/// reports it.
struct Rule {
  llvm::StringRef name;
  Severity severity;
  /// The severity under `--profile strict`.
  Severity strictSeverity = severity;
  /// One plain sentence.
  llvm::StringRef summary;
  /// Markdown for `explain` and the manual. Its first `mlir` block gets this
  /// diagnostic, and its last does not.
  llvm::StringRef explanation;
  /// It is reported only if the user gives it a severity.
  bool isOffByDefault = false;

  /// Only a rule that gives advice, or whose findings a fix may trade for a
  /// gain, blocks nothing.
  Blocks blocks = Blocks::NewOnes;
  /// For one that blocks rewrites: completes "it might cause ...".
  llvm::StringRef risk;
  /// The names of the fixes that answer it, parted by spaces.
  llvm::StringRef fixes;
  /// Its notes are the steps of one path through the program, in order.
  bool hasPath = false;

  /// Finds faults while the interpreter runs.
  std::unique_ptr<symbolic::Checker> (*makeChecker)(
      symbolic::Machine &, const CheckerKind &) = nullptr;
  /// Words one of those.
  Remark (*describe)(const BufferFacts &, const Fault &) = nullptr;
  /// Reads the facts once the interpreter has ended.
  void (*check)(const Analysis &, std::vector<Remark> &) = nullptr;

  Code code = {};
};

/// In the order of `Code`.
llvm::ArrayRef<const Rule *> getRules();
const Rule &getRule(Code code);
/// Null if no rule has that name.
const Rule *findRule(llvm::StringRef name);

} // namespace memlint

#endif // MEMLINT_ANALYSES_CHECKS_RULES_H
