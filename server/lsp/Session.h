// The front process's side of the protocol: the life cycle, the open files and
// the settings. Whatever needs MLIR becomes a job for a worker.

#ifndef MEMLINT_SERVER_LSP_SESSION_H
#define MEMLINT_SERVER_LSP_SESSION_H

#include "server/lsp/ConfigFiles.h"
#include "server/lsp/Scheduler.h"
#include "llvm/ADT/StringMap.h"

namespace memlint::lsp {

class Session {
public:
  /// The session is the only one to write `preferences`.
  Session(Client &client, Scheduler &scheduler, Preferences &preferences)
      : client(client), scheduler(scheduler), preferences(preferences) {}

  void handleMessage(llvm::Expected<llvm::json::Value> message);

  /// Set once the editor has sent `exit`.
  std::optional<int> getExitStatus() const { return exitStatus; }
  bool isShutDown() const { return phase == Phase::ShutDown; }

private:
  using Params = llvm::json::Value;

  void handleRequest(llvm::StringRef method, const llvm::json::Value &id,
                     Params params);
  llvm::Error addJob(llvm::StringRef method, const llvm::json::Value &id,
                     Params params);
  llvm::Error handleNotification(llvm::StringRef method, const Params &params);
  template <typename Typed>
  llvm::Error call(llvm::Error (Session::*handler)(Typed),
                   const Params &params);

  llvm::json::Value initialize(const Params &params);
  llvm::Error declare(const DeclareParams &params);
  /// Says whether they have changed.
  bool readSettings(const llvm::json::Value &settings);
  void handleFileOnDisk(llvm::StringRef uri);
  void check(const std::shared_ptr<OpenFile> &file);
  void checkAllAgain();

  llvm::Expected<std::shared_ptr<OpenFile>> findFile(llvm::StringRef uri);
  llvm::Error open(DidOpenParams params);
  llvm::Error change(const Params &params);
  llvm::Error close(const DocumentParams &params);
  llvm::Error save(const DocumentParams &params);
  llvm::Error handleWatchedFiles(const WatchedFilesParams &params);

  Client &client;
  Scheduler &scheduler;
  Preferences &preferences;

  enum class Phase { Starting, Running, ShutDown } phase = Phase::Starting;
  std::optional<int> exitStatus;
  std::string workspaceRoot;
  ConfigFiles configFiles{client, preferences, workspaceRoot};
  llvm::StringMap<std::shared_ptr<OpenFile>> files;
  int64_t lastFileId = 0;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_SESSION_H
