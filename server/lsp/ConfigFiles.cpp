#include "server/lsp/ConfigFiles.h"

#include "server/config/Declare.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::lsp {

bool ConfigFiles::isInWorkspace(StringRef path) const {
  return !root.empty() && path.consume_front(StringRef(root).rtrim('/')) &&
         (path.empty() || path.front() == '/');
}

void ConfigFiles::watch(json::Array patterns) {
  if (!preferences.client.watchesFiles || patterns.empty())
    return;
  for (json::Value &pattern : patterns)
    pattern = json::Object{{"globPattern", pattern}};
  json::Value registration = json::Object{
      {"id", formatv("{0}/{1}", configFileName, watchedFolders.size())},
      {"method", "workspace/didChangeWatchedFiles"},
      {"registerOptions", json::Object{{"watchers", std::move(patterns)}}}};
  client.request("client/registerCapability",
                 json::Object{{"registrations", json::Array{registration}}});
}

void ConfigFiles::watchWorkspace() {
  watch(json::Array{("**/" + configFileName).str()});
}

void ConfigFiles::watchAbove(StringRef uri) {
  if (!preferences.client.watchesOtherFolders)
    return;
  std::string path = getLocalPath(uri).value_or("");
  json::Array patterns;
  for (StringRef folder = sys::path::parent_path(path); !folder.empty();
       folder = sys::path::parent_path(folder))
    if (!isInWorkspace(folder) && watchedFolders.insert(folder).second)
      patterns.push_back(json::Object{{"baseUri", getUri(folder)},
                                      {"pattern", configFileName}});
  watch(std::move(patterns));
}

void ConfigFiles::remember(StringRef uri) {
  std::optional<std::string> path = getLocalPath(uri);
  if (!path)
    return;
  // The worker reports any error.
  if (auto config =
          expectedToOptional(loadConfig(sys::path::parent_path(*path))))
    preferences.goodConfigs[config->path] = *config;
}

Error ConfigFiles::declare(const DeclareParams &params) {
  std::optional<std::string> file = getLocalPath(params.uri);
  if (!file)
    return makeError(ErrorCode::InvalidParams,
                     params.uri + " is not a local file");
  StringRef folder = sys::path::parent_path(*file);
  SmallString<256> fresh(isInWorkspace(folder) ? StringRef(root) : folder);
  sys::path::append(fresh, configFileName);
  std::string path = findConfigFile(folder).value_or(fresh.str().str());

  // A single word speaks of position 0.
  std::string value = formatv("{0}", json::Value(params.effect));
  if (params.position != 0)
    value = "{ " + value + ": [" + std::to_string(params.position) + "] }";
  if (Error error = addDeclaration(path, params.table, params.name, value))
    return error;
  client.show(Client::Tone::Info, "declared " + params.name + " in " + path);
  return Error::success();
}

} // namespace memlint::lsp
