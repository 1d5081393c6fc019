// Finds and reads `.mlir-memlint.json`. The file comes with a checkout, so it
// holds data only: nothing in it can name a program or a plugin.

#ifndef MEMLINT_SERVER_CONFIG_CONFIG_H
#define MEMLINT_SERVER_CONFIG_CONFIG_H

#include "analyses/engine/cache/Settings.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint {

enum class FixId;

constexpr llvm::StringLiteral configFileName = ".mlir-memlint.json";

/// Severities for some of the files.
struct Override {
  /// As `Config::exclude`.
  std::vector<std::string> files;
  std::map<Code, std::optional<Severity>> severities;
};

struct Config {
  /// The file that it was read from; empty for the defaults.
  std::string path;
  Settings settings;
  /// Globs, relative to the folder of `path`.
  std::vector<std::string> exclude;
  /// A later one wins.
  std::vector<Override> overrides;
  /// The baseline's path, joined to the folder of `path`; or empty.
  std::string baseline;

  /// `settings`, with the overrides for the file at this absolute path.
  Settings getSettings(llvm::StringRef file) const;

  /// Whether a pattern names what is at this absolute path, or a folder that
  /// holds it.
  bool isExcluded(llvm::StringRef entry, bool isFolder = false) const;
};

/// The nearest configuration file in `folder` or above it.
std::optional<std::string> findConfigFile(llvm::StringRef folder);

/// Reads the text of the configuration file at `path`. Whatever it leaves out
/// keeps its value from `defaults`, such as an editor's settings. An error
/// reads `PATH: KEY: what is wrong`.
llvm::Expected<Config> parseConfig(llvm::StringRef text, llvm::StringRef path,
                                   const Settings &defaults = {});

/// The text of a file that a checkout names, which may be a link to a device
/// that never ends. An error starts with the path.
llvm::Expected<std::string> readRegularFile(llvm::StringRef path,
                                            uint64_t maxMebibytes);

/// Reads the file at `path`, and parses it.
llvm::Expected<Config> readConfig(llvm::StringRef path,
                                  const Settings &defaults = {});

/// The configuration for the files of `folder`, or else `defaults`.
llvm::Expected<Config> loadConfig(llvm::StringRef folder,
                                  const Settings &defaults = {});

/// The names that flags, the configuration file and editor settings share. An
/// error lists the valid ones.
llvm::Expected<Profile> parseProfile(llvm::StringRef name);
llvm::Expected<packing::Algorithm> parseAlgorithm(llvm::StringRef name);
llvm::Expected<ArenaMode> parseArenaMode(llvm::StringRef name);
llvm::Expected<Banks> parseBanks(llvm::StringRef name);
llvm::Expected<MlirReleases> parseMlirVersion(llvm::StringRef name);
llvm::Expected<Severity> parseSeverityName(llvm::StringRef name);
llvm::Expected<FixId> parseFix(llvm::StringRef name);
llvm::Expected<Code> parseCode(llvm::StringRef name);

/// Reads `4096`, `64KiB` or `1.5 MB`.
llvm::Expected<uint64_t> parseByteCount(llvm::StringRef text);

/// `error`, `warning`, `info` or `hint`.
llvm::StringRef getSeverityName(Severity severity);

} // namespace memlint

#endif // MEMLINT_SERVER_CONFIG_CONFIG_H
