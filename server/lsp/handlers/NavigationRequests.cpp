#include "analyses/ide/Completion.h"
#include "analyses/ide/Hover.h"
#include "analyses/ide/Markdown.h"
#include "analyses/ide/Navigation.h"
#include "analyses/ide/Outline.h"
#include "server/lsp/handlers/Handlers.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace memlint::lsp {

static json::Object makeMarkup(StringRef markdown, bool isMarkdownShown) {
  if (isMarkdownShown)
    return json::Object{{"kind", "markdown"}, {"value", markdown.str()}};
  return json::Object{{"kind", "plaintext"},
                      {"value", ide::toPlainText(markdown)}};
}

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
    request.out.attribute(
        "contents", makeMarkup(hover->markdown,
                               request.preferences.client.hoversInMarkdown));
  });
  return Error::success();
}

Error handleDefinition(Request &request, const PositionParams &params) {
  Offset position = request.getOffset(params.position);
  auto range = ide::findDefinition(request.getDocument(), position);
  auto origin = ide::findOrigin(request.getDocument(), position);
  // A missing file must not come between a name and its definition.
  std::string path = origin ? request.getPath(*origin) : "";
  bool offersOrigin = range ? sys::fs::is_regular_file(path) : !path.empty();
  request.out.array([&] {
    if (range)
      request.out.object([&] { request.addLocation(*range); });
    if (offersOrigin)
      request.out.object([&] { request.addLocation(*origin); });
  });
  return Error::success();
}

Error handleReferences(Request &request, const ReferenceParams &params) {
  Offset position = request.getOffset(params.position);
  request.writeObjects(ide::findReferences(request.getDocument(), position,
                                           params.includeDeclaration),
                       [&](TextRange range) { request.addLocation(range); });
  return Error::success();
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

static void addCompletion(const Request &request, const ide::Completion &item,
                          TextRange range) {
  json::OStream &out = request.out;
  out.attribute("label", item.label);
  out.attribute("kind", int(item.kind));
  out.attributeObject("textEdit", [&] {
    request.addRange("range", range);
    out.attribute("newText",
                  item.insertText.empty() ? item.label : item.insertText);
  });
  if (!item.detail.empty())
    out.attribute("detail", json::isUTF8(item.detail)
                                ? item.detail
                                : json::fixUTF8(item.detail));
  if (!item.sortText.empty())
    out.attribute("sortText", item.sortText);
  if (!item.documentation.empty())
    out.attribute("documentation",
                  makeMarkup(item.documentation,
                             request.preferences.client.documentsInMarkdown));
}

/// Completion runs MLIR's parser up to the cursor, so it can crash too. With a
/// key of its own, that costs only the completions at this very place.
static ide::Completions completeSafely(const Request &request, Offset position,
                                       bool isAsked) {
  Document &document = request.getDocument();
  const Unit *unit = document.getSource().findUnit(position);
  if (!unit)
    return ide::complete(document, position, isAsked);

  UnitKey key = unit->key + 1 + (position - unit->range.begin);
  if (request.parser.isQuarantined(key))
    return {};
  request.parser.getObserver()->onBegin(key);
  ide::Completions completions = ide::complete(document, position, isAsked);
  request.parser.getObserver()->onEnd(key);
  return completions;
}

Error handleCompletion(Request &request, const CompletionParams &params) {
  Offset position = request.getOffset(params.position);
  ide::Completions found =
      completeSafely(request, position, !params.isTriggered);
  request.out.object([&] {
    request.out.attribute("isIncomplete", false);
    request.addObjects("items", found.items, [&](const ide::Completion &item) {
      addCompletion(request, item, found.range);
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
