#include "server/cli/Inputs.h"

#include "analyses/text/SourceText.h"
#include "server/config/Config.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace memlint::cli {

static Error makeSizeError() {
  return createStringError("it is larger than the limit of " +
                           Twine(maxFileBytes >> 30) + " GiB");
}

/// Reads into a string, and not a map of the file, since that may be cut short
/// while we work. A stream that never ends stops at the limit.
static Expected<std::string> readAll(fs::file_t file, uint64_t expectedSize) {
  constexpr size_t chunk = 64 << 10;
  std::string bytes;
  bytes.reserve(expectedSize + chunk);
  while (bytes.size() <= maxFileBytes) {
    size_t size = bytes.size();
    bytes.resize(size + chunk);
    Expected<size_t> count = fs::readNativeFile(file, {&bytes[size], chunk});
    if (!count)
      return count.takeError();
    bytes.resize(size + *count);
    if (*count == 0)
      return bytes;
  }
  return makeSizeError();
}

static Expected<std::string> readFile(StringRef path, uint64_t expectedSize) {
  if (expectedSize > maxFileBytes)
    return makeSizeError();
  Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  scope_exit close([&] { std::ignore = fs::closeFile(*file); });
  return readAll(*file, expectedSize);
}

Expected<std::string> readInput(const Input &input) {
  Expected<std::string> bytes =
      input.bytes ? *input.bytes : readFile(input.name, input.status.getSize());
  if (bytes && hasUTF16ByteOrderMark({bytes->data(), bytes->size()}))
    return createStringError("it is encoded in UTF-16, which MLIR cannot read; "
                             "save it as UTF-8");
  return bytes;
}

std::string makeAbsolute(StringRef path) {
  SmallString<256> absolute(path);
  // With no current folder, reading the file will give the error.
  std::ignore = fs::make_absolute(absolute);
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute.str().str();
}

/// Such as `/dev/stdin`, which leads somewhere else in a worker.
static bool isLinkToStdin(StringRef path, const fs::file_status &status) {
  fs::file_status input;
  return fs::is_symlink_file(path) &&
         !fs::status(fs::getStdinHandle(), input) &&
         fs::equivalent(status, input);
}

/// Where the search for a file's configuration starts. A name for a descriptor
/// says nothing of where its text belongs.
static std::string getHomeFolder(StringRef file) {
  std::string folder = sys::path::parent_path(makeAbsolute(file)).str();
  bool isDescriptor =
      file == "/dev/stdin" || folder == "/dev/fd" || folder == "/proc/self/fd";
  return isDescriptor ? makeAbsolute(".") : folder;
}

namespace {

class InputFinder {
public:
  explicit InputFinder(const Options &options) : options(options) {}

  void addOperand(StringRef path);

  InputList list;

private:
  struct Loaded {
    Config config;
    std::shared_ptr<const Settings> settings;
  };

  const Loaded &getConfig(StringRef file);
  std::shared_ptr<const Baseline> getBaseline(const Config &config);
  void add(Input input);
  bool isExcluded(StringRef path, bool isFolder);
  void addFolder(StringRef folder, bool mayExclude);
  void addFile(StringRef path, const fs::file_status &status);
  void addStream(StringRef name, Expected<std::string> bytes);
  void addStdin(StringRef name);
  void fail(StringRef path, const Twine &message) {
    list.errors.push_back((path + ": " + message).str());
  }

  const Options &options;
  /// By the configuration's path, which is empty for the defaults.
  std::map<std::string, Loaded> configs;
  std::map<std::string, const Loaded *> configsByFolder;
  std::map<std::string, std::shared_ptr<const Baseline>> baselines;
  std::set<fs::UniqueID> seenFiles;
  bool hasReadStdin = false;
};

} // namespace

const InputFinder::Loaded &InputFinder::getConfig(StringRef file) {
  std::string folder = getHomeFolder(file);
  const Loaded *&known = configsByFolder[folder];
  if (known)
    return *known;

  std::string path = options.configPath ? makeAbsolute(*options.configPath)
                                        : findConfigFile(folder).value_or("");
  auto [entry, isNew] = configs.try_emplace(path);
  Loaded &loaded = entry->second;
  if (isNew && !path.empty()) {
    if (Error error = readConfig(path).moveInto(loaded.config)) {
      std::string lines = toString(std::move(error));
      for (StringRef line : split(lines, '\n'))
        list.errors.push_back(line.str());
      list.hasBadConfig = true;
    }
  }
  if (isNew)
    loaded.settings =
        std::make_shared<Settings>(options.override(loaded.config.settings));
  return *(known = &loaded);
}

std::shared_ptr<const Baseline> InputFinder::getBaseline(const Config &config) {
  if (options.command != Command::Check || options.newBaseline ||
      (!options.baseline && config.baseline.empty()))
    return nullptr;
  std::string path = options.baseline.value_or(config.baseline);
  auto [entry, isNew] = baselines.try_emplace(makeAbsolute(path));
  if (!isNew)
    return entry->second;
  if (Expected<Baseline> baseline = readBaseline(path)) {
    entry->second = std::make_shared<Baseline>(std::move(*baseline));
  } else {
    list.errors.push_back(toString(baseline.takeError()));
    list.hasBadConfig = true;
  }
  return entry->second;
}

void InputFinder::add(Input input) {
  // A folder of dumps is configured as a file in it would be.
  std::string file = input.name + (fs::is_directory(input.status) ? "/-" : "");
  const Loaded &loaded = getConfig(file);
  input.settings = loaded.settings;
  if (!loaded.config.overrides.empty())
    input.settings = std::make_shared<Settings>(
        options.override(loaded.config.getSettings(makeAbsolute(file))));
  input.baseline = getBaseline(loaded.config);
  list.inputs.push_back(std::move(input));
}

bool InputFinder::isExcluded(StringRef path, bool isFolder) {
  return getConfig(path).config.isExcluded(makeAbsolute(path), isFolder);
}

void InputFinder::addFile(StringRef path, const fs::file_status &status) {
  if (seenFiles.insert(status.getUniqueID()).second)
    add({.name = path.str(), .status = status});
}

void InputFinder::addStream(StringRef name, Expected<std::string> bytes) {
  if (!bytes)
    return fail(name, toString(bytes.takeError()));
  add({.name = name.str(), .bytes = std::move(*bytes)});
}

void InputFinder::addStdin(StringRef name) {
  if (!std::exchange(hasReadStdin, true))
    addStream(options.stdinName.value_or(name.str()),
              readAll(fs::getStdinHandle(), 0));
}

void InputFinder::addFolder(StringRef folder, bool mayExclude) {
  // A link to a folder is not followed, since it may lead back here.
  std::map<std::string, bool> isFolderByPath;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false),
       end;
       entry != end && !error; entry.increment(error))
    isFolderByPath[sys::path::remove_leading_dotslash(entry->path()).str()] =
        entry->type() == fs::file_type::directory_file;
  if (error)
    return fail(folder, error.message());

  for (const auto &[path, isFolder] : isFolderByPath) {
    StringRef extension = sys::path::extension(path);
    bool isWanted = isFolder || extension == ".mlir" ||
                    (extension == ".mlirbc" && options.command != Command::Fix);
    if (!isWanted || sys::path::filename(path).starts_with(".") ||
        (mayExclude && isExcluded(path, isFolder)))
      continue;
    fs::file_status status;
    if (isFolder)
      addFolder(path, mayExclude);
    else if (std::error_code problem = fs::status(path, status))
      fail(path, problem.message());
    else if (fs::is_regular_file(status))
      addFile(path, status);
  }
}

void InputFinder::addOperand(StringRef path) {
  if (path == "-")
    return addStdin("<stdin>");

  fs::file_status status;
  if (std::error_code error = fs::status(path, status))
    return fail(path, error.message());
  if (options.forceExclude && isExcluded(path, fs::is_directory(status)))
    return;
  if (isLinkToStdin(path, status))
    return options.inPlace ? fail(path, "-i cannot replace stdin")
                           : addStdin(path);
  if (fs::is_regular_file(status))
    return addFile(path, status);
  if (fs::is_directory(status)) {
    if (options.command == Command::Trace)
      return add({.name = path.str(), .status = status});
    if (options.command == Command::Plan)
      return fail(path, "plan takes a file, and this is a folder");
    return addFolder(path, options.forceExclude ||
                               !isExcluded(path, /*isFolder=*/true));
  }
  if (options.inPlace)
    return fail(path, "-i can replace only a regular file");
  addStream(path, readFile(path, 0));
}

InputList findInputs(const Options &options) {
  InputFinder finder(options);
  for (const std::string &path : options.operands)
    finder.addOperand(path);
  return std::move(finder.list);
}

} // namespace memlint::cli
