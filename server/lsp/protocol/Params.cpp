#include "server/lsp/protocol/Params.h"

using namespace llvm;
using json::ObjectMapper;
using json::Path;

namespace memlint::lsp {

/// Reads the members that `Params` inherits.
template <typename Base, typename Params>
static bool readBase(const json::Value &value, Params &params, Path path) {
  return fromJSON(value, static_cast<Base &>(params), path);
}

/// Reads a member of a member. Either may be missing.
template <typename T>
static bool readOptional(const json::Value &value, StringLiteral outer,
                         StringLiteral inner, T &result, Path path) {
  const json::Value &found = lookUp(lookUp(value, outer), inner);
  Path outerPath = path.field(outer);
  return found.getAsNull() || fromJSON(found, result, outerPath.field(inner));
}

bool runsCommand(const json::Value &params, StringRef command) {
  StringRef name = lookUp(params, "command").getAsString().value_or("");
  return name.split('@').first == command;
}

bool fromJSON(const json::Value &value, Position &position, Path path) {
  ObjectMapper object(value, path);
  int64_t line = 0, column = 0;
  if (!object || !object.map("line", line) || !object.map("character", column))
    return false;
  if (line < 0 || column < 0) {
    path.report("lines and characters count from 0");
    return false;
  }
  // Some editors say "the end" with the largest number that they have.
  position.line = std::min<int64_t>(line, INT32_MAX);
  position.column = std::min<int64_t>(column, INT32_MAX);
  return true;
}

bool fromJSON(const json::Value &value, Range &range, Path path) {
  ObjectMapper object(value, path);
  if (!object || !object.map("start", range.start) ||
      !object.map("end", range.end))
    return false;
  if (range.end < range.start)
    path.report("the range ends before it starts");
  return range.start <= range.end;
}

bool fromJSON(const json::Value &value, FileRef &file, Path path) {
  ObjectMapper object(value, path);
  return object && object.map("uri", file.uri);
}

bool fromJSON(const json::Value &value, Stamp &stamp, Path path) {
  ObjectMapper object(value, path);
  return readBase<FileRef>(value, stamp, path) &&
         object.map("version", stamp.version) && object.map("file", stamp.file);
}

bool fromJSON(const json::Value &value, DocumentParams &params, Path path) {
  ObjectMapper object(value, path);
  return object && object.map("textDocument", params.textDocument);
}

bool fromJSON(const json::Value &value, PositionParams &params, Path path) {
  return readBase<DocumentParams>(value, params, path) &&
         ObjectMapper(value, path).map("position", params.position);
}

bool fromJSON(const json::Value &value, RangeParams &params, Path path) {
  return readBase<DocumentParams>(value, params, path) &&
         ObjectMapper(value, path).map("range", params.range);
}

bool fromJSON(const json::Value &value, ReferenceParams &params, Path path) {
  return readBase<PositionParams>(value, params, path) &&
         readOptional(value, "context", "includeDeclaration",
                      params.includeDeclaration, path);
}

bool fromJSON(const json::Value &value, CompletionParams &params, Path path) {
  params.isTriggered = lookUp(value, "context.triggerKind") == 2;
  return readBase<PositionParams>(value, params, path);
}

bool fromJSON(const json::Value &value, RenameParams &params, Path path) {
  return readBase<PositionParams>(value, params, path) &&
         ObjectMapper(value, path).map("newName", params.newName);
}

bool fromJSON(const json::Value &value, CodeActionParams &params, Path path) {
  params.isInvoked = lookUp(value, "context.triggerKind") == 1;
  return readBase<RangeParams>(value, params, path) &&
         readOptional(value, "context", "only", params.only, path);
}

bool fromJSON(const json::Value &value, ResolveParams::Data &data, Path path) {
  ObjectMapper object(value, path);
  return readBase<Stamp>(value, data, path) && object.map("id", data.id) &&
         object.map("target", data.target) &&
         object.map("selection", data.selection);
}

bool fromJSON(const json::Value &value, ResolveParams &params, Path path) {
  ObjectMapper object(value, path);
  if (!object || !object.map("data", params.data) ||
      !object.map("title", params.title))
    return false;
  params.action = *value.getAsObject();
  return true;
}

bool fromJSON(const json::Value &value, ApplyFixParams &params, Path path) {
  if (!runsCommand(value, applyFixCommand)) {
    path.field("command").report("there is no such command");
    return false;
  }
  const json::Value &argument = lookUp(value, "arguments.0");
  Path arguments = path.field("arguments");
  ObjectMapper object(argument, arguments.index(0));
  return readBase<Stamp>(argument, params, arguments.index(0)) &&
         object.map("id", params.id) && object.map("position", params.position);
}

bool fromJSON(const json::Value &value, DeclareParams &params, Path path) {
  const json::Value &argument = lookUp(value, "arguments.0");
  Path arguments = path.field("arguments");
  ObjectMapper object(argument, arguments.index(0));
  return readBase<FileRef>(argument, params, arguments.index(0)) &&
         object.map("table", params.table) && object.map("name", params.name) &&
         object.map("effect", params.effect) &&
         object.mapOptional("position", params.position);
}

bool fromJSON(const json::Value &value, LensParams &params, Path path) {
  ObjectMapper object(value, path);
  return object && object.map("range", params.range) &&
         object.map("data", params.data);
}

bool fromJSON(const json::Value &value, MemoryMapParams &params, Path path) {
  params.wantsScene = lookUp(value, "format") == "scene";
  ObjectMapper object(value, path);
  return readBase<DocumentParams>(value, params, path) &&
         object.map("position", params.position) &&
         object.map("width", params.width);
}

bool fromJSON(const json::Value &value, DiskFileParams &params, Path path) {
  ObjectMapper object(value, path);
  return object && object.map("uri", params.uri);
}

bool fromJSON(const json::Value &, NoParams &, Path) { return true; }

bool fromJSON(const json::Value &value, DidOpenParams &params, Path path) {
  ObjectMapper item(lookUp(value, "textDocument"), path.field("textDocument"));
  return item && item.map("uri", params.uri) && item.map("text", params.text) &&
         item.map("version", params.version);
}

bool fromJSON(const json::Value &value, ContentChange &change, Path path) {
  ObjectMapper object(value, path);
  return object && object.map("text", change.text) &&
         object.map("range", change.range);
}

bool fromJSON(const json::Value &value, DidChangeParams &params, Path path) {
  ObjectMapper item(lookUp(value, "textDocument"), path.field("textDocument"));
  return item && item.map("uri", params.uri) &&
         item.map("version", params.version);
}

bool fromJSON(const json::Value &value, WatchedFilesParams &params, Path path) {
  ObjectMapper object(value, path);
  return object && object.mapOptional("changes", params.changes);
}

} // namespace memlint::lsp
