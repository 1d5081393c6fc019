// Runs `exact` searches in a worker: reports their progress, ends them when
// asked, and remembers their plans, so that the user applies the plan they saw.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_SEARCHMEMORY_H
#define MEMLINT_SERVER_LSP_HANDLERS_SEARCHMEMORY_H

#include "analyses/packing/Packing.h"
#include "server/worker/Channel.h"
#include "server/worker/Monitor.h"

#include <deque>

namespace memlint::lsp {

class SearchMemory {
public:
  SearchMemory(Channel &channel, Monitor &monitor)
      : channel(channel), monitor(monitor) {}

  /// Routes the packing through this object. A search that was stopped early
  /// runs again, unless `acceptsStopped`.
  void attach(packing::Options &options, bool acceptsStopped);

private:
  struct Result {
    std::vector<packing::Request> requests;
    std::optional<uint64_t> capacity;
    packing::Packing packing;
    bool wasStopped = false;
  };

  packing::Packing pack(std::span<const packing::Request> requests,
                        const packing::Options &options, bool acceptsStopped);
  bool report(const packing::Progress &progress);

  Channel &channel;
  Monitor &monitor;
  /// The latest ones, oldest first.
  std::deque<Result> results;
  Monitor::Clock::time_point lastReport;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_SEARCHMEMORY_H
