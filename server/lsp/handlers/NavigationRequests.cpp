#include "analyses/ide/Completion.h"
#include "analyses/ide/Hover.h"
#include "analyses/ide/Navigation.h"
#include "analyses/ide/Outline.h"
#include "server/lsp/handlers/Handlers.h"

using namespace llvm;

namespace memlint::lsp {

Error handleHover(Request &request, const PositionParams &params) {
  Offset position = request.getOffset(params.position);
  std::optional<ide::Hover> hover =
      ide::findHover(request.getDocument(), position);
  if (!hover) {
    request.out.value(nullptr);
    return Error::success();
  }
  request.out.object([&] {
    request.addRange("range", hover->range);
    request.out.attribute("contents", json::Object{{"kind", "markdown"},
                                                   {"value", hover->markdown}});
  });
  return Error::success();
}

static Error writeLocations(const Request &request,
                            ArrayRef<TextRange> ranges) {
  request.writeObjects(ranges,
                       [&](TextRange range) { request.addLocation(range); });
  return Error::success();
}

Error handleDefinition(Request &request, const PositionParams &params) {
  Offset position = request.getOffset(params.position);
  if (auto range = ide::findDefinition(request.getDocument(), position))
    return writeLocations(request, *range);
  return writeLocations(request, {});
}

Error handleReferences(Request &request, const ReferenceParams &params) {
  Offset position = request.getOffset(params.position);
  return writeLocations(request,
                        ide::findReferences(request.getDocument(), position,
                                            params.includeDeclaration));
}

Error handleHighlight(Request &request, const PositionParams &params) {
  Offset position = request.getOffset(params.position);
  request.writeObjects(ide::findHighlights(request.getDocument(), position),
                       [&](const ide::Highlight &highlight) {
                         request.addRange("range", highlight.range);
                         request.out.attribute("kind", int(highlight.kind));
                       });
  return Error::success();
}

Error handlePrepareRename(Request &request, const PositionParams &params) {
  Offset position = request.getOffset(params.position);
  Expected<TextRange> name =
      ide::prepareRename(request.getDocument(), position);
  if (!name)
    return name.takeError();
  request.out.object([&] {
    request.addPosition("start", name->begin);
    request.addPosition("end", name->end);
  });
  return Error::success();
}

Error handleRename(Request &request, const RenameParams &params) {
  Offset position = request.getOffset(params.position);
  auto edits = ide::rename(request.getDocument(), position, params.newName);
  if (!edits)
    return edits.takeError();
  request.out.object([&] { request.addEdits(*edits); });
  return Error::success();
}

static json::Value encodeCompletion(const ide::Completion &completion,
                                    const ClientFeatures &client) {
  llvm::lsp::CompletionItem item(completion.label,
                                 llvm::lsp::CompletionItemKind(completion.kind),
                                 completion.sortText);
  item.detail = completion.detail;
  if (completion.isSnippet && !client.expandsSnippets)
    return item;
  item.insertText = completion.insertText;
  if (completion.isSnippet)
    item.insertTextFormat = llvm::lsp::InsertTextFormat::Snippet;
  return item;
}

/// Completion runs MLIR's parser up to the cursor, so it can crash too. With a
/// key of its own, that costs only the completions at this very place.
static std::vector<ide::Completion> completeSafely(const Request &request,
                                                   Offset position) {
  Document &document = request.getDocument();
  const Unit *unit = document.getSource().findUnit(position);
  if (!unit)
    return ide::complete(document, position);

  UnitKey key = unit->key + 1 + (position - unit->range.begin);
  if (request.parser.isQuarantined(key))
    return {};
  request.parser.getObserver()->onBegin(key);
  std::vector<ide::Completion> completions = ide::complete(document, position);
  request.parser.getObserver()->onEnd(key);
  return completions;
}

Error handleCompletion(Request &request, const PositionParams &params) {
  Offset position = request.getOffset(params.position);
  json::OStream &out = request.out;
  out.object([&] {
    out.attribute("isIncomplete", false);
    out.attributeArray("items", [&] {
      for (const ide::Completion &item : completeSafely(request, position))
        out.value(encodeCompletion(item, request.preferences.client));
    });
  });
  return Error::success();
}

static void addSymbolTree(const Request &request,
                          const ide::OutlineSymbol &symbol) {
  request.out.attribute("name", symbol.name);
  request.out.attribute("kind", int(symbol.kind));
  request.addRange("range", symbol.range);
  request.addRange("selectionRange", symbol.selection);
  if (!symbol.detail.empty())
    request.out.attribute("detail", symbol.detail);
  if (!symbol.children.empty())
    request.addObjects("children", symbol.children, [&](const auto &child) {
      addSymbolTree(request, child);
    });
}

static void writeFlatSymbols(const Request &request,
                             ArrayRef<ide::OutlineSymbol> symbols,
                             StringRef container) {
  json::OStream &out = request.out;
  for (const ide::OutlineSymbol &symbol : symbols) {
    out.object([&] {
      out.attribute("name", symbol.name);
      out.attribute("kind", int(symbol.kind));
      out.attribute("containerName", container);
      out.attributeObject("location",
                          [&] { request.addLocation(symbol.range); });
    });
    writeFlatSymbols(request, symbol.children, symbol.name);
  }
}

Error handleSymbols(Request &request, const DocumentParams &) {
  std::vector<ide::OutlineSymbol> outline =
      ide::getOutline(request.getDocument());
  if (request.preferences.client.nestsSymbols)
    request.writeObjects(
        outline, [&](const auto &symbol) { addSymbolTree(request, symbol); });
  else
    request.out.array([&] { writeFlatSymbols(request, outline, ""); });
  return Error::success();
}

Error handleFolding(Request &request, const DocumentParams &) {
  json::OStream &out = request.out;
  request.writeObjects(
      ide::getFolds(request.getDocument()), [&](const ide::Fold &fold) {
        using enum ide::Fold::Kind;
        out.attribute("startLine", request.getText().getLine(fold.range.begin));
        out.attribute("endLine", request.getText().getLine(fold.range.end));
        if (fold.kind != Code)
          out.attribute("kind", fold.kind == Comment ? "comment" : "region");
      });
  return Error::success();
}

} // namespace memlint::lsp
