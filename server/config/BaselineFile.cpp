// The stored form of a baseline.

#include "server/config/Baseline.h"
#include "server/config/Config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using Json = nlohmann::json;

namespace memlint {

constexpr int baselineVersion = 1;

std::string Baseline::print() const {
  std::string text = "{\n  \"version\": " + std::to_string(baselineVersion) +
                     ",\n  \"findings\": [";
  StringRef separator = "\n";
  for (auto [file, entries] : files) {
    sort(entries);
    for (const BaselineEntry &entry : entries) {
      text += std::exchange(separator, ",\n");
      text += "    {";
      text += formatv(R"("file": {0}, "function": {1}, "code": {2}, )"
                      R"("hash": {3}, "message": {4})",
                      json::Value(file), json::Value(entry.function),
                      json::Value(entry.code), json::Value(entry.hash),
                      json::Value(entry.message));
      text += "}";
    }
  }
  return text + "\n  ]\n}\n";
}

static Error readFindings(const Json &root, Baseline &baseline) {
  if (!root.contains("version") || !root["version"].is_number_integer())
    return createStringError("it has no \"version\" number");
  if (root["version"] != baselineVersion)
    return createStringError("it is of version " + root["version"].dump() +
                             ", and this release reads version " +
                             Twine(baselineVersion));
  if (!root.contains("findings") || !root["findings"].is_array())
    return createStringError("it has no \"findings\" array");

  size_t index = 0;
  for (const Json &finding : root["findings"]) {
    for (const char *key : {"file", "function", "code", "hash", "message"})
      if (!finding.contains(key) || !finding[key].is_string())
        return createStringError("findings[" + Twine(index) +
                                 "] has no string \"" + key + "\"");
    baseline.files[finding["file"]].push_back({finding["function"],
                                               finding["code"], finding["hash"],
                                               finding["message"]});
    ++index;
  }
  return Error::success();
}

Expected<Baseline> parseBaseline(StringRef text, StringRef path) {
  auto fail = [&](const Twine &cause) {
    return createStringError(path + ": not a valid baseline: " + cause);
  };
  if (text.contains("\n<<<<<<< "))
    return fail("it has a merge conflict");
  Baseline baseline{path.str()};
  try {
    if (Error error =
            readFindings(Json::parse(text.begin(), text.end(), nullptr,
                                     /*allow_exceptions=*/true,
                                     /*ignore_comments=*/true),
                         baseline))
      return fail(toString(std::move(error)));
  } catch (const Json::exception &error) {
    // Drops the library's own prefix.
    return fail(StringRef(error.what()).split("] ").second);
  }
  return baseline;
}

Expected<Baseline> readBaseline(StringRef path) {
  Expected<std::string> text = readRegularFile(path, /*maxMebibytes=*/256);
  if (!text)
    return createStringError("cannot read the baseline " +
                             toString(text.takeError()));
  return parseBaseline(*text, path);
}

} // namespace memlint
