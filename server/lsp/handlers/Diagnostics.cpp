#include "analyses/rules/Rules.h"
#include "server/lsp/handlers/Handlers.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::lsp {

/// Nothing if there is no such file.
static std::optional<std::string> getUriOfFile(StringRef folder,
                                               StringRef path) {
  SmallString<128> absolute(sys::path::is_absolute(path) ? "" : folder);
  sys::path::append(absolute, path);
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  if (!sys::path::is_absolute(absolute) || !sys::fs::is_regular_file(absolute))
    return std::nullopt;
  auto uri = expectedToOptional(llvm::lsp::URIForFile::fromFile(absolute));
  return uri ? std::optional(uri->uri().str()) : std::nullopt;
}

/// The manual's page of rules, which is installed along with the program.
static const std::optional<std::string> &getRulesUri() {
  static const std::optional<std::string> uri = getUriOfFile(
      sys::path::parent_path(sys::fs::getMainExecutable(nullptr, nullptr)),
      "../share/doc/mlir-memlint/rules.md");
  return uri;
}

/// A note about a `loc()` leads to that source, if this machine has it.
static json::Value locateNote(const Request &request, const Note &note) {
  std::optional<std::string> uri;
  if (note.origin)
    uri = getUriOfFile(sys::path::parent_path(request.file->path),
                       note.origin->file);
  if (!uri)
    return request.encodeLocation(note.range);
  auto fromZero = [](unsigned n) {
    return int(std::clamp<unsigned>(n, 1, INT32_MAX)) - 1;
  };
  llvm::lsp::Position position(fromZero(note.origin->line),
                               fromZero(note.origin->column));
  return json::Object{{"uri", *uri}, {"range", llvm::lsp::Range(position)}};
}

json::Value encodeDiagnostic(const Request &request,
                             const Diagnostic &diagnostic) {
  StringRef code = getRule(diagnostic.code).name;
  json::Object encoded{{"range", request.encodeRange(diagnostic.range)},
                       {"severity", int(diagnostic.severity) + 1},
                       {"code", code},
                       {"source", serverName},
                       {"message", diagnostic.message}};
  if (getRulesUri())
    encoded["codeDescription"] =
        json::Object{{"href", (*getRulesUri() + "#" + code).str()}};
  if (is_contained(
          {Code::DeadAlloc, Code::RedundantClone, Code::UnusedSuppression},
          diagnostic.code))
    encoded["tags"] = json::Array{int(llvm::lsp::DiagnosticTag::Unnecessary)};

  json::Array related;
  for (const Note &note : diagnostic.notes)
    related.push_back(json::Object{{"location", locateNote(request, note)},
                                   {"message", note.message}});
  if (!related.empty())
    encoded["relatedInformation"] = std::move(related);
  return encoded;
}

std::vector<Diagnostic> getShownDiagnostics(const Request &request) {
  if (request.file->isExcluded)
    return {};
  std::vector<Diagnostic> diagnostics = request.getDocument().getDiagnostics();
  if (!request.preferences.editor.showParseErrors)
    std::erase_if(diagnostics, [](const Diagnostic &diagnostic) {
      return diagnostic.code == Code::ParseError ||
             diagnostic.code == Code::VerifyError;
    });
  return diagnostics;
}

Response handleDiagnostics(Request &request) {
  if (!request.file->isExcluded) {
    if (Error error = request.analyse())
      return error;
  }
  json::Array diagnostics;
  for (const Diagnostic &diagnostic : getShownDiagnostics(request))
    diagnostics.push_back(encodeDiagnostic(request, diagnostic));
  return json::Object{{"uri", request.file->uri},
                      {"version", request.version},
                      {"diagnostics", std::move(diagnostics)}};
}

} // namespace memlint::lsp
