// The command line's flags, and the help that is made from them.

#ifndef MEMLINT_SERVER_CLI_OPTIONS_H
#define MEMLINT_SERVER_CLI_OPTIONS_H

#include "analyses/engine/cache/Settings.h"
#include "analyses/fixes/Fixes.h"
#include "server/lsp/LanguageServer.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint::cli {

enum class Command { Serve, Check, Fix, Plan, Trace, Explain };
enum class Format { Text, Json, Sarif, Github, Svg, CHeader };

/// In rising order: a run exits with the highest that any file had.
enum class Status { Done = 0, Problems = 1, Failed = 2 };

struct Options {
  Command command = Command::Serve;
  /// Paths, or the names to explain.
  std::vector<std::string> operands;
  bool showHelp = false;
  bool showVersion = false;

  Format format = Format::Text;
  /// Nothing for "on a terminal".
  std::optional<bool> color;
  std::optional<std::string> configPath;
  std::optional<std::string> stdinName;
  bool forceExclude = false;
  bool allowIncomplete = false;
  std::optional<std::string> baseline;
  std::optional<std::string> newBaseline;
  bool statistics = false;
  Severity minSeverity = Severity::Hint;
  /// 0 for one on each core.
  unsigned jobs = 0;
  double timeoutSeconds = 60;

  std::vector<FixId> fixes;
  bool inPlace = false;
  bool diff = false;
  bool explainAll = false;

  // These override the configuration file.
  std::optional<Profile> profile;
  std::optional<packing::Algorithm> algorithm;
  std::optional<ArenaMode> arenaMode;
  std::optional<Banks> banks;
  std::optional<uint64_t> capacity;
  std::string entry;
  bool unsafe = false;
  bool debugInterpreter = false;

  /// Its plugins and IRDL files serve every command.
  LanguageServerOptions server;

  bool mayPlan() const;
  Settings override(Settings settings) const;
};

llvm::Expected<Options> parseOptions(int argc, char **argv);

void printHelp(Command command, llvm::raw_ostream &os);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_OPTIONS_H
