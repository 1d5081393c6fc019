#include "server/worker/Supervisor.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <poll.h>

using namespace llvm;

namespace memlint {

static_assert(workerStackBytes >= parserStackBytes);

/// Each try quarantines at least one more unit, and starts the file again.
constexpr unsigned maxAttempts = 200;

Error Supervisor::start() {
  return WorkerProcess::start([&](Channel &channel) {
           Monitor::installCrashHandler();
           body(channel, monitor);
         })
      .moveInto(worker);
}

void Supervisor::stop() {
  worker.reset();
  monitor.reset();
  endJob();
}

void Supervisor::beginJob(Seconds jobTimeout, Attempts &jobAttempts) {
  timeout = jobTimeout;
  attempts = &jobAttempts;
  monitor.keepAlive();
}

void Supervisor::excuseIfBetweenUnits() {
  if (!monitor.isInUnit())
    monitor.keepAlive();
}

Supervisor::Seconds Supervisor::getTimeLeft() const {
  return timeout - (Monitor::Clock::now() - monitor.getLastSignOfLife());
}

std::variant<std::monostate, Message, WorkerLoss> Supervisor::takeEvent() {
  if (!worker)
    return {};
  Channel &channel = worker->getChannel();
  channel.flush();
  if (std::optional<Message> message = channel.tryReceive())
    return std::move(*message);
  if (channel.isClosed())
    return handleLoss(/*isLate=*/false);
  if (attempts && getTimeLeft().count() <= 0)
    return handleLoss(/*isLate=*/true);
  return {};
}

Quarantine Supervisor::findCulprits(bool isLate) const {
  Quarantine crashed = monitor.getCrashedUnits();
  // A worker that was killed once had bad luck. If it happens again, the
  // system has probably run out of memory over what it was doing.
  if (!crashed.empty() || (!isLate && attempts->unexplained == 0))
    return crashed;

  Quarantine unfinished = monitor.getUnfinishedUnits();
  for (auto &[key, findings] : unfinished) {
    if (isLate && findings.empty())
      findings.push_back(
          {Code::NotAnalysed,
           {},
           formatv("not analysed: checking it took over {0:F1} seconds",
                   timeout.count())});
  }
  return unfinished;
}

WorkerLoss Supervisor::handleLoss(bool isLate) {
  std::string ending = worker->stop();
  WorkerLoss loss;
  loss.description =
      isLate ? formatv("the worker gave no sign of life for {0:F1} seconds",
                       timeout.count())
             : "the worker ended (" + ending + ")";

  if (attempts) {
    size_t knownCulprits = quarantine.size();
    quarantine.merge(findCulprits(isLate));
    if (quarantine.size() == knownCulprits)
      ++attempts->unexplained;
    loss.shouldRetry = ++attempts->all < maxAttempts &&
                       attempts->unexplained < (isLate ? 2 : 3);
  }
  stop();
  return loss;
}

bool Supervisor::wait(ArrayRef<Supervisor *> supervisors, int input,
                      Seconds limit) {
  SmallVector<pollfd> requests = {{input, POLLIN, 0}};
  for (Supervisor *supervisor : supervisors) {
    if (!supervisor->worker)
      continue;
    Channel &channel = supervisor->worker->getChannel();
    requests.push_back({channel.getDescriptor(),
                        short(POLLIN | (channel.hasOutput() ? POLLOUT : 0)),
                        0});
    if (supervisor->attempts)
      limit = std::min(limit, supervisor->getTimeLeft());
  }
  int milliseconds = std::ceil(1000 * std::clamp(limit.count(), 0.0, 3600.0));
  ::poll(requests.data(), requests.size(), milliseconds);
  return requests.front().revents != 0;
}

} // namespace memlint
