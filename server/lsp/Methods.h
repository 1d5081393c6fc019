// The table of the jobs that a worker does.

#ifndef MEMLINT_SERVER_LSP_METHODS_H
#define MEMLINT_SERVER_LSP_METHODS_H

#include "server/lsp/protocol/Params.h"

namespace memlint::lsp {

class Request;

/// What an edit does to a job that has not been answered yet.
enum class OnEdit {
  /// The user asked about the older text, and gets that answer.
  Finish,
  /// The editor asks again by itself, so the job is dropped.
  Drop,
  /// The job yields edits, which must never be applied to a newer text.
  Refuse,
};

/// The open file that a request is about.
struct Subject {
  /// Nothing if it needs none.
  std::optional<std::string> uri;
  /// For a request that takes up an offer, which must still hold.
  std::optional<Stamp> stamp;
};

struct Method {
  llvm::StringLiteral name;
  OnEdit onEdit;
  /// In the front process. It fails if any parameter is wrong.
  llvm::Expected<Subject> (*findSubject)(const llvm::json::Value &params);
  /// In a worker. Writes the result to `Request::out`, which an error discards.
  llvm::Error (*handle)(Request &, const llvm::json::Value &params);
};

/// Its result is the parameters of the notification of the same name.
const Method &getDiagnosticsMethod();
/// Its result is the parameters of a `workspace/applyEdit` request.
const Method &getCommandMethod();

/// It may take long, and gives way to any other job.
const Method &getLensMethod();

/// Null for a method that is not in the table.
const Method *findMethod(llvm::StringRef name);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_METHODS_H
