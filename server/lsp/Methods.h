// The table of the jobs that a worker does.

#ifndef MEMLINT_SERVER_LSP_METHODS_H
#define MEMLINT_SERVER_LSP_METHODS_H

#include "server/lsp/protocol/Params.h"

namespace memlint::lsp {

class Request;

/// What an edit does to a job that has not been answered yet.
enum class OnEdit {
  /// It is answered for the older text.
  Finish,
  /// It gives way to other jobs, and is answered for the text as it then is.
  Follow,
  /// Another job takes its place.
  Drop,
  /// Its edits must never be applied to a newer text. It finishes if they carry
  /// their version, and is refused otherwise.
  Guard,
  /// It takes up an offer that no longer holds.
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

/// Editors hide its errors.
const Method &getResolveMethod();

/// Null for a method that is not in the table.
const Method *findMethod(llvm::StringRef name);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_METHODS_H
