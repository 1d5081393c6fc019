// Runs a batch of jobs in worker processes, so that one that crashes or hangs
// costs a single unit.

#ifndef MEMLINT_SERVER_WORKER_ISOLATION_H
#define MEMLINT_SERVER_WORKER_ISOLATION_H

#include "server/worker/Channel.h"
#include "server/worker/Monitor.h"

#include <chrono>

namespace memlint {

/// What Ctrl-C does.
enum class OnInterrupt {
  EndProgram,
  /// Sets every `Monitor::getCancelFlag`, for the jobs to come too. A second
  /// Ctrl-C ends the program.
  CancelJobs,
};

/// Spreads the jobs `0 .. jobCount - 1` over at most `workerCount` workers.
///
/// `work` runs in a worker, on a stack that is large enough to parse. Whatever
/// it captures is that worker's own copy, and lasts from one job to the next.
/// It calls `Monitor::attach` on each parser that it makes, and `keepAlive`
/// during a long search. If the worker crashes, or gives no sign of life for
/// `timeout` within a unit, the job runs again with the guilty unit
/// quarantined.
///
/// `done` runs in this process, in the order of the jobs. It gets an error for
/// a job that kept failing, and says whether to go on. This process must have
/// no other thread.
void runIsolated(
    size_t jobCount, unsigned workerCount,
    std::chrono::duration<double> timeout,
    llvm::function_ref<Message(size_t job, Monitor &)> work,
    llvm::function_ref<bool(size_t job, llvm::Expected<Message>)> done,
    OnInterrupt onInterrupt = OnInterrupt::EndProgram);

} // namespace memlint

#endif // MEMLINT_SERVER_WORKER_ISOLATION_H
