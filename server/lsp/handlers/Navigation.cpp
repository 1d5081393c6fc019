#include "analyses/ide/Navigation.h"
#include "analyses/ide/Completion.h"
#include "analyses/ide/Hover.h"
#include "analyses/ide/Outline.h"
#include "server/lsp/handlers/Handlers.h"

using namespace llvm;

namespace memlint::lsp {

Response handleHover(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  std::optional<ide::Hover> hover =
      ide::findHover(request.getDocument(), *position);
  if (!hover)
    return nullptr;
  return json::Object{{"range", request.encodeRange(hover->range)},
                      {"contents", json::Object{{"kind", "markdown"},
                                                {"value", hover->markdown}}}};
}

Response handleDefinition(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  json::Array locations;
  if (auto range = ide::findDefinition(request.getDocument(), *position))
    locations.push_back(request.encodeLocation(*range));
  return locations;
}

Response handleReferences(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  bool includeDefinition = lookUp(request.params, "context.includeDeclaration")
                               .getAsBoolean()
                               .value_or(true);
  json::Array locations;
  for (TextRange range :
       ide::findReferences(request.getDocument(), *position, includeDefinition))
    locations.push_back(request.encodeLocation(range));
  return locations;
}

Response handleHighlight(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  json::Array highlights;
  for (auto [range, kind] :
       ide::findHighlights(request.getDocument(), *position))
    highlights.push_back(json::Object{{"range", request.encodeRange(range)},
                                      {"kind", int(kind)}});
  return highlights;
}

Response handlePrepareRename(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  Expected<TextRange> name =
      ide::prepareRename(request.getDocument(), *position);
  if (!name)
    return name.takeError();
  return request.encodeRange(*name);
}

Response handleRename(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  Expected<StringRef> newName = readString(request.params, "newName");
  if (!newName)
    return newName.takeError();
  auto edits = ide::rename(request.getDocument(), *position, *newName);
  if (!edits)
    return edits.takeError();
  return request.encodeEdits(*edits);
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

Response handleCompletion(Request &request) {
  Expected<Offset> position = request.readOffset("position");
  if (!position)
    return position.takeError();
  json::Array items;
  for (const ide::Completion &completion : completeSafely(request, *position))
    items.push_back(encodeCompletion(completion, request.preferences.client));
  return json::Object{{"isIncomplete", false}, {"items", std::move(items)}};
}

static json::Array encodeSymbolTree(const Request &request,
                                    ArrayRef<ide::OutlineSymbol> symbols) {
  json::Array tree;
  for (const ide::OutlineSymbol &symbol : symbols) {
    json::Object encoded{
        {"name", symbol.name},
        {"kind", int(symbol.kind)},
        {"range", request.encodeRange(symbol.range)},
        {"selectionRange", request.encodeRange(symbol.selection)}};
    if (!symbol.detail.empty())
      encoded["detail"] = symbol.detail;
    if (!symbol.children.empty())
      encoded["children"] = encodeSymbolTree(request, symbol.children);
    tree.push_back(std::move(encoded));
  }
  return tree;
}

static void encodeSymbolList(const Request &request,
                             ArrayRef<ide::OutlineSymbol> symbols,
                             const std::string &container, json::Array &list) {
  for (const ide::OutlineSymbol &symbol : symbols) {
    list.push_back(
        json::Object{{"name", symbol.name},
                     {"kind", int(symbol.kind)},
                     {"location", request.encodeLocation(symbol.range)},
                     {"containerName", container}});
    encodeSymbolList(request, symbol.children, symbol.name, list);
  }
}

Response handleSymbols(Request &request) {
  std::vector<ide::OutlineSymbol> outline =
      ide::getOutline(request.getDocument());
  if (request.preferences.client.nestsSymbols)
    return encodeSymbolTree(request, outline);
  json::Array list;
  encodeSymbolList(request, outline, "", list);
  return list;
}

Response handleFolding(Request &request) {
  json::Array ranges;
  for (auto [range, kind] : ide::getFolds(request.getDocument())) {
    json::Object encoded{{"startLine", request.getText().getLine(range.begin)},
                         {"endLine", request.getText().getLine(range.end)}};
    if (kind != ide::Fold::Kind::Code)
      encoded["kind"] = kind == ide::Fold::Kind::Comment ? "comment" : "region";
    ranges.push_back(std::move(encoded));
  }
  return ranges;
}

} // namespace memlint::lsp
