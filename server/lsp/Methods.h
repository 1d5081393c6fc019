// The table of the jobs that a worker does.

#ifndef MEMLINT_SERVER_LSP_METHODS_H
#define MEMLINT_SERVER_LSP_METHODS_H

#include "llvm/Support/Error.h"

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

struct Method {
  llvm::StringLiteral name;
  /// Writes the result to `Request::out`, which an error discards.
  llvm::Error (*handle)(Request &);
  OnEdit onEdit;
  /// Where the parameters name an open file. Empty if they need none.
  llvm::StringLiteral uriPath = "textDocument.uri";
  /// Where they hold a `Request::addStamp` that must still be true, if they
  /// do.
  llvm::StringLiteral stampPath = "";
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
