// Relates the offsets of a text before some edits to those after them.

#ifndef MEMLINT_ANALYSES_TEXT_EDITMAP_H
#define MEMLINT_ANALYSES_TEXT_EDITMAP_H

#include "analyses/text/Text.h"

#include <optional>
#include <vector>

namespace memlint {

class EditMap {
public:
  /// The text at `before` has become the text at `after`.
  struct Change {
    TextRange before;
    TextRange after;
  };

  EditMap() = default;
  /// The edits are sorted and do not overlap. Each becomes one change.
  explicit EditMap(llvm::ArrayRef<TextEdit> edits);

  llvm::ArrayRef<Change> getChanges() const { return changes; }

  /// The change that wrote the byte at this new offset.
  std::optional<size_t> findWriter(Offset after) const;

  /// Whether a change took away the byte at this old offset.
  bool isReplaced(Offset before) const;

  /// Where a byte stood. One that a change wrote gives that change's start.
  Offset mapBack(Offset after) const;
  TextRange mapBack(TextRange after) const;

  /// These changes and then `next`, as one. Changes that touch are merged.
  EditMap then(const EditMap &next) const;

private:
  std::vector<Change> changes;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_EDITMAP_H
