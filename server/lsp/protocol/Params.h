// The parameters of each request and notification. They hold only the members
// that the server reads.

#ifndef MEMLINT_SERVER_LSP_PROTOCOL_PARAMS_H
#define MEMLINT_SERVER_LSP_PROTOCOL_PARAMS_H

#include "server/lsp/protocol/Protocol.h"

#include <vector>

namespace memlint::lsp {

struct Position : LineColumn {};

/// It never ends before it starts.
struct Range {
  Position start;
  Position end;
};

struct FileRef {
  std::string uri;
};

/// The very text that an offer was made for, as `Request::addStamp` names it.
struct Stamp : FileRef {
  std::optional<int64_t> version;
  std::optional<int64_t> file;
};

struct DocumentParams {
  FileRef textDocument;
};

struct PositionParams : DocumentParams {
  Position position;
};

struct RangeParams : DocumentParams {
  Range range;
};

struct ReferenceParams : PositionParams {
  bool includeDeclaration = true;
};

struct CompletionParams : PositionParams {
  /// The editor asks by itself, since a trigger character was typed.
  bool isTriggered = false;
};

struct RenameParams : PositionParams {
  std::string newName;
};

struct CodeActionParams : RangeParams {
  /// The kinds that are wanted; empty for any.
  std::vector<std::string> only;
  /// The user has opened a menu, and not just moved the cursor.
  bool isInvoked = false;
};

/// A code action that the editor sends back.
struct ResolveParams {
  struct Data : Stamp {
    std::string id;
    Range target;
    Range selection;
  };

  std::string title;
  Data data;
  /// All its members, which the answer repeats.
  llvm::json::Object action;
};

/// The one argument of `applyFixCommand`.
struct ApplyFixParams : Stamp {
  std::string id;
  Position position;
};

/// The one argument of `declareCommand`: an `ide::DeclarationOffer`.
struct DeclareParams : FileRef {
  std::string table;
  std::string name;
  std::string effect;
  uint64_t position = 0;
};

/// A lens that the editor sends back for its command.
struct LensParams {
  Range range;
  Stamp data;
};

struct MemoryMapParams : DocumentParams {
  std::optional<Position> position;
  std::optional<double> width;
  /// The editor draws the map itself.
  bool wantsScene = false;
};

/// Names a file on disk, which need not be open.
struct DiskFileParams {
  std::string uri;
};

struct NoParams {};

struct DidOpenParams {
  std::string uri;
  std::string text;
  std::optional<int64_t> version;
};

struct ContentChange {
  /// Nothing for the whole text.
  std::optional<Range> range;
  std::string text;
};

/// Without the changes, since a bad one still spoils the file that this names.
struct DidChangeParams {
  std::string uri;
  std::optional<int64_t> version;
};

struct WatchedFilesParams {
  std::vector<FileRef> changes;
};

bool fromJSON(const llvm::json::Value &, Position &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, Range &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, FileRef &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, Stamp &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, DocumentParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, PositionParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, RangeParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, ReferenceParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, CompletionParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, DeclareParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, LensParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, RenameParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, CodeActionParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, ResolveParams::Data &,
              llvm::json::Path);
bool fromJSON(const llvm::json::Value &, ResolveParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, ApplyFixParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, MemoryMapParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, DiskFileParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, NoParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, DidOpenParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, ContentChange &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, DidChangeParams &, llvm::json::Path);
bool fromJSON(const llvm::json::Value &, WatchedFilesParams &,
              llvm::json::Path);

/// For `workspace/executeCommand`, with any `ClientFeatures::commandSuffix`.
bool runsCommand(const llvm::json::Value &params, llvm::StringRef command);

/// Fails with `InvalidParams`, and names the member that is wrong.
template <typename Params>
llvm::Expected<Params> readParams(const llvm::json::Value &value,
                                  llvm::StringRef name = "params") {
  Params params;
  llvm::json::Path::Root root(name);
  if (fromJSON(value, params, root))
    return params;
  return makeError(ErrorCode::InvalidParams, toString(root.getError()));
}

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_PROTOCOL_PARAMS_H
