// Our own JSON and SARIF 2.1.0, in one file because the library is slow to
// compile.

#include "analyses/checks/Rules.h"
#include "server/cli/Formats.h"
#include "server/config/Config.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <nlohmann/json.hpp>

using namespace llvm;
using Json = nlohmann::ordered_json;

namespace memlint::cli {

/// Names and messages may hold bytes that are not UTF-8.
static std::string dump(const Json &value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

static Json toJson(const NamedText &file, const Note &note) {
  LineColumn at = file.locate(note.range.begin);
  Json json = {
      {"line", at.line}, {"column", at.column}, {"message", note.message}};
  if (note.origin)
    json["origin"] = {{"file", note.origin->file},
                      {"line", note.origin->line},
                      {"column", note.origin->column}};
  return json;
}

std::string formatAsJson(const NamedText &file, const Diagnostic &diagnostic,
                         ArrayRef<const CheckedAction *> fixes) {
  LineColumn begin = file.locate(diagnostic.range.begin);
  LineColumn end = file.locate(diagnostic.range.end);
  Json json = {{"file", file.name.str()},
               {"line", begin.line},
               {"column", begin.column},
               {"endLine", end.line},
               {"endColumn", end.column},
               {"code", getRule(diagnostic.code).name.str()},
               {"severity", getSeverityName(diagnostic.severity).str()},
               {"message", diagnostic.message},
               {"notes", Json::array()},
               {"fixes", Json::array()}};
  for (const Note &note : diagnostic.notes)
    json["notes"].push_back(toJson(file, note));
  for (const CheckedAction *fix : fixes)
    json["fixes"].push_back(
        {{"id", fix->id}, {"title", fix->title}, {"safe", fix->isSafe()}});
  return dump(json);
}

static Json toJson(ArrayRef<Skip> skips) {
  Json json = Json::array();
  for (const Skip &skip : skips)
    json.push_back({{"file", skip.file},
                    {"function", skip.function},
                    {"line", skip.at.line},
                    {"column", skip.at.column},
                    {"reason", skip.reason}});
  return json;
}

std::string formatAsJson(ArrayRef<Skip> skips) { return dump(toJson(skips)); }

static Json toJson(const NamedText &file, const MemoryPlan &plan,
                   const Arena &arena) {
  Json json = {{"function", plan.function},
               {"line", file.locate(plan.range.begin).line},
               {"memorySpace", arena.memorySpace},
               {"bytes", arena.bytes},
               {"alignment", arena.alignment},
               {"unsharedBytes", arena.unsharedBytes},
               {"currentPeakBytes", arena.currentPeakBytes},
               {"lowerBound", arena.lowerBound},
               {"optimal", arena.optimal},
               {"fits", arena.fit == packing::Fit::Fits},
               {"banks", arena.banks},
               {"advice", Json::array()},
               {"buffers", Json::array()}};
  for (const Advice &advice : arena.advice)
    json["advice"].push_back({{"line", file.locate(advice.range.begin).line},
                              {"message", advice.message}});
  for (const PlannedBuffer &buffer : arena.buffers)
    json["buffers"].push_back({{"name", buffer.name},
                               {"line", file.locate(buffer.range.begin).line},
                               {"offset", buffer.offset},
                               {"bytes", buffer.bytes},
                               {"alignment", buffer.alignment},
                               {"start", buffer.start},
                               {"end", buffer.end}});
  return json;
}

static Json toJson(const NamedText &file, const ProgramTotal &total) {
  auto ifKnown = [](uint64_t bytes, const std::string &unknownReason) {
    return unknownReason.empty() ? Json(bytes) : Json();
  };
  Json json = {
      {"entry", total.entry},
      {"line", file.locate(total.range.begin).line},
      {"memorySpace", total.memorySpace},
      {"peakBytes", ifKnown(total.peakBytes, total.unknownPeakReason)},
      {"plannedBytes", ifKnown(total.plannedBytes, total.unknownReason)},
      {"staticBytes", total.staticBytes},
      {"stackBytes", ifKnown(total.stackBytes, total.unknownStackReason)},
      {"bounded", total.isBounded() && total.unknownPeakReason.empty()},
      {"fits", total.fits()}};
  for (const std::string &reason :
       {total.unknownStackReason, total.unknownPeakReason, total.unknownReason})
    if (!reason.empty())
      json["reason"] = reason;
  return json;
}

std::string formatPlansAsJson(const NamedText &file, const FilePlan &whole,
                              ArrayRef<Skip> skips) {
  Json json = {{"arenas", Json::array()},
               {"skipped", Json::array()},
               {"skippedFunctions", toJson(skips)}};
  json["programs"] = Json::array();
  for (const ProgramTotal &total : whole.programs)
    json["programs"].push_back(toJson(file, total));
  for (const MemoryPlan &plan : whole.functions) {
    for (const Arena &arena : plan.arenas)
      json["arenas"].push_back(toJson(file, plan, arena));
    for (const SkippedBuffer &buffer : plan.skipped)
      json["skipped"].push_back(
          {{"function", plan.function},
           {"name", buffer.name},
           {"line", file.locate(buffer.range.begin).line},
           {"reason", buffer.reason},
           {"bytes", buffer.bytes ? Json(*buffer.bytes) : Json()}});
  }
  return dump(json, /*indent=*/2) + "\n";
}

static std::string getSarifLevel(Severity severity) {
  return severity <= Severity::Warning ? getSeverityName(severity).str()
                                       : "note";
}

/// SARIF reads `[text](target)` as a link, even in plain text, and a single
/// brace as part of a placeholder.
static Json makeMessage(StringRef text) {
  bool mayHaveLink = text.contains("](");
  std::string escaped;
  for (char c : text) {
    if (mayHaveLink && (c == '[' || c == ']' || c == '\\'))
      escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

static Json makeArtifact(StringRef path) {
  std::string uri = sys::path::is_absolute(path) ? "file://" : "";
  for (char c : path)
    if (isAlnum(c) || StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + toHex(StringRef(&c, 1));
  return {{"uri", uri}};
}

static Json makeRegion(const NamedText &file, TextRange range) {
  LineColumn begin = file.locate(range.begin), end = file.locate(range.end);
  return {{"startLine", begin.line},
          {"startColumn", begin.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

static Json makeLocation(const NamedText &file, const Note &note) {
  Json place = {{"artifactLocation", makeArtifact(file.name)},
                {"region", makeRegion(file, note.range)}};
  if (note.origin)
    place = {{"artifactLocation", makeArtifact(note.origin->file)},
             {"region",
              {{"startLine", std::max(note.origin->line, 1U)},
               {"startColumn", std::max(note.origin->column, 1U)}}}};
  Json location = {{"physicalLocation", std::move(place)}};
  if (!note.message.empty())
    location["message"] = makeMessage(note.message);
  return location;
}

/// The notes of a fault tell in order how the program gets there.
static Json makeCodeFlow(const NamedText &file, const Diagnostic &diagnostic) {
  Json steps = Json::array();
  auto addStep = [&](const Note &note) {
    steps.push_back({{"location", makeLocation(file, note)}});
  };
  // A leak is reported where its story starts, and the others where it ends.
  bool isLeak = diagnostic.code == Code::LeakOnPath;
  if (isLeak)
    addStep({diagnostic.range, diagnostic.message});
  for (const Note &note : diagnostic.notes)
    if (!note.origin)
      addStep(note);
  if (!isLeak)
    addStep({diagnostic.range, diagnostic.message});
  Json thread = {{"locations", std::move(steps)}};
  return {{"threadFlows", Json::array({std::move(thread)})}};
}

static Json makeFix(const NamedText &file, const CheckedAction &fix) {
  Json change = {{"artifactLocation", makeArtifact(file.name)}};
  for (const TextEdit &edit : fix.edits)
    change["replacements"].push_back(
        {{"deletedRegion", makeRegion(file, edit.range)},
         {"insertedContent", {{"text", edit.text}}}});
  return {{"description", makeMessage(fix.title)},
          {"artifactChanges", Json::array({std::move(change)})},
          {"properties", {{"id", fix.id}, {"safe", fix.isSafe()}}}};
}

std::string formatAsSarif(const NamedText &file, const Diagnostic &diagnostic,
                          ArrayRef<const CheckedAction *> fixes,
                          StringRef fingerprint) {
  Json result = {
      {"ruleId", getRule(diagnostic.code).name.str()},
      {"ruleIndex", static_cast<unsigned>(diagnostic.code)},
      {"level", getSarifLevel(diagnostic.severity)},
      {"message", makeMessage(diagnostic.message)},
      {"locations", Json::array({makeLocation(file, {diagnostic.range})})}};
  for (auto [index, note] : enumerate(diagnostic.notes)) {
    result["relatedLocations"].push_back(makeLocation(file, note));
    result["relatedLocations"].back()["id"] = index;
  }
  if (getRule(diagnostic.code).hasPath && !diagnostic.notes.empty())
    result["codeFlows"].push_back(makeCodeFlow(file, diagnostic));
  for (const CheckedAction *fix : fixes)
    result["fixes"].push_back(makeFix(file, *fix));
  // GitHub reads no other key.
  result["partialFingerprints"]["primaryLocationLineHash"] = fingerprint.str();
  return dump(result);
}

/// The summary, and the first paragraph of the explanation as plain text.
static std::string describeFully(const Rule &rule) {
  constexpr size_t maxBytesOnGithub = 1024;
  std::string text =
      (rule.summary + " " + rule.explanation.trim().split("\n\n").first).str();
  std::ranges::replace(text, '\n', ' ');
  std::erase(text, '`');
  return text.size() > maxBytesOnGithub ? rule.summary.str() : text;
}

std::string getSarifHead() {
  Json driver = {{"name", "mlir-memlint"},
                 {"semanticVersion", MEMLINT_VERSION}};
  for (const Rule *rule : getRules())
    driver["rules"].push_back(
        {{"id", rule->name.str()},
         {"shortDescription", {{"text", rule->summary.str()}}},
         {"fullDescription", makeMessage(describeFully(*rule))},
         {"help",
          {{"text", rule->summary.str()},
           {"markdown", rule->explanation.trim().str()}}},
         {"defaultConfiguration", {{"level", getSarifLevel(rule->severity)}}}});
  return R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json",)"
         R"("version":"2.1.0","runs":[{"tool":{"driver":)" +
         dump(driver) + R"(},"columnKind":"unicodeCodePoints","results":[)";
}

std::string getSarifTail(ArrayRef<std::string> failures,
                         ArrayRef<std::string> allowed) {
  Json invocation = {{"executionSuccessful", failures.empty()}};
  for (const std::string &failure : failures)
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "error"}, {"message", makeMessage(failure)}});
  for (const std::string &omission : allowed)
    invocation["toolExecutionNotifications"].push_back(
        {{"level", "warning"}, {"message", makeMessage(omission)}});
  return "\n],\"invocations\":[" + dump(invocation) + "]}]}\n";
}

} // namespace memlint::cli
