#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/Pipelines.h"

using namespace llvm;

namespace memlint::lsp {

Error handleInlayHints(Request &request, const RangeParams &params) {
  TextRange range = request.getRange(params.range);
  if (Error error = request.analyse())
    return error;
  request.writeObjects(ide::getInlayHints(request.getDocument(), range),
                       [&](const ide::InlayHint &hint) {
                         request.addPosition("position", hint.position);
                         request.out.attribute("label", hint.label);
                         request.out.attribute("paddingLeft", true);
                       });
  return Error::success();
}

static void addSummaryCommand(const Request &request,
                              const ide::MemoryLens &lens) {
  json::OStream &out = request.out;
  out.attribute("title", lens.summary);
  // A lens with an empty command is plain text.
  if (!request.preferences.client.showsMemoryMap)
    return out.attribute("command", "");
  out.attribute("command", showMapCommand);
  out.attributeArray("arguments", [&] {
    out.object([&] {
      out.attribute("uri", request.file->uri);
      request.addPosition("position", lens.range.begin);
    });
  });
}

std::string findArenaRefusal(const Request &request, Offset function,
                             const FixOptions &options) {
  return toString(request.getDocument()
                      .buildAction({.id = getFix(FixId::Arena).name.str()},
                                   {function, function}, options,
                                   request.isQuickToCheck(function))
                      .takeError());
}

static void addApplyCommand(const Request &request, Offset function) {
  Document &document = request.getDocument();
  FixOptions options = document.getFixOptions();
  options.plan.packing.algorithm = document.getSettings().getQuickAlgorithm();
  std::string refusal = findArenaRefusal(request, function, options);
  if (refusal.empty())
    return request.addArenaCommand("command", "Apply arena plan", function);
  request.out.attribute(
      "command",
      json::Object{{"title", "No arena: " + refusal}, {"command", ""}});
}

Error handleResolveLens(Request &request, const LensParams &params) {
  if (Error error = request.analyse())
    return error;
  TextRange range = request.getRange(params.range);
  // To build the edits takes about a quarter of the time of a check.
  if (Error error = request.expectWork(request.getUnitSize(range.begin) / 4))
    return error;
  request.out.object([&] {
    request.addRange("range", range);
    addApplyCommand(request, range.begin);
  });
  return Error::success();
}

Error handleCodeLenses(Request &request, const DocumentParams &) {
  if (Error error = request.analyse())
    return error;
  // The first request plans every function. The document keeps the plans, so
  // this can stop whenever something more urgent comes up.
  Document &document = request.getDocument();
  for (const Unit &unit : document.getSource().getUnits()) {
    if (request.isCancelled())
      return makeCancelledError();
    if (document.allocates(unit))
      document.getPlan(unit);
  }

  // To learn whether a plan applies takes as long as to check its function. In
  // a large file, the editor asks for the lenses that come into view.
  constexpr Offset maxResolvedBytes = 32 << 10;
  bool isResolvedNow = request.getText().size() <= maxResolvedBytes;
  json::OStream &out = request.out;
  out.arrayBegin();
  writeDumpLenses(request);
  for (const ide::MemoryLens &lens : request.file->lenses.get(document)) {
    out.object([&] {
      request.addRange("range", lens.range);
      out.attributeObject("command", [&] { addSummaryCommand(request, lens); });
    });
    if (lens.applyTitle.empty())
      continue;
    out.object([&] {
      request.addRange("range", lens.range);
      if (isResolvedNow)
        addApplyCommand(request, lens.range.begin);
      else
        out.attributeObject("data", [&] { request.addStamp(); });
    });
  }
  out.arrayEnd();
  return Error::success();
}

} // namespace memlint::lsp
