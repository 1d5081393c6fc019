#include "server/lsp/handlers/Request.h"

#include "server/lsp/handlers/SearchMemory.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::lsp {

Error Request::analyse() const {
  // Cancelling a search only ends the search, which still needs the analyses.
  if (getDocument().update(search ? IsCancelled() : isCancelled))
    return Error::success();
  return makeCancelledError();
}

Expected<FixOptions> Request::getArenaOptions(bool willApply) const {
  FixOptions options = getDocument().getFixOptions();
  if (options.plan.packing.algorithm != packing::Algorithm::Exact)
    return options;
  if (!search)
    return make_error<NeedsWorker>(WorkerRole::Search);
  search->attach(options.plan.packing, /*acceptsStopped=*/willApply);
  return options;
}

Offset Request::getUnitSize(Offset offset) const {
  const Unit *unit = getDocument().getSource().findUnit(offset);
  return unit ? unit->range.size() : 0;
}

Error Request::expectWork(uint64_t bytes) const {
  constexpr uint64_t maxBytes = 256 << 10;
  if (role == WorkerRole::Quick && bytes > maxBytes)
    return make_error<NeedsWorker>(WorkerRole::Slow);
  return Error::success();
}

bool Request::isQuickToCheck(Offset offset) const {
  constexpr Offset maxBytes = 32 << 10;
  return getUnitSize(offset) <= maxBytes;
}

/// The clock decides only which worker answers, never what the answer is.
bool FixWatch::mustStop() {
  constexpr std::clock_t maxTicks = CLOCKS_PER_SEC / 10;
  // Cancelling a search only ends the search, whose plan is still wanted.
  wasStopped |= !request.search && request.isCancelled();
  wasStopped |=
      request.role == WorkerRole::Quick && std::clock() - start > maxTicks;
  return wasStopped;
}

Error FixWatch::finish() const {
  if (!wasStopped)
    return Error::success();
  return request.isCancelled() ? makeCancelledError()
                               : make_error<NeedsWorker>(WorkerRole::Slow);
}

Offset Request::getOffset(Position position) const {
  return getText().getOffset(position, preferences.client.columnUnit);
}

TextRange Request::getRange(Range range) const {
  return {getOffset(range.start), getOffset(range.end)};
}

void Request::addPosition(StringRef key, Offset offset) const {
  // The error of a unit that crashed was read from a dying process.
  offset = std::min(offset, getText().size());
  LineColumn position =
      getText().getPosition(offset, preferences.client.columnUnit);
  out.attributeObject(key, [&] {
    out.attribute("line", position.line);
    out.attribute("character", position.column);
  });
}

void Request::addRange(StringRef key, TextRange range) const {
  out.attributeObject(key, [&] {
    addPosition("start", range.begin);
    addPosition("end", range.end);
  });
}

void Request::addLocation(TextRange range) const {
  out.attribute("uri", StringRef(file->uri));
  addRange("range", range);
}

void Request::addLocation(const Origin &origin) const {
  auto fromZero = [](unsigned n) {
    return int(std::clamp<unsigned>(n, 1, INT32_MAX)) - 1;
  };
  llvm::lsp::Position position(fromZero(origin.line), fromZero(origin.column));
  out.attribute("uri", getUri(getPath(origin)).value_or(file->uri));
  out.attribute("range", llvm::lsp::Range(position));
}

std::string Request::getPath(const Origin &origin) const {
  SmallString<128> path;
  if (!sys::path::is_absolute(origin.file))
    path = sys::path::parent_path(file->path);
  sys::path::append(path, origin.file);
  sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return sys::path::is_absolute(path) ? path.str().str() : "";
}

void Request::addEdits(ArrayRef<TextEdit> edits) const {
  // LSP wants the insertions at an offset before the replacement there.
  std::vector<TextEdit> ordered = edits;
  std::ranges::stable_sort(ordered, {}, &TextEdit::range);
  auto addList = [&](StringRef key) {
    addObjects(key, ordered, [&](const TextEdit &edit) {
      addRange("range", edit.range);
      out.attribute("newText", edit.text);
    });
  };

  if (!preferences.client.versionsEdits)
    return out.attributeObject("changes", [&] { addList(file->uri); });
  out.attributeArray("documentChanges", [&] {
    out.object([&] {
      out.attribute("textDocument",
                    json::Object{{"uri", file->uri}, {"version", version}});
      addList("edits");
    });
  });
}

void Request::addStamp() const {
  out.attribute("uri", StringRef(file->uri));
  out.attribute("version", version);
  out.attribute("file", file->id);
}

void Request::addArenaCommand(StringRef key, StringRef title,
                              Offset offset) const {
  out.attributeObject(key, [&] {
    out.attribute("title", title);
    out.attribute("command",
                  applyFixCommand.str() + preferences.client.commandSuffix);
    out.attributeArray("arguments", [&] {
      out.object([&] {
        addStamp();
        out.attribute("id", getFix(FixId::Arena).name);
        addPosition("position", offset);
      });
    });
  });
}

} // namespace memlint::lsp
