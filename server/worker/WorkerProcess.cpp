#include "server/worker/WorkerProcess.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <malloc.h>
#include <sys/prctl.h>
#endif

using namespace llvm;

namespace memlint {

/// Parsing makes millions of small objects. By default glibc grows its heap a
/// few pages at a time and hands them back as eagerly, which adds a tenth to
/// the time that a large function takes.
static void tuneAllocator() {
#ifdef __GLIBC__
  constexpr int step = 32 << 20;
  ::mallopt(M_TOP_PAD, step);
  ::mallopt(M_MMAP_THRESHOLD, step);
  ::mallopt(M_TRIM_THRESHOLD, 2 * step);
#endif
}

[[noreturn]] static void runChild(pid_t parent, int descriptor,
                                  function_ref<void(Channel &)> body) {
#ifdef __linux__
  // The end of the channel stops an idle worker. This stops a stuck one.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (::getppid() != parent)
    ::_exit(1);

  // Ctrl-C reaches the whole process group, and the parent decides what it
  // ends.
  std::signal(SIGINT, SIG_IGN);
  // A crash on half-typed text is routine, and must leave no core file behind.
  const rlimit noCoreFile = {0, 0};
  ::setrlimit(RLIMIT_CORE, &noCoreFile);
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);

  tuneAllocator();
  Channel channel(descriptor);
  llvm::thread(std::optional<unsigned>(workerStackBytes), [&] {
    body(channel);
  }).join();
  // Exit handlers and buffered output belong to the parent.
  ::_exit(0);
}

Expected<std::unique_ptr<WorkerProcess>>
WorkerProcess::start(function_ref<void(Channel &)> body) {
  auto failure = [] {
    return createStringError("cannot start a worker process: " +
                             sys::StrError());
  };
  int ends[2];
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return failure();

  pid_t parent = ::getpid();
  pid_t pid = ::fork();
  if (pid < 0) {
    Error error = failure();
    ::close(ends[0]);
    ::close(ends[1]);
    return error;
  }
  if (pid == 0) {
    ::close(ends[0]);
    runChild(parent, ends[1], body);
  }
  ::close(ends[1]);
  return std::unique_ptr<WorkerProcess>(new WorkerProcess(pid, ends[0]));
}

WorkerProcess::~WorkerProcess() {
  if (pid != 0)
    stop();
}

std::string WorkerProcess::stop() {
  ::kill(pid, SIGKILL);
  int status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, std::exchange(pid, 0), &status, 0);
  if (WIFSIGNALED(status))
    return ::strsignal(WTERMSIG(status));
  return formatv("exit status {0}", WEXITSTATUS(status));
}

} // namespace memlint
