// What the front process and a worker say to each other. Each message has a
// `kind` in its header. A worker only ever answers the one job that it has.

#ifndef MEMLINT_SERVER_LSP_PROTOCOL_MESSAGES_H
#define MEMLINT_SERVER_LSP_PROTOCOL_MESSAGES_H

#include "server/worker/Channel.h"

namespace memlint::lsp {

/// Each has a worker of its own, so that no job waits for a longer kind.
enum class WorkerRole {
  /// Gets every job first, and passes on those that would take long.
  Quick,
  /// Makes fixes in bulk, and the fixes and maps of large functions.
  Slow,
  /// Runs exact searches.
  Search,
};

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
  /// `role`. That worker must do the job instead.
  PassOn,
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
