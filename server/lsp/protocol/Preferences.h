// What the editor can do, and what its user has chosen.

#ifndef MEMLINT_SERVER_LSP_PROTOCOL_PREFERENCES_H
#define MEMLINT_SERVER_LSP_PROTOCOL_PREFERENCES_H

#include "analyses/text/SourceText.h"
#include "server/config/Config.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint::lsp {

struct ClientFeatures {
  ColumnUnit columnUnit = ColumnUnit::Utf16;
  bool versionsEdits = false;
  bool resolvesEdits = false;
  bool showsDisabledActions = false;
  bool nestsSymbols = false;
  bool hoversInMarkdown = false;
  bool documentsInMarkdown = false;
  bool preparesRenames = false;
  bool showsProgress = false;
  bool watchesFiles = false;
  bool watchesOtherFolders = false;
  bool refreshesLenses = false;
  bool refreshesHints = false;
  bool showsMemoryMap = false;
  /// It is VS Code, whose links to a file can name a line but no heading.
  bool linksToLines = false;
  /// Follows the name of each command that the server runs. VS Code has one
  /// table of commands, and another extension may start several servers.
  std::string commandSuffix;

  /// Reads the `capabilities` of an `initialize` request.
  static ClientFeatures read(const llvm::json::Value &capabilities);
};

struct EditorSettings {
  /// These three override the configuration file.
  std::optional<Profile> profile;
  std::optional<packing::Algorithm> algorithm;
  std::optional<ArenaMode> arenaMode;
  bool unsafe = false;
  /// Absolute paths.
  std::vector<std::string> dialectPlugins;
  std::vector<std::string> irdlFiles;
  bool showParseErrors = true;
  /// Seconds that one unit may take.
  double timeout = 10;

  /// A bad value keeps its default, and adds a line to `problems`. Paths are
  /// relative to `root`.
  static EditorSettings read(const llvm::json::Object &object,
                             llvm::StringRef root,
                             std::vector<std::string> &problems);

  void applyTo(Settings &settings) const;

  bool operator==(const EditorSettings &) const = default;
};

/// A worker keeps those that held when it started.
struct Preferences {
  ClientFeatures client;
  EditorSettings editor;
  /// Each configuration file as it last was without an error, by its path.
  std::map<std::string, Config> goodConfigs;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_PROTOCOL_PREFERENCES_H
