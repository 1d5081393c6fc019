// What a worker is doing, kept in memory that it shares with its supervisor.
// The record costs no system call to write, and survives the worker.

#ifndef MEMLINT_SERVER_WORKER_MONITOR_H
#define MEMLINT_SERVER_WORKER_MONITOR_H

#include "analyses/parse/Parser.h"

#include <atomic>
#include <chrono>
#include <map>
#include <vector>

namespace memlint {

/// The units that took a worker down, each with what to show in its place.
using Quarantine = std::map<UnitKey, std::vector<Finding>>;

class Monitor final : public ParseObserver {
public:
  using Clock = std::chrono::steady_clock;

  explicit Monitor(const Quarantine &quarantine);
  Monitor(const Monitor &) = delete;
  Monitor &operator=(const Monitor &) = delete;
  ~Monitor() override;

  // In the worker, on any thread.

  /// Observes the parser, and keeps it away from the quarantined units.
  void attach(Parser &parser);
  /// Restarts the deadline, as the beginning and the end of a unit do.
  void keepAlive();
  /// Set when the supervisor no longer needs the current job.
  const std::atomic<bool> &getCancelFlag() const;

  /// Calls may nest. The innermost unit takes the blame.
  void onBegin(UnitKey key) override;
  void onError(UnitKey key, const Finding &error) override;
  void onEnd(UnitKey key) override;

  /// Makes a crash record which thread it happened on.
  static void installCrashHandler();

  // In the supervisor.

  void setCancelled(bool isCancelled);
  Clock::time_point getLastSignOfLife() const;
  bool isInUnit() const;
  /// The unit of the thread that crashed, with the error that it had reported.
  Quarantine getCrashedUnits() const;
  Quarantine getUnfinishedUnits() const;
  /// Clears the record of a worker that has ended.
  void reset();

private:
  struct Record;
  Quarantine collectUnits(bool onlyCrashed) const;

  Record *record;
  const Quarantine &quarantine;
};

} // namespace memlint

#endif // MEMLINT_SERVER_WORKER_MONITOR_H
