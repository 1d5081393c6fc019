// Runs `exact` searches in a worker: reports their progress, ends them when
// asked, and remembers their plans, so that the user applies the plan they saw.

#ifndef MEMLINT_SERVER_LSP_SEARCH_H
#define MEMLINT_SERVER_LSP_SEARCH_H

#include "analyses/planning/Packing.h"
#include "server/worker/Channel.h"
#include "server/worker/Monitor.h"

#include <deque>

namespace memlint::lsp {

class Search {
public:
  Search(Channel &channel, Monitor &monitor)
      : channel(channel), monitor(monitor) {}

  /// Routes the packing through this object. A search that was stopped early
  /// runs again, unless `acceptsStopped`.
  void attach(planning::Options &options, bool acceptsStopped);

private:
  struct Result {
    std::vector<planning::Request> requests;
    std::optional<uint64_t> capacity;
    planning::Packing packing;
    bool wasStopped = false;
  };

  planning::Packing pack(std::span<const planning::Request> requests,
                         const planning::Options &options, bool acceptsStopped);
  bool report(const planning::Progress &progress);

  Channel &channel;
  Monitor &monitor;
  /// The latest ones, oldest first.
  std::deque<Result> results;
  Monitor::Clock::time_point lastReport;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_SEARCH_H
