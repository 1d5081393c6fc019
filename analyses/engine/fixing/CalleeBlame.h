// Traces a new fault in a function that nobody edited to the fix of a callee.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_CALLEEBLAME_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_CALLEEBLAME_H

#include "analyses/engine/fixing/Proposer.h"

namespace memlint {

/// Without it, each of a thousand callees whose fix harms their caller would
/// need a trial of its own. Units are those of the file after the edits.
class CalleeBlame {
public:
  /// Some of the candidates behind a change. Two are as good as all.
  using Suspects = llvm::SmallVector<Candidate *, 2>;
  static void addSuspects(Suspects &to, llvm::ArrayRef<Candidate *> more);

  /// `editors` has the candidates that edited each unit, and `hasNewSummary`
  /// the units that tell their callers something else than before.
  CalleeBlame(FileAnalysis &after, std::vector<Suspects> editors,
              const llvm::BitVector &hasNewSummary);

  /// The only candidate that can have changed the unit's results, or null.
  Candidate *findCulprit(unsigned unit) const;
  /// The only one that changed a call which sees the finding's buffer, or null.
  /// It is quickest if the findings of a unit come together.
  Candidate *findCulprit(unsigned unit, const Finding &finding);

private:
  void readFaults(unsigned unit);

  FileAnalysis &after;
  std::vector<Suspects> editors;
  /// By unit: who changed its callees' summaries, and who changed its own.
  std::vector<Suspects> ofCallees, ofSummary;
  /// Of the last unit that was read, by the offset of each fault in the file.
  std::optional<unsigned> readUnit;
  std::map<Offset, Suspects> ofFaults;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_CALLEEBLAME_H
