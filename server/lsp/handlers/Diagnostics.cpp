#include "analyses/checks/Rules.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/Pipelines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::lsp {

/// The rule's place in the manual, which is installed along with the program.
/// Empty if that is missing.
static std::string getRuleLink(StringRef code, const ClientFeatures &client) {
  static const llvm::StringMap<std::string> links = [&] {
    SmallString<128> path(sys::fs::getMainExecutable(nullptr, nullptr));
    sys::path::append(path, "../../share/doc/mlir-memlint/rules.md");
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    llvm::StringMap<std::string> byCode;
    auto page = MemoryBuffer::getFile(path);
    std::optional<std::string> uri = getUri(path);
    unsigned number = 0;
    for (StringRef line :
         split(page && uri ? (*page)->getBuffer() : "", '\n')) {
      ++number;
      if (line.consume_front("## "))
        byCode[line] =
            *uri + "#" +
            (client.linksToLines ? "L" + std::to_string(number) : line.str());
    }
    return byCode;
  }();
  return links.lookup(code);
}

/// A note about a `loc()` leads to that source, if this machine has it.
static void addNoteLocation(const Request &request, const Note &note) {
  if (note.origin && sys::fs::is_regular_file(request.getPath(*note.origin)))
    request.addLocation(*note.origin);
  else
    request.addLocation(note.range);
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
  if (std::string link = getRuleLink(code, request.preferences.client);
      !link.empty())
    out.attribute("codeDescription", json::Object{{"href", std::move(link)}});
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
  std::vector<Diagnostic> diagnostics =
      request.getDocument().getDiagnostics(findExcusedFindings(request));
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
