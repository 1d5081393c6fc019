// Work for a second core.

#ifndef MEMLINT_ANALYSES_COMMON_SIDEJOB_H
#define MEMLINT_ANALYSES_COMMON_SIDEJOB_H

#include "llvm/Support/thread.h"

#include <functional>

namespace memlint {

/// Enough to parse and analyse a unit of `maxNestingDepth`.
constexpr unsigned parserStackBytes = 256U << 20;

/// A thread that is joined when it is waited for, or at the end of its scope.
class SideJob {
public:
  SideJob() = default;
  explicit SideJob(std::function<void()> work)
      : thread(std::optional<unsigned>(parserStackBytes), std::move(work)) {}
  /// Without a spare core, it does the work at once.
  SideJob(bool hasSpareCore, const std::function<void()> &work) {
    if (hasSpareCore)
      thread = llvm::thread(std::optional<unsigned>(parserStackBytes), work);
    else
      work();
  }
  SideJob(const SideJob &) = delete;
  ~SideJob() { wait(); }

  void wait() {
    if (thread.joinable())
      thread.join();
  }

private:
  llvm::thread thread;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_COMMON_SIDEJOB_H
