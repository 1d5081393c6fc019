// What the engine hands to the editor and the command line. Every range here
// counts from the start of the file.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_DIAGNOSTIC_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_DIAGNOSTIC_H

#include "analyses/text/Finding.h"

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace memlint {

/// A finding as the user sees it.
struct Diagnostic : Finding {
  Severity severity = Severity::Error;
  /// Only the arguments of the call in its first note cause it.
  bool isCausedByCall = false;

  bool operator==(const Diagnostic &) const = default;
};

/// Tells a finding from the others in one version of a file. Those that two
/// calls cause in one op differ only in their first note.
using FindingKey = std::tuple<Code, TextRange, std::string, TextRange>;
using FindingSet = std::set<FindingKey>;

inline FindingKey getKey(const Finding &finding) {
  return {finding.code, finding.range, finding.message,
          finding.notes.empty() ? TextRange() : finding.notes.front().range};
}

/// A function, or a run of loose ops, that was left out in whole or in part.
struct SkippedFunction {
  /// Without its `@`; empty if it has none.
  std::string name;
  /// Where the work stopped.
  Offset offset = 0;
  std::string reason;

  Finding asFinding() const {
    return {Code::NotAnalysed, {offset, offset}, reason};
  }
};

/// A change that can be offered to the user.
struct Action {
  enum class Kind { Repair, Refactoring, Suppression };

  /// A fix's name, `add-suppression`, `remove-suppression` or `expect-error`.
  std::string id;
  Kind kind = Kind::Repair;
  std::string title;
  /// The op or comment that it is about.
  TextRange target;
  /// The findings that it resolves, by code and range.
  std::vector<std::pair<Code, TextRange>> resolves;
  /// Why it does not apply; empty if it does.
  std::string refusal;
  /// The undeclared function or op that a repair must trust; or empty.
  std::string presumed;
  /// It guesses what the code was meant to do.
  bool isGuess = false;
  /// The refusal is that its plan needs more than the capacity.
  bool exceedsCapacity = false;

  bool isSafe() const {
    return kind == Kind::Repair && presumed.empty() && !isGuess;
  }
};

/// An action whose result was checked. It has edits or a refusal.
struct CheckedAction : Action {
  std::vector<TextEdit> edits;
};

/// What came of fixing a whole file. Ranges refer to the text before any fix.
struct FixReport {
  /// In text order, and none touches another.
  std::vector<TextEdit> edits;
  std::vector<Action> applied;
  std::vector<Action> refused;

  bool didEveryPlanFit() const {
    return std::ranges::none_of(refused, &Action::exceedsCapacity);
  }
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_DIAGNOSTIC_H
