#include "server/config/Config.h"

#include "server/config/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint {

/// Whether the pattern's parts match the first parts of the path.
static bool matchesPrefix(ArrayRef<StringRef> pattern,
                          ArrayRef<StringRef> path) {
  // matched[n]: the parts so far can match exactly n parts of the path.
  std::vector<bool> matched(path.size() + 1);
  matched[0] = true;
  for (StringRef part : pattern) {
    if (part == "**") {
      std::fill(find(matched, true), matched.end(), true);
      continue;
    }
    std::optional<GlobPattern> glob = expectedToOptional(compileGlob(part));
    for (size_t count = path.size(); count > 0; --count)
      matched[count] =
          matched[count - 1] && glob && glob->match(path[count - 1]);
    matched[0] = false;
  }
  return is_contained(matched, true);
}

Expected<GlobPattern> compileGlob(StringRef part) {
  constexpr size_t maxBraceExpansions = 256;
  return GlobPattern::create(part, maxBraceExpansions);
}

/// The patterns are those of the configuration file at `path`.
static bool matchesAny(ArrayRef<std::string> patterns, StringRef path,
                       StringRef entry, bool isFolder) {
  SmallVector<StringRef> folder, parts;
  SplitString(sys::path::parent_path(path), folder, "/");
  SplitString(entry, parts, "/");
  if (ArrayRef(parts).take_front(folder.size()) != ArrayRef(folder))
    return false;

  return any_of(patterns, [&](StringRef text) {
    // As in .gitignore, a bare name matches at any depth.
    SmallVector<StringRef> pattern;
    if (!text.rtrim('/').contains('/'))
      pattern.push_back("**");
    SplitString(text, pattern, "/");
    erase(pattern, ".");
    // `a/**` names what is in `a`, and so never a file of that name.
    if (text.rtrim('/').ends_with("**") && pattern.back() == "**")
      pattern.back() = "*";

    ArrayRef<StringRef> below = ArrayRef(parts).drop_front(folder.size());
    bool namesFolders = text.ends_with("/") || text.ends_with("/.");
    if (namesFolders && !isFolder && !below.empty())
      below = below.drop_back();
    return matchesPrefix(pattern, below);
  });
}

bool Config::isExcluded(StringRef entry, bool isFolder) const {
  return matchesAny(exclude, path, entry, isFolder);
}

Settings Config::getSettings(StringRef file) const {
  Settings result = settings;
  for (const Override &each : overrides)
    if (matchesAny(each.files, path, file, /*isFolder=*/false))
      for (auto [code, severity] : each.severities)
        result.severities[code] = severity;
  return result;
}

std::optional<std::string> findConfigFile(StringRef folder) {
  SmallString<256> start(folder);
  if (sys::fs::make_absolute(start))
    return std::nullopt;
  sys::path::remove_dots(start, /*remove_dot_dot=*/true);
  for (StringRef at = start; !at.empty(); at = sys::path::parent_path(at)) {
    SmallString<256> candidate(at);
    sys::path::append(candidate, configFileName);
    if (sys::fs::exists(candidate))
      return candidate.str().str();
  }
  return std::nullopt;
}

Expected<std::string> readRegularFile(StringRef path, uint64_t maxMebibytes) {
  sys::fs::file_status status;
  if (std::error_code error = sys::fs::status(path, status))
    return createStringError(path + ": " + error.message());
  if (!sys::fs::is_regular_file(status) || status.getSize() > maxMebibytes
                                                                  << 20)
    return createStringError(path + ": not a regular file of at most " +
                             Twine(maxMebibytes) + " MiB");

  auto buffer = MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return createStringError(path + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

Expected<Config> readConfig(StringRef path, const Settings &defaults) {
  Expected<std::string> text = readRegularFile(path, /*maxMebibytes=*/16);
  if (!text)
    return text.takeError();
  return parseConfig(*text, path, defaults);
}

Expected<Config> loadConfig(StringRef folder, const Settings &defaults) {
  if (std::optional<std::string> path = findConfigFile(folder))
    return readConfig(*path, defaults);
  return Config{.settings = defaults};
}

} // namespace memlint
