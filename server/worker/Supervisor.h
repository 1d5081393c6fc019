// Keeps one worker, gives it one job at a time, and finds out which unit is to
// blame when it crashes or misses its deadline. It never waits for the worker.

#ifndef MEMLINT_SERVER_WORKER_SUPERVISOR_H
#define MEMLINT_SERVER_WORKER_SUPERVISOR_H

#include "server/worker/Monitor.h"
#include "server/worker/WorkerProcess.h"

#include <functional>
#include <variant>

namespace memlint {

/// The end of a worker.
struct WorkerLoss {
  /// Such as `the worker crashed (Segmentation fault)`.
  std::string description;
  /// Whether the job that it had deserves another try in a new worker.
  bool shouldRetry = false;
};

/// How often one job has been tried.
struct Attempts {
  unsigned all = 0;
  /// Those that ended with no unit to blame.
  unsigned unexplained = 0;
};

class Supervisor {
public:
  using Seconds = std::chrono::duration<double>;
  using Body = std::function<void(Channel &, Monitor &)>;
  static constexpr Seconds forever = Seconds::max();

  /// `body` runs in each new worker. Supervisors may share a quarantine.
  Supervisor(Body body, Quarantine &quarantine)
      : body(std::move(body)), quarantine(quarantine), monitor(quarantine) {}

  bool isRunning() const { return worker != nullptr; }
  llvm::Error start();
  void stop();

  /// The worker must be running.
  void post(Message message) { worker->getChannel().post(std::move(message)); }

  /// From now until `endJob`, the worker may go at most `timeout` without a
  /// sign of life. `attempts` must last that long.
  void beginJob(Seconds timeout, Attempts &attempts);
  /// Restarts the deadline unless the worker is busy with a unit.
  void excuseIfBetweenUnits();
  void endJob() { attempts = nullptr; }
  /// It holds for later jobs too, until `resumeJobs`. A signal handler may call
  /// it.
  void cancelJob() { monitor.setCancelled(true); }
  void resumeJobs() { monitor.setCancelled(false); }

  /// The worker's next message, or its loss, which also ends the job.
  std::variant<std::monostate, Message, WorkerLoss> takeEvent();

  /// Sleeps until one of them may have an event, or `input` can be read, or
  /// the time is up. Says whether it can be read.
  static bool wait(llvm::ArrayRef<Supervisor *> supervisors, int input = -1,
                   Seconds limit = forever);

private:
  Seconds getTimeLeft() const;
  WorkerLoss handleLoss(bool isLate);
  Quarantine findCulprits(bool isLate) const;

  Body body;
  Quarantine &quarantine;
  Monitor monitor;
  std::unique_ptr<WorkerProcess> worker;
  Seconds timeout{};
  /// Null while there is no job.
  Attempts *attempts = nullptr;
};

} // namespace memlint

#endif // MEMLINT_SERVER_WORKER_SUPERVISOR_H
