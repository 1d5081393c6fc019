#include "server/cli/SearchProgress.h"

#include "server/worker/Monitor.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace memlint::cli {

/// In memory that the workers share, since the signal may not be sent to them.
static std::atomic<bool> *isInterrupted;
static pid_t mainProcess;

static void onInterrupt(int signal) {
  if (::getpid() != mainProcess || !isInterrupted->exchange(true))
    return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void letInterruptEndSearches() {
  void *page = ::mmap(nullptr, sizeof(*isInterrupted), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    report_bad_alloc_error("cannot map memory to share with a worker");
  isInterrupted = new (page) std::atomic<bool>(false);
  mainProcess = ::getpid();
  std::signal(SIGINT, onInterrupt);
}

void SearchWatcher::attach(packing::Options &options) {
  options.onProgress = [this](const packing::Progress &state) {
    monitor.keepAlive();
    progress.show(formatv(
        "searching: {0}% of the budget, best {1} bytes, bound {2} (Ctrl-C "
        "keeps the best)",
        100 * state.steps / std::max<uint64_t>(state.stepLimit, 1),
        state.bestHeight, state.lowerBound));
    interrupted = isInterrupted && *isInterrupted;
    return !interrupted;
  };
}

} // namespace memlint::cli
