// JSON-RPC on stdin and stdout.
//
// llvm::lsp::JSONTransport does not serve here: it blocks while it reads, hides
// request ids, and meets a malformed message with silence or by stopping.

#ifndef MEMLINT_SERVER_LSP_TRANSPORT_H
#define MEMLINT_SERVER_LSP_TRANSPORT_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>

namespace memlint::lsp {

/// Room for a file of the largest size, with its JSON escapes.
constexpr uint64_t maxMessageBytes = uint64_t(2) << 30;
/// The JSON parser recurses, and real messages nest about ten deep.
constexpr unsigned maxMessageDepth = 200;

/// Cuts a stream of bytes into messages.
class MessageReader {
public:
  explicit MessageReader(bool isDelimited) : isDelimited(isDelimited) {}

  void append(llvm::StringRef bytes);
  /// The input has ended, which also ends a delimited message.
  void finish();

  /// The next message or, in place of a bad one, an `LSPError`. Nothing until
  /// all of it has arrived.
  std::optional<llvm::Expected<llvm::json::Value>> next();

private:
  std::optional<llvm::StringRef> takeLine();
  std::optional<llvm::Expected<llvm::json::Value>> nextDelimited();
  llvm::Error readHeaderLine(llvm::StringRef line);
  void dropConsumed();

  bool isDelimited;
  std::string buffer;
  size_t consumed = 0;

  std::optional<uint64_t> contentLength;
  bool hasHeader = false;
  bool isInBody = false;
  /// What is left of a message that was refused for its size.
  uint64_t bytesToSkip = 0;
  std::string delimitedBody;
};

class MessageWriter {
public:
  MessageWriter(llvm::raw_ostream &out, bool isPretty)
      : out(out), isPretty(isPretty) {}

  void reply(const llvm::json::Value &id,
             llvm::Expected<llvm::json::Value> result);
  void notify(llvm::StringRef method, const llvm::json::Value &params);
  void call(int64_t id, llvm::StringRef method,
            const llvm::json::Value &params);

  // These take JSON text from the worker, which is passed on unparsed.
  void replyWithText(const llvm::json::Value &id, llvm::StringRef result);
  void notifyWithText(llvm::StringRef method, llvm::StringRef params);

private:
  void write(llvm::json::Object envelope, llvm::StringRef key,
             llvm::StringRef valueText);

  llvm::raw_ostream &out;
  bool isPretty;
};

/// The `error` member of a response.
llvm::json::Object encodeError(llvm::Error error);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_TRANSPORT_H
