// Checks candidates many at a time, since each check analyses a function again.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_SIEVE_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_SIEVE_H

#include "analyses/engine/fixing/Trial.h"

namespace memlint {

/// Gives a refusal to each candidate that makes the file worse, or that is
/// still unchecked when the work is cancelled.
void validateEach(const FileAnalysis &file,
                  llvm::MutableArrayRef<Candidate> candidates,
                  const IsCancelled &isCancelled = {});

struct Round {
  std::vector<Candidate *> applied;
  /// With all of them applied. Nothing if there are none.
  std::optional<Trial> trial;
};

/// Finds candidates that can be applied together, and refuses those that cannot
/// be applied at all. One that is neither should be proposed again afterwards.
/// If none is applied, all are refused.
Round validateTogether(const FileAnalysis &file,
                       llvm::MutableArrayRef<Candidate> candidates,
                       const IsCancelled &isCancelled = {});

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_SIEVE_H
