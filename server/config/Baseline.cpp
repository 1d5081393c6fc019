#include "server/config/Baseline.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/report/Fingerprint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace memlint {

/// JSON holds nothing else.
static std::string makeUtf8(std::string text) {
  return json::isUTF8(text) ? std::move(text) : json::fixUTF8(text);
}

/// A name that JSON cannot hold is escaped, so that it still finds its file.
static std::string escapeName(const std::string &name) {
  if (json::isUTF8(name))
    return name;
  std::string key;
  for (char byte : name)
    key += isASCII(byte) && byte != '%' ? std::string(1, byte)
                                        : "%" + toHex(StringRef(&byte, 1));
  return key;
}

static std::string unescapeName(StringRef key) {
  std::string name;
  while (!key.empty()) {
    std::string byte;
    bool isEscape = key.size() >= 3 && key.front() == '%' &&
                    tryGetFromHex(key.substr(1, 2), byte);
    name += isEscape ? byte.front() : key.front();
    key = key.drop_front(isEscape ? 3 : 1);
  }
  return name;
}

/// Links are followed, so that every way to a checkout gives the same keys.
static fs::path getRealFolder(StringRef file) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(file.str(), ignored).parent_path(),
                              ignored);
}

std::string Baseline::getFileKey(StringRef file) const {
  fs::path real = getRealFolder(file) / fs::path(file.str()).filename();
  return escapeName(real.lexically_relative(getRealFolder(path)));
}

bool Baseline::fileExists(StringRef key) const {
  std::error_code ignored;
  fs::path folder = getRealFolder(path);
  std::string name = unescapeName(key);
  return fs::exists(folder / key.str(), ignored) ||
         (!json::isUTF8(name) && fs::exists(folder / name, ignored));
}

ArrayRef<BaselineEntry> Baseline::getEntries(StringRef file) const {
  auto found = files.find(getFileKey(file));
  if (found == files.end())
    return {};
  return found->second;
}

static BaselineEntry makeEntry(const SourceFile &source,
                               const Finding &finding) {
  Fingerprint print = getFingerprint(source, finding.range);
  return {makeUtf8(print.function), getRule(finding.code).name.str(),
          utohexstr(print.opHash, /*LowerCase=*/true, /*Width=*/16),
          makeUtf8(finding.message)};
}

/// The errors, the warnings and the skipped functions.
static std::vector<Finding> findFailures(Document &document) {
  std::vector<Finding> failures;
  for (Diagnostic &diagnostic : document.getEachFinding())
    if (diagnostic.severity <= Severity::Warning)
      failures.push_back(std::move(diagnostic));
  for (const SkippedFunction &function : document.getSkippedFunctions())
    failures.push_back(function.asFinding());
  return failures;
}

std::vector<BaselineEntry> recordFindings(Document &document) {
  std::vector<BaselineEntry> entries;
  for (const Finding &finding : findFailures(document))
    entries.push_back(makeEntry(document.getSource(), finding));
  return entries;
}

BaselineMatch matchBaseline(Document &document,
                            ArrayRef<BaselineEntry> entries) {
  if (entries.empty())
    return {};
  BaselineMatch match;
  std::multiset<BaselineEntry> unused(entries.begin(), entries.end());
  std::vector<Finding> findings = findFailures(document);
  // Among equal ops, those that have kept their names are the old ones.
  for (bool byMessage : {true, false})
    std::erase_if(findings, [&](const Finding &finding) {
      BaselineEntry wanted = makeEntry(document.getSource(), finding);
      if (!byMessage)
        wanted.message.clear();
      auto found = unused.lower_bound(wanted);
      if (found == unused.end() ||
          std::tie(found->function, found->code, found->hash) !=
              std::tie(wanted.function, wanted.code, wanted.hash) ||
          (byMessage && found->message != wanted.message))
        return false;
      unused.erase(found);
      match.accepted.insert(getKey(finding));
      return true;
    });
  match.stale = unused.size();
  return match;
}

} // namespace memlint
