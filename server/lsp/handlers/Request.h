// One job, as its handler sees it in the worker. This is where byte offsets
// become the editor's lines and columns.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_REQUEST_H
#define MEMLINT_SERVER_LSP_HANDLERS_REQUEST_H

#include "analyses/engine/Document.h"
#include "analyses/ide/Annotations.h"
#include "server/config/FileBaseline.h"
#include "server/lsp/protocol/Messages.h"
#include "server/lsp/protocol/Params.h"
#include "server/lsp/protocol/Preferences.h"

#include <ctime>

namespace memlint::lsp {

class SearchMemory;

/// The worker's copy of an open file.
struct WorkerFile {
  int64_t id = 0;
  std::string uri;
  /// Empty unless it is a file on this machine.
  std::string path;
  Document document;
  ide::MemoryLenses lenses;
  FileBaseline baseline;
  /// The configuration excludes it, so it gets no diagnostics.
  bool isExcluded = false;
  /// It has had a configuration without an error.
  bool isConfigured = false;
};

/// Ends a job that another worker must do instead.
struct NeedsWorker : llvm::ErrorInfo<NeedsWorker> {
  explicit NeedsWorker(WorkerRole role) : role(role) {}

  WorkerRole role;
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  void log(llvm::raw_ostream &out) const override {
    out << "needs another worker";
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }
};

inline llvm::Error makeCancelledError() {
  return makeError(ErrorCode::RequestCancelled, "the request was cancelled");
}

class Request {
public:
  /// A tree of `json::Value`s would take ten times as long for a large file.
  llvm::json::OStream &out;
  const Preferences &preferences;
  Parser &parser;
  IsCancelled isCancelled;
  WorkerRole role = WorkerRole::Quick;
  /// Null unless the role is `Search`.
  SearchMemory *search = nullptr;
  /// Null if the method is about no open file.
  WorkerFile *file = nullptr;
  int64_t version = 0;

  Document &getDocument() const { return file->document; }
  const SourceText &getText() const {
    return file->document.getSource().getText();
  }

  /// Brings the analyses up to date, unless the job is cancelled meanwhile.
  llvm::Error analyse() const;

  /// The options for planning an arena, or `NeedsWorker`. A plan that is about
  /// to be applied is the one that an earlier search showed, even a stopped
  /// one.
  llvm::Expected<FixOptions> getArenaOptions(bool willApply) const;

  /// The size of the function at the offset, or 0.
  Offset getUnitSize(Offset offset) const;
  /// Passes the job on if parsing and analysing this much would hold up typing.
  llvm::Error expectWork(uint64_t bytes) const;

  /// Whether a fix at the offset can be built and checked on every keystroke.
  bool isQuickToCheck(Offset offset) const;

  /// The file that a `loc()` names, from this file's folder. It may not exist,
  /// and is empty if this file has no folder.
  std::string getPath(const Origin &origin) const;

  Offset getOffset(Position position) const;
  TextRange getRange(Range range) const;

  // These add members to the object that is open in `out`.

  void addPosition(llvm::StringRef key, Offset offset) const;
  void addRange(llvm::StringRef key, TextRange range) const;
  /// Those of a `Location`.
  void addLocation(TextRange range) const;
  void addLocation(const Origin &origin) const;
  /// Those of a `WorkspaceEdit`, with the version if the editor can check it.
  void addEdits(llvm::ArrayRef<TextEdit> edits) const;
  /// Those that name this very text, in an offer that the editor sends back.
  void addStamp() const;
  /// The command that applies `arena` to the function at the offset.
  void addArenaCommand(llvm::StringRef key, llvm::StringRef title,
                       Offset offset) const;

  /// Writes an array with one object for each item.
  template <typename Items, typename AddMembers>
  void writeObjects(const Items &items, AddMembers addMembers) const {
    out.array([&] {
      for (const auto &item : items)
        out.object([&] { addMembers(item); });
    });
  }

  template <typename Items, typename AddMembers>
  void addObjects(llvm::StringRef key, const Items &items,
                  AddMembers addMembers) const {
    out.attributeBegin(key);
    writeObjects(items, addMembers);
    out.attributeEnd();
  }
};

/// Stops the work on fixes when the job is cancelled. In the quick worker, it
/// also stops work that turns out longer than its size suggested.
class FixWatch {
public:
  explicit FixWatch(const Request &request) : request(request) {}

  /// For the engine to poll.
  IsCancelled getPoll() {
    return [this] { return mustStop(); };
  }
  bool mustStop();
  /// An error if the work was stopped. Its results are then not to be used.
  llvm::Error finish() const;

private:
  const Request &request;
  std::clock_t start = std::clock();
  bool wasStopped = false;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_REQUEST_H
