// Shows how an `exact` search is going, and ends it with its best plan when
// its job is cancelled.

#ifndef MEMLINT_SERVER_CLI_SEARCHPROGRESS_H
#define MEMLINT_SERVER_CLI_SEARCHPROGRESS_H

#include "analyses/packing/Packing.h"
#include "server/cli/Terminal.h"

namespace memlint {
class Monitor;
} // namespace memlint

namespace memlint::cli {

/// Watches the searches of one job, in its worker.
class SearchWatcher {
public:
  explicit SearchWatcher(Monitor &monitor) : monitor(monitor) {}

  /// The watcher must outlive the options.
  void attach(packing::Options &options);

  /// Whether Ctrl-C has cut a search short.
  bool wasInterrupted() const { return interrupted; }

private:
  Monitor &monitor;
  ProgressLine progress;
  bool interrupted = false;
};

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_SEARCHPROGRESS_H
