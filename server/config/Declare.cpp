#include "server/config/Declare.h"

#include "server/config/Config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace memlint {

/// Takes a string or a single character from valid JSON with comments.
static StringRef takeToken(StringRef &text) {
  for (text = text.ltrim(); text.starts_with("/"); text = text.ltrim()) {
    StringRef closer = text.starts_with("/*") ? "*/" : "\n";
    text = text.substr(std::min(text.find(closer, 2), text.size()) +
                       closer.size());
  }
  size_t size = 1;
  if (text.starts_with("\"")) {
    while (size < text.size() && text[size] != '"')
      size += text[size] == '\\' ? 2 : 1;
    ++size;
  }
  StringRef token = text.take_front(size);
  text = text.drop_front(token.size());
  return token;
}

/// The text after the `{` of the top-level key's object, if there is one.
static std::optional<StringRef> findObject(StringRef members, StringRef key) {
  for (unsigned depth = 1; depth > 0 && !members.empty();) {
    StringRef token = takeToken(members), rest = members;
    if (depth == 1 && token == key && takeToken(rest) == ":" &&
        takeToken(rest) == "{")
      return rest;
    depth += (token == "{") - (token == "}");
  }
  return std::nullopt;
}

static std::string insertEntry(StringRef text, StringRef table,
                               const std::string &entry) {
  StringRef newline = text.contains("\r\n") ? "\r\n" : "\n";
  StringRef root = text;
  while (!root.empty() && takeToken(root) != "{") {
  }
  std::string key = formatv("{0}", json::Value(table));
  std::optional<StringRef> object = findObject(root, key);
  StringRef after = object.value_or(root), rest = after;
  StringRef before = text.drop_back(after.size());
  std::string added = (newline + "    " + entry).str();
  if (!object)
    added = (newline + "  " + key + ": {" + added + newline + "  }").str();
  if (takeToken(rest) != "}")
    added += ",";
  else if (after.starts_with("}"))
    added += (newline + (object ? "  " : "")).str();
  return (before + added + after).str();
}

Error addDeclaration(StringRef path, StringRef table, StringRef name,
                     StringRef value) {
  std::string text = "{}\n";
  if (sys::fs::exists(path)) {
    if (Error error = readConfig(path).takeError())
      return error;
    auto buffer = MemoryBuffer::getFile(path);
    if (!buffer)
      return createFileError(path, buffer.getError());
    text = (*buffer)->getBuffer();
  }
  text =
      insertEntry(text, table, formatv("{0}: {1}", json::Value(name), value));
  if (Error error = parseConfig(text, path).takeError())
    return error;
  // A link stays a link.
  SmallString<256> target;
  if (sys::fs::real_path(path, target))
    target = path;
  return writeToOutput(target, [&](raw_ostream &out) {
    out << text;
    return Error::success();
  });
}

} // namespace memlint
