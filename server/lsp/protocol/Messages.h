// What the front process and a worker say to each other. Each message has a
// `kind` in its header. A worker only ever answers the one job that it has.

#ifndef MEMLINT_SERVER_LSP_PROTOCOL_MESSAGES_H
#define MEMLINT_SERVER_LSP_PROTOCOL_MESSAGES_H

#include "server/worker/Channel.h"

namespace memlint::lsp {

enum class MessageKind {
  // To the worker.

  /// `file`, `uri`. The payload is the text.
  Open,
  /// `file`, `begin`, `end`. The payload replaces those bytes.
  Edit,
  /// `file`.
  Close,
  /// `method`, `params`, and `file` and `version` if it is about a file.
  Job,

  // From the worker, during a job.

  /// The payload is an error to show to the user.
  Problem,
  /// `percentage`. The payload describes the state of a search.
  Progress,

  // From the worker, to end a job.

  /// The payload is JSON.
  Result,
  /// `code`. The payload says why.
  Failure,
  /// The job needs an exact search, which would hold up the other jobs.
  NeedsSearch,
};

inline Message makeMessage(MessageKind kind, llvm::json::Object header = {},
                           std::string payload = {}) {
  header["kind"] = int(kind);
  return {std::move(header), std::move(payload)};
}

inline MessageKind getKind(const Message &message) {
  return MessageKind(message.header.getInteger("kind").value_or(-1));
}

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_PROTOCOL_MESSAGES_H
