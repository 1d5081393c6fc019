// The front process's dealings with `.mlir-memlint.json`.

#ifndef MEMLINT_SERVER_LSP_CONFIGFILES_H
#define MEMLINT_SERVER_LSP_CONFIGFILES_H

#include "server/lsp/Client.h"
#include "server/lsp/protocol/Params.h"
#include "server/lsp/protocol/Preferences.h"

namespace memlint::lsp {

class ConfigFiles {
public:
  ConfigFiles(Client &client, Preferences &preferences,
              const std::string &workspaceRoot)
      : client(client), preferences(preferences), root(workspaceRoot) {}

  /// Asks the editor to report changes to those in the workspace.
  void watchWorkspace();
  /// And to those above an open file that the workspace does not hold.
  void watchAbove(llvm::StringRef uri);

  /// Keeps the file's configuration if it has no error, for any new worker.
  void remember(llvm::StringRef uri);

  /// Writes to the file's configuration, or to a new one.
  llvm::Error declare(const DeclareParams &params);

private:
  bool isInWorkspace(llvm::StringRef path) const;
  void watch(llvm::json::Array patterns);

  Client &client;
  Preferences &preferences;
  const std::string &root;
  llvm::StringSet<> watchedFolders;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_CONFIGFILES_H
