// Makes edits on a copy of a file, and finds what they have made worse.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_TRIAL_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_TRIAL_H

#include "analyses/engine/fixing/Proposer.h"
#include "analyses/text/EditMap.h"

namespace memlint {

constexpr llvm::StringLiteral cancelledCheck = "its check was cancelled";

/// A fault, a skipped analysis or a doubt that the edits have brought in.
struct Regression {
  /// In the file before the edits.
  unsigned unit = 0;
  std::string reason;
  /// Set if the finding points at the text or the callee of just one candidate.
  Candidate *culprit = nullptr;
};

/// Callers of an edited function are checked too. Severities and suppression
/// comments play no part: a fault is a fault even if nobody is to be told.
struct Trial {
  /// `before` must be finished, and the candidates' edits must not overlap.
  /// A trial that is cancelled has a regression, so it never passes.
  Trial(const FileAnalysis &before, llvm::ArrayRef<Candidate *> candidates,
        const IsCancelled &isCancelled = {});

  std::unique_ptr<FileAnalysis> after;
  EditMap map;
  std::vector<Regression> regressions;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_TRIAL_H
