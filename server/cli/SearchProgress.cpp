#include "server/cli/SearchProgress.h"

#include "server/worker/Monitor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::cli {

void SearchWatcher::attach(packing::Options &options) {
  options.onProgress = [this](const packing::Progress &state) {
    monitor.keepAlive();
    progress.show(formatv(
        "searching: {0}% of the step limit, best {1} bytes, bound {2} (Ctrl-C "
        "keeps the best)",
        100 * state.steps / std::max<uint64_t>(state.stepLimit, 1),
        state.bestHeight, state.lowerBound));
    interrupted = monitor.getCancelFlag();
    return !interrupted;
  };
}

} // namespace memlint::cli
