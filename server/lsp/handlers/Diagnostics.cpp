#include "analyses/checks/Rules.h"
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
static void addNoteLocation(const Request &request, const Note &note) {
  std::optional<std::string> uri;
  if (note.origin)
    uri = getUriOfFile(sys::path::parent_path(request.file->path),
                       note.origin->file);
  if (!uri)
    return request.addLocation(note.range);
  auto fromZero = [](unsigned n) {
    return int(std::clamp<unsigned>(n, 1, INT32_MAX)) - 1;
  };
  llvm::lsp::Position position(fromZero(note.origin->line),
                               fromZero(note.origin->column));
  request.out.attribute("uri", *uri);
  request.out.attribute("range", llvm::lsp::Range(position));
}

static llvm::lsp::DiagnosticSeverity getSeverity(Severity severity) {
  using llvm::lsp::DiagnosticSeverity;
  switch (severity) {
  case Severity::Error:
    return DiagnosticSeverity::Error;
  case Severity::Warning:
    return DiagnosticSeverity::Warning;
  case Severity::Info:
    return DiagnosticSeverity::Information;
  case Severity::Hint:
    break;
  }
  return DiagnosticSeverity::Hint;
}

void addDiagnostic(const Request &request, const Diagnostic &diagnostic) {
  json::OStream &out = request.out;
  StringRef code = getRule(diagnostic.code).name;
  request.addRange("range", diagnostic.range);
  out.attribute("severity", int(getSeverity(diagnostic.severity)));
  out.attribute("code", code);
  out.attribute("source", serverName);
  out.attribute("message", diagnostic.message);
  if (getRulesUri())
    out.attributeObject("codeDescription", [&] {
      out.attribute("href", (*getRulesUri() + "#" + code).str());
    });
  if (is_contained(
          {Code::DeadAlloc, Code::RedundantClone, Code::UnusedSuppression},
          diagnostic.code))
    out.attribute("tags",
                  json::Array{int(llvm::lsp::DiagnosticTag::Unnecessary)});
  if (diagnostic.notes.empty())
    return;
  request.addObjects("relatedInformation", diagnostic.notes,
                     [&](const Note &note) {
                       out.attributeObject(
                           "location", [&] { addNoteLocation(request, note); });
                       out.attribute("message", note.message);
                     });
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

Error handleDiagnostics(Request &request, const NoParams &) {
  if (!request.file->isExcluded) {
    if (Error error = request.analyse())
      return error;
  }
  request.out.object([&] {
    request.out.attribute("uri", request.file->uri);
    request.out.attribute("version", request.version);
    request.addObjects(
        "diagnostics", getShownDiagnostics(request),
        [&](const Diagnostic &item) { addDiagnostic(request, item); });
  });
  return Error::success();
}

} // namespace memlint::lsp
