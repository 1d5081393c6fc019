// One job, as its handler sees it in the worker. This is where byte offsets
// become the editor's lines and columns.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_REQUEST_H
#define MEMLINT_SERVER_LSP_HANDLERS_REQUEST_H

#include "analyses/engine/Document.h"
#include "analyses/ide/Annotations.h"
#include "server/lsp/Methods.h"
#include "server/lsp/Preferences.h"
#include "server/lsp/Protocol.h"

namespace memlint::lsp {

class Search;

/// The worker's copy of an open file.
struct WorkerFile {
  int64_t id = 0;
  std::string uri;
  /// Empty unless it is a file on this machine.
  std::string path;
  Document document;
  ide::MemoryLenses lenses;
  /// The configuration excludes it, so it gets no diagnostics.
  bool isExcluded = false;
};

/// Ends a job that the searching worker must do instead.
struct NeedsSearch : llvm::ErrorInfo<NeedsSearch> {
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  void log(llvm::raw_ostream &out) const override { out << "needs a search"; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }
};

class Request {
public:
  const llvm::json::Value &params;
  const Preferences &preferences;
  Parser &parser;
  IsCancelled isCancelled;
  /// Null in the worker that must stay responsive.
  Search *search = nullptr;
  /// Null if the method has no `uriPath`.
  WorkerFile *file = nullptr;
  int64_t version = 0;

  Document &getDocument() const { return file->document; }
  const SourceText &getText() const {
    return file->document.getSource().getText();
  }

  /// Brings the analyses up to date, unless the job is cancelled meanwhile.
  llvm::Error analyse() const;

  /// The options for planning an arena, or `NeedsSearch`. A plan that is about
  /// to be applied is the one that an earlier search showed, even a stopped
  /// one.
  llvm::Expected<FixOptions> getArenaOptions(bool willApply) const;

  llvm::Expected<Offset> readOffset(const llvm::Twine &path) const;
  llvm::Expected<TextRange> readRange(const llvm::Twine &path) const;

  llvm::json::Value encodePosition(Offset offset) const;
  llvm::json::Value encodeRange(TextRange range) const;
  llvm::json::Value encodeLocation(TextRange range) const;
  /// A `WorkspaceEdit`, which names the version if the editor can check it.
  llvm::json::Value encodeEdits(llvm::ArrayRef<TextEdit> edits) const;
  /// Names this very text, for an offer that the editor sends back later.
  llvm::json::Object makeStamp() const;
  /// The command that applies `arena` to the function at the offset.
  llvm::json::Value encodeArenaCommand(llvm::StringRef title,
                                       Offset offset) const;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_REQUEST_H
