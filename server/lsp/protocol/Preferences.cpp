#include "server/lsp/protocol/Preferences.h"

#include "server/lsp/protocol/Protocol.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace memlint::lsp {

ClientFeatures ClientFeatures::read(const json::Value &capabilities) {
  auto has = [&](StringRef path) {
    return lookUp(capabilities, path).getAsBoolean().value_or(false);
  };
  auto lists = [&](StringRef path, StringRef item) {
    const json::Array *items = lookUp(capabilities, path).getAsArray();
    return items && is_contained(*items, json::Value(item));
  };
  // Formats are listed from the most wanted down.
  auto prefersMarkdown = [&](StringRef path) {
    return lookUp(lookUp(capabilities, path), "0") == "markdown";
  };
  // Only VS Code's client library says this of itself.
  bool isVsCode = lookUp(capabilities, "general.markdown.parser") == "marked";
  bool isOurs = has("experimental.memlintMemoryMap");
  return {
      .columnUnit = lists("general.positionEncodings", "utf-8")
                        ? ColumnUnit::Utf8
                        : ColumnUnit::Utf16,
      .versionsEdits = has("workspace.workspaceEdit.documentChanges"),
      .resolvesEdits =
          lists("textDocument.codeAction.resolveSupport.properties", "edit"),
      .showsDisabledActions = has("textDocument.codeAction.disabledSupport"),
      .nestsSymbols =
          has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
      .hoversInMarkdown = prefersMarkdown("textDocument.hover.contentFormat"),
      .documentsInMarkdown = prefersMarkdown(
          "textDocument.completion.completionItem.documentationFormat"),
      .preparesRenames = has("textDocument.rename.prepareSupport"),
      .showsProgress = has("window.workDoneProgress"),
      .watchesFiles =
          has("workspace.didChangeWatchedFiles.dynamicRegistration"),
      .watchesOtherFolders =
          has("workspace.didChangeWatchedFiles.relativePatternSupport"),
      .refreshesLenses = has("workspace.codeLens.refreshSupport"),
      .refreshesHints = has("workspace.inlayHint.refreshSupport"),
      .showsMemoryMap = isOurs,
      .linksToLines = isVsCode,
      .commandSuffix = isVsCode && !isOurs
                           ? "@" + std::to_string(sys::Process::getProcessId())
                           : "",
  };
}

namespace {

class SettingsReader {
public:
  SettingsReader(const json::Object &object, std::vector<std::string> &problems)
      : object(object), problems(problems) {}

  /// Says whether the key is set, to a value of the right type.
  template <typename T>
  bool read(StringRef key, T &result, StringRef type) {
    const json::Value *value = object.get(key);
    if (!value || value->getAsNull())
      return false;
    T parsed;
    json::Path::Root root;
    if (!fromJSON(*value, parsed, root)) {
      complain(key, "expected " + type);
      return false;
    }
    result = std::move(parsed);
    return true;
  }

  template <typename T>
  void readName(StringRef key, std::optional<T> &result,
                Expected<T> (*parse)(StringRef)) {
    std::string name;
    if (!read(key, name, "a string"))
      return;
    if (Error error = parse(name).moveInto(result))
      complain(key, toString(std::move(error)));
  }

  void readPaths(StringRef key, std::vector<std::string> &paths,
                 StringRef root) {
    read(key, paths, "a list of paths");
    for (std::string &path : paths) {
      SmallString<128> absolute(sys::path::is_absolute(path) ? "" : root);
      sys::path::append(absolute, path);
      sys::path::remove_dots(absolute);
      path = absolute.str();
    }
  }

  void complain(StringRef key, const Twine &problem) {
    problems.push_back(("setting '" + key + "': " + problem).str());
  }

private:
  const json::Object &object;
  std::vector<std::string> &problems;
};

} // namespace

EditorSettings EditorSettings::read(const json::Object &object, StringRef root,
                                    std::vector<std::string> &problems) {
  EditorSettings settings;
  SettingsReader reader(object, problems);
  reader.readName("profile", settings.profile, parseProfile);
  reader.readName("algorithm", settings.algorithm, parseAlgorithm);
  reader.readName("arenaMode", settings.arenaMode, parseArenaMode);
  reader.read("unsafe", settings.unsafe, "true or false");
  reader.readPaths("dialectPlugins", settings.dialectPlugins, root);
  reader.readPaths("irdlFiles", settings.irdlFiles, root);
  reader.read("showParseErrors", settings.showParseErrors, "true or false");
  if (double timeout = 0; reader.read("timeout", timeout, "seconds")) {
    if (timeout > 0)
      settings.timeout = timeout;
    else
      reader.complain("timeout", "expected more than 0 seconds");
  }
  return settings;
}

void EditorSettings::applyTo(Settings &settings) const {
  settings.profile = profile.value_or(settings.profile);
  settings.algorithm = algorithm.value_or(settings.algorithm);
  settings.arenaMode = arenaMode.value_or(settings.arenaMode);
  settings.unsafeFixes |= unsafe;
}

} // namespace memlint::lsp
