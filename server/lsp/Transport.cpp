#include "server/lsp/Transport.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/LSP/Protocol.h"

using namespace llvm;
using llvm::lsp::ErrorCode;
using llvm::lsp::Logger;
using llvm::lsp::LSPError;

namespace memlint::lsp {

/// The offset of the quote that closes a string, given where its text starts.
static size_t findClosingQuote(StringRef text, size_t from) {
  for (size_t quote = text.find('"', from); quote != StringRef::npos;
       quote = text.find('"', quote + 1)) {
    size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote);
    if (backslashes % 2 == 0)
      return quote;
  }
  return text.size();
}

static bool nestsTooDeeply(StringRef text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"')
      at = findClosingQuote(text, at + 1);
    else if (text[at] == '[' || text[at] == '{')
      ++depth;
    else if (text[at] == ']' || text[at] == '}')
      --depth;
    if (depth > int(maxMessageDepth))
      return true;
  }
  return false;
}

/// Some editors send a file's bytes as they are. One `?` for each stray byte
/// keeps every column where the editor has it, in either encoding.
static void maskInvalidUtf8(MutableArrayRef<char> text) {
  if (json::isUTF8(StringRef(text.data(), text.size())))
    return;
  const auto *begin = reinterpret_cast<const UTF8 *>(text.data());
  const UTF8 *at = begin;
  while (!isLegalUTF8String(&at, begin + text.size()))
    text[at - begin] = '?';
}

static Expected<json::Value> parseBody(MutableArrayRef<char> body) {
  StringRef text(body.data(), body.size());
  Logger::debug("<<< {0}", text);
  if (nestsTooDeeply(text))
    return make_error<LSPError>(
        formatv("the message nests more than {0} levels deep", maxMessageDepth),
        ErrorCode::InvalidRequest);

  Expected<json::Value> value = json::parse(text);
  if (value)
    return value;
  consumeError(value.takeError());
  maskInvalidUtf8(body);
  value = json::parse(text);
  if (value)
    return value;
  return make_error<LSPError>("the message is not JSON: " +
                                  toString(value.takeError()),
                              ErrorCode::ParseError);
}

void MessageReader::append(StringRef bytes) {
  uint64_t skipped = std::min<uint64_t>(bytesToSkip, bytes.size());
  bytesToSkip -= skipped;
  buffer.append(bytes.drop_front(skipped));
}

void MessageReader::finish() {
  if (isDelimited)
    buffer += "\n// -----\n";
}

/// Also gives back the room that a large message took.
void MessageReader::dropConsumed() {
  if (consumed > 0)
    std::string(buffer, std::exchange(consumed, 0)).swap(buffer);
}

std::optional<StringRef> MessageReader::takeLine() {
  size_t end = buffer.find('\n', consumed);
  if (end == std::string::npos) {
    dropConsumed();
    return std::nullopt;
  }
  return StringRef(buffer).slice(std::exchange(consumed, end + 1), end).trim();
}

std::optional<Expected<json::Value>> MessageReader::nextDelimited() {
  while (std::optional<StringRef> line = takeLine()) {
    if (*line == "// -----" && !delimitedBody.empty()) {
      std::string body = std::exchange(delimitedBody, {});
      return parseBody({body.data(), body.size()});
    }
    if (!line->starts_with("//"))
      delimitedBody += *line;
  }
  return std::nullopt;
}

Error MessageReader::readHeaderLine(StringRef line) {
  // Looking past the start of the line finds the next message again after one
  // whose length was wrong or missing.
  constexpr StringLiteral name = "Content-Length:";
  if (size_t at = line.rfind_insensitive(name); at != StringRef::npos) {
    uint64_t length = 0;
    if (!line.drop_front(at + name.size()).trim().getAsInteger(10, length))
      contentLength = length;
  }
  if (!line.empty()) {
    hasHeader = true;
    return Error::success();
  }
  if (!std::exchange(hasHeader, false))
    return Error::success();

  if (!contentLength)
    return make_error<LSPError>("the message has no valid Content-Length",
                                ErrorCode::ParseError);
  if (*contentLength > maxMessageBytes) {
    uint64_t length = *std::exchange(contentLength, std::nullopt);
    uint64_t arrived = std::min<uint64_t>(length, buffer.size() - consumed);
    consumed += arrived;
    bytesToSkip = length - arrived;
    return make_error<LSPError>(
        formatv("the message has {0} bytes, and the limit is {1} GiB", length,
                maxMessageBytes >> 30),
        ErrorCode::InvalidRequest);
  }
  isInBody = true;
  return Error::success();
}

std::optional<Expected<json::Value>> MessageReader::next() {
  if (isDelimited)
    return nextDelimited();

  while (!isInBody) {
    std::optional<StringRef> line = takeLine();
    if (!line) {
      // Input with no line ends must not fill the memory.
      constexpr size_t longestHeaderLine = 4096;
      if (buffer.size() > longestHeaderLine)
        buffer.erase(0, buffer.size() - longestHeaderLine);
      return std::nullopt;
    }
    if (Error error = readHeaderLine(*line))
      return Expected<json::Value>(std::move(error));
  }

  size_t length = *contentLength;
  if (buffer.size() - consumed < length) {
    dropConsumed();
    // With room for the read that overshoots, so that nothing is copied.
    buffer.reserve(length + (1 << 20));
    return std::nullopt;
  }
  isInBody = false;
  contentLength.reset();
  Expected<json::Value> message = parseBody({&buffer[consumed], length});
  consumed += length;
  if (consumed > buffer.size() / 2)
    dropConsumed();
  return message;
}

static std::string toText(const json::Value &value) {
  return formatv("{0}", value);
}

json::Object encodeError(Error error) {
  ErrorCode code = ErrorCode::RequestFailed;
  std::string message;
  handleAllErrors(
      std::move(error),
      [&](const LSPError &known) {
        code = known.code;
        message = known.message;
      },
      [&](const ErrorInfoBase &other) { message = other.message(); });
  return json::Object{{"code", int(code)}, {"message", std::move(message)}};
}

void MessageWriter::write(json::Object envelope, StringRef key,
                          StringRef valueText) {
  envelope["jsonrpc"] = "2.0";
  std::string text = toText(std::move(envelope));
  text.pop_back();
  text += (",\"" + key + "\":").str();
  text.reserve(text.size() + valueText.size() + 1);
  text += valueText;
  text += '}';
  if (isPretty)
    text = formatv("{0:2}\n", cantFail(json::parse(text)));

  out << "Content-Length: " << text.size() << "\r\n\r\n" << text;
  out.flush();
  Logger::debug(">>> {0}", text);
}

void MessageWriter::reply(const json::Value &id, Expected<json::Value> result) {
  if (result)
    return replyWithText(id, toText(*result));
  std::string error = toText(encodeError(result.takeError()));
  Logger::info("--> reply({0}): {1}", id, error);
  write(json::Object{{"id", id}}, "error", error);
}

void MessageWriter::replyWithText(const json::Value &id, StringRef result) {
  Logger::info("--> reply({0})", id);
  write(json::Object{{"id", id}}, "result", result);
}

void MessageWriter::notify(StringRef method, const json::Value &params) {
  notifyWithText(method, toText(params));
}

void MessageWriter::notifyWithText(StringRef method, StringRef params) {
  Logger::info("--> {0}", method);
  write(json::Object{{"method", method}}, "params", params);
}

void MessageWriter::call(int64_t id, StringRef method,
                         const json::Value &params) {
  Logger::info("--> {0}({1})", method, id);
  if (params.getAsNull())
    return write(json::Object{{"id", id}}, "method", toText(method));
  write(json::Object{{"id", id}, {"method", method}}, "params", toText(params));
}

} // namespace memlint::lsp
