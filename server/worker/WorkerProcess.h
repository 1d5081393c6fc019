// A forked copy of this process, in which MLIR is free to crash or hang.

#ifndef MEMLINT_SERVER_WORKER_WORKERPROCESS_H
#define MEMLINT_SERVER_WORKER_WORKERPROCESS_H

#include "server/worker/Channel.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <sys/types.h>

namespace memlint {

/// The stack that a thread needs to parse the deepest nesting we accept.
constexpr unsigned workerStackBytes = 256 << 20;

class WorkerProcess {
public:
  /// Runs `body` in the child, on a stack of `workerStackBytes`. The child sees
  /// the caller's memory as it is now, has no stdin, writes its stdout to
  /// stderr, ignores Ctrl-C, and dies with its parent. The caller must have no
  /// other thread.
  static llvm::Expected<std::unique_ptr<WorkerProcess>>
  start(llvm::function_ref<void(Channel &)> body);

  ~WorkerProcess();

  Channel &getChannel() { return channel; }

  /// Kills the child if it still runs, and says how it ended.
  std::string stop();

private:
  WorkerProcess(pid_t pid, int descriptor) : pid(pid), channel(descriptor) {}

  pid_t pid;
  Channel channel;
};

} // namespace memlint

#endif // MEMLINT_SERVER_WORKER_WORKERPROCESS_H
