#include "server/worker/Isolation.h"

#include "server/worker/Supervisor.h"

#include <csignal>
#include <deque>
#include <unistd.h>

using namespace llvm;

namespace memlint {
namespace {

/// One worker and the job that it has.
struct Lane {
  Lane(Supervisor::Body body, Quarantine &quarantine)
      : supervisor(std::move(body), quarantine) {}

  Supervisor supervisor;
  std::optional<size_t> job;
  Attempts attempts;
};

class JobPool {
public:
  JobPool(size_t jobCount, Supervisor::Seconds timeout)
      : jobCount(jobCount), timeout(timeout) {}

  ~JobPool() {
    for (auto &[job, unwanted] : results)
      consumeError(unwanted.takeError());
  }

  /// Takes in what the lane's worker has done, and keeps it busy.
  void advance(Lane &lane) {
    // Reading a file may take any time, and only a unit can be quarantined.
    lane.supervisor.excuseIfBetweenUnits();
    auto event = lane.supervisor.takeEvent();
    if (auto *result = std::get_if<Message>(&event))
      finish(lane, std::move(*result));
    else if (auto *loss = std::get_if<WorkerLoss>(&event); loss && lane.job)
      loss->shouldRetry ? send(lane)
                        : finish(lane, createStringError(loss->description));

    while (!lane.job && nextToStart < jobCount) {
      lane.job = nextToStart++;
      lane.attempts = {};
      send(lane);
    }
  }

  /// Hands over the results that no unfinished job precedes, and says whether
  /// that was all that is wanted.
  bool deliver(function_ref<bool(size_t, Expected<Message>)> done) {
    while (auto result = results.extract(nextToDeliver))
      if (!done(nextToDeliver++, std::move(result.mapped())))
        return true;
    return nextToDeliver == jobCount;
  }

private:
  void send(Lane &lane) {
    if (!lane.supervisor.isRunning()) {
      if (Error error = lane.supervisor.start())
        return finish(lane, std::move(error));
    }
    lane.supervisor.beginJob(timeout, lane.attempts);
    lane.supervisor.post({json::Object{{"job", *lane.job}}});
  }

  void finish(Lane &lane, Expected<Message> result) {
    lane.supervisor.endJob();
    results.emplace(*std::exchange(lane.job, std::nullopt), std::move(result));
  }

  size_t jobCount;
  Supervisor::Seconds timeout;
  size_t nextToStart = 0;
  size_t nextToDeliver = 0;
  std::map<size_t, Expected<Message>> results;
};

/// While it lives, the first Ctrl-C cancels the supervisors' jobs.
class InterruptHandler {
public:
  explicit InterruptHandler(ArrayRef<Supervisor *> all) {
    supervisors = all;
    mainProcess = ::getpid();
    previous = std::signal(SIGINT, handle);
  }
  InterruptHandler(const InterruptHandler &) = delete;
  InterruptHandler &operator=(const InterruptHandler &) = delete;
  ~InterruptHandler() { std::signal(SIGINT, previous); }

private:
  static void handle(int signal) {
    // Workers inherit this, and a terminal sends them the signal too.
    if (::getpid() != mainProcess)
      return;
    for (Supervisor *supervisor : supervisors)
      supervisor->cancelJob();
    std::signal(signal, SIG_DFL);
  }

  static inline ArrayRef<Supervisor *> supervisors;
  static inline pid_t mainProcess;
  void (*previous)(int);
};

} // namespace

void runIsolated(size_t jobCount, unsigned workerCount,
                 std::chrono::duration<double> timeout,
                 function_ref<Message(size_t, Monitor &)> work,
                 function_ref<bool(size_t, Expected<Message>)> done,
                 OnInterrupt onInterrupt) {
  auto serve = [work](Channel &channel, Monitor &monitor) {
    while (std::optional<Message> request = channel.receive())
      channel.send(work(*request->header.getInteger("job"), monitor));
  };
  Quarantine quarantine;
  std::deque<Lane> lanes;
  SmallVector<Supervisor *> supervisors;
  while (lanes.size() < std::min<size_t>(std::max(workerCount, 1U), jobCount))
    supervisors.push_back(&lanes.emplace_back(serve, quarantine).supervisor);

  std::optional<InterruptHandler> handler;
  if (onInterrupt == OnInterrupt::CancelJobs)
    handler.emplace(supervisors);

  JobPool pool(jobCount, timeout);
  while (true) {
    for (Lane &lane : lanes)
      pool.advance(lane);
    if (pool.deliver(done))
      return;
    Supervisor::wait(supervisors);
  }
}

} // namespace memlint
