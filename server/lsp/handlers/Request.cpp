#include "server/lsp/handlers/Request.h"

#include "server/lsp/Search.h"

using namespace llvm;

namespace memlint::lsp {

Error Request::analyse() const {
  // Cancelling a search only ends the search, which still needs the analyses.
  if (getDocument().update(search ? IsCancelled() : isCancelled))
    return Error::success();
  return makeError(ErrorCode::RequestCancelled, "the request was cancelled");
}

Expected<FixOptions> Request::getArenaOptions(bool willApply) const {
  FixOptions options = getDocument().getFixOptions();
  if (options.plan.packing.algorithm != planning::Algorithm::Exact)
    return options;
  if (!search)
    return make_error<NeedsSearch>();
  search->attach(options.plan.packing, /*acceptsStopped=*/willApply);
  return options;
}

Expected<Offset> Request::readOffset(const Twine &path) const {
  Expected<LineColumn> position = readPosition(params, path);
  if (!position)
    return position.takeError();
  return getText().getOffset(*position, preferences.client.columnUnit);
}

Expected<TextRange> Request::readRange(const Twine &path) const {
  TextRange range;
  if (Error error = readOffset(path + ".start").moveInto(range.begin))
    return error;
  if (Error error = readOffset(path + ".end").moveInto(range.end))
    return error;
  if (range.end < range.begin)
    return makeError(ErrorCode::InvalidParams,
                     "'" + path + "' ends before it starts");
  return range;
}

json::Value Request::encodePosition(Offset offset) const {
  // The error of a unit that crashed was read from a dying process.
  offset = std::min(offset, getText().size());
  LineColumn position =
      getText().getPosition(offset, preferences.client.columnUnit);
  return json::Object{{"line", position.line}, {"character", position.column}};
}

json::Value Request::encodeRange(TextRange range) const {
  return json::Object{{"start", encodePosition(range.begin)},
                      {"end", encodePosition(range.end)}};
}

json::Value Request::encodeLocation(TextRange range) const {
  return json::Object{{"uri", file->uri}, {"range", encodeRange(range)}};
}

json::Value Request::encodeEdits(ArrayRef<TextEdit> edits) const {
  // LSP wants the insertions at an offset before the replacement there.
  std::vector<TextEdit> ordered = edits;
  std::ranges::stable_sort(ordered, {}, &TextEdit::range);
  json::Array encoded;
  for (TextEdit &edit : ordered)
    encoded.push_back(json::Object{{"range", encodeRange(edit.range)},
                                   {"newText", std::move(edit.text)}});

  if (!preferences.client.versionsEdits)
    return json::Object{
        {"changes", json::Object{{file->uri, std::move(encoded)}}}};
  json::Array changes;
  changes.push_back(json::Object{
      {"textDocument", json::Object{{"uri", file->uri}, {"version", version}}},
      {"edits", std::move(encoded)}});
  return json::Object{{"documentChanges", std::move(changes)}};
}

json::Object Request::makeStamp() const {
  return json::Object{
      {"uri", file->uri}, {"version", version}, {"file", file->id}};
}

json::Value Request::encodeArenaCommand(StringRef title, Offset offset) const {
  json::Object argument = makeStamp();
  argument["id"] = getFix(FixId::Arena).name;
  argument["position"] = encodePosition(offset);
  json::Array arguments;
  arguments.push_back(std::move(argument));
  return json::Object{{"title", title.str()},
                      {"command", applyFixCommand},
                      {"arguments", std::move(arguments)}};
}

} // namespace memlint::lsp
