// The front process's copy of a file that the editor has open. From it, a new
// worker gets the whole text, and a running one only the edits.

#ifndef MEMLINT_SERVER_LSP_OPENFILE_H
#define MEMLINT_SERVER_LSP_OPENFILE_H

#include "analyses/text/SourceText.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <deque>
#include <string>

namespace memlint::lsp {

/// A file as it was at one moment.
struct FileVersion {
  SourceText text;
  /// As the editor numbers it.
  int64_t number = 0;
  /// How many edits led to it.
  uint64_t editCount = 0;
};

class OpenFile {
public:
  /// `id` tells it from an earlier file of the same URI.
  OpenFile(int64_t id, std::string uri, int64_t version, std::string text)
      : id(id), uri(std::move(uri)),
        current{SourceText(std::move(text)), version} {}

  int64_t getId() const { return id; }
  const std::string &getUri() const { return uri; }
  const FileVersion &getCurrent() const { return current; }

  /// Applies the `contentChanges` of a notification, up to the first bad one.
  llvm::Error change(int64_t version, const llvm::json::Value &changes,
                     ColumnUnit unit);

  /// False after a bad change, until the editor sends the whole text again.
  /// Edits for a text that the editor may not have would corrupt the file.
  bool isInSync() const { return inSync; }

  /// Whether the editor has been told to apply a fix to the current version. It
  /// may not have done so yet, and would then put a second one at stale
  /// offsets.
  bool hasTakenFix() const { return takenFix; }
  void setTakenFix(bool isTaken) { takenFix = isTaken; }

  /// Removes and returns the edits that lead from the version last asked for to
  /// this one.
  std::vector<TextEdit> takeEditsUpTo(const FileVersion &version);

private:
  llvm::Expected<TextEdit> readChange(const llvm::json::Value &value,
                                      ColumnUnit unit);

  int64_t id;
  std::string uri;
  FileVersion current;
  bool inSync = true;
  bool takenFix = false;
  std::deque<TextEdit> untakenEdits;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_OPENFILE_H
