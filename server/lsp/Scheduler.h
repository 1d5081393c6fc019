// Decides what the workers do next, and sees that every job gets one answer.
//
// Jobs wait here, not in a worker, so a crash loses none and an edit can still
// drop the stale ones. That alone merges a burst of edits: whatever arrives
// while the worker is busy becomes one job. Nothing ever waits for a timer.

#ifndef MEMLINT_SERVER_LSP_SCHEDULER_H
#define MEMLINT_SERVER_LSP_SCHEDULER_H

#include "server/lsp/Client.h"
#include "server/lsp/Methods.h"
#include "server/lsp/OpenFile.h"
#include "server/lsp/protocol/Messages.h"
#include "server/lsp/protocol/Preferences.h"
#include "server/lsp/protocol/Protocol.h"
#include "server/worker/Supervisor.h"

#include <array>
#include <deque>
#include <map>
#include <memory>

namespace memlint::lsp {

struct Job {
  const Method *method = nullptr;
  /// Null for diagnostics, which nobody requested.
  llvm::json::Value id = nullptr;
  llvm::json::Value params = nullptr;
  /// Null if the method needs none.
  std::shared_ptr<OpenFile> file;
  FileVersion version;
  /// It asks for the edits of a fix that was offered for this version.
  bool takesOffer = false;
  Attempts attempts;
  /// It was dropped while a worker had it, so its result goes nowhere.
  bool isAnswered = false;
};

class Scheduler {
public:
  /// The body of a worker.
  using Serve = std::function<void(Channel &, Monitor &, WorkerRole)>;

  Scheduler(Client &client, const Preferences &preferences, const Serve &serve);

  /// The request is about the file's current version.
  void addRequest(const Method &method, llvm::json::Value id,
                  llvm::json::Value params, std::shared_ptr<OpenFile> file,
                  bool takesOffer = false);
  /// Replaces any earlier such job for the file.
  void addDiagnostics(std::shared_ptr<OpenFile> file);

  /// Call it when the file has been edited or closed.
  void dropStaleJobs(const OpenFile &file);
  void cancelRequest(const llvm::json::Value &id);
  void cancelProgress(const llvm::json::Value &token);

  /// Replaces the workers with ones that see the current preferences.
  void restartWorkers();

  /// Takes in what the workers have sent, and gives them their next jobs.
  void advance();
  /// Sleeps until there may be something to do, and says whether `input` can be
  /// read.
  bool wait(int input = -1, Supervisor::Seconds limit = Supervisor::forever);
  /// Waits until every job has its answer.
  void finishJobs();
  /// Likewise, but cancels the searches, and what else is not done soon. The
  /// quick worker's jobs get the time given.
  void wrapUp(Supervisor::Seconds patience);
  /// For input whose author will read the answers later: `wrapUp` then cancels
  /// only searches.
  void answerEverything() { isPatient = true; }

private:
  struct LoadedFile {
    std::weak_ptr<OpenFile> file;
    uint64_t editCount = 0;
  };

  /// One worker and its queue.
  struct Lane {
    Supervisor supervisor;
    /// The first is with the worker if `isBusy`.
    std::deque<Job> jobs;
    bool isBusy = false;
    /// What the worker has, by the id of the file.
    std::map<int64_t, LoadedFile> loaded;
    std::unique_ptr<Progress> progress;
  };

  std::array<Lane *, 3> getLanes() { return {&main, &slow, &search}; }
  void drop(Lane &lane, llvm::function_ref<bool(const Job &)> matches,
            ErrorCode code, llvm::StringRef reason);
  void stopWorker(Lane &lane);
  void dispatch(Lane &lane);
  void sendFile(Lane &lane, const Job &job);
  void closeForgottenFiles(Lane &lane);
  void handleMessage(Lane &lane, const Message &message);
  void passOn(Job job, Lane &lane);
  void handleLoss(Lane &lane, const WorkerLoss &loss);
  Job finishJob(Lane &lane);
  void succeed(const Job &job, llvm::StringRef result);
  void applyEdit(const Job &job, llvm::StringRef result);
  void fail(const Job &job, ErrorCode code, const llvm::Twine &reason);

  Client &client;
  const Preferences &preferences;
  Quarantine quarantine;
  Lane main;
  Lane slow;
  Lane search;
  bool isPatient = false;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_SCHEDULER_H
