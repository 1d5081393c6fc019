// Text that is put together for MLIR's parser, and remembers where each part
// came from.

#ifndef MEMLINT_ANALYSES_TEXT_MAPPEDTEXT_H
#define MEMLINT_ANALYSES_TEXT_MAPPEDTEXT_H

#include "analyses/text/Text.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint {

class MappedText {
public:
  /// Text that stands for nothing in the original.
  void append(llvm::StringRef added) { text += added; }

  /// Text that stands for `origin`, byte for byte if their sizes are equal.
  void append(llvm::StringRef added, TextRange origin);

  /// Text that keeps the origins that it has.
  void append(const MappedText &added) {
    appendSlice(added, {0, static_cast<Offset>(added.text.size())});
  }

  /// Takes edits as `applyEdits` does. New text stands for what it replaces.
  MappedText withEdits(llvm::ArrayRef<TextEdit> edits) const;

  void reserve(size_t size) { text.reserve(size); }

  llvm::StringRef getText() const { return text; }

  /// The origin of the byte at `offset`.
  std::optional<Offset> mapBegin(Offset offset) const;
  /// The end of the origin of the byte before `offset`.
  std::optional<Offset> mapEnd(Offset offset) const;
  std::optional<TextRange> map(TextRange range) const;

  /// Where a position of the original has been copied to.
  std::optional<Offset> findCopy(Offset origin) const;

private:
  struct Span {
    TextRange range;
    TextRange origin;
  };

  const Span *findSpan(Offset offset) const;
  void appendSlice(const MappedText &source, TextRange range);

  std::string text;
  std::vector<Span> spans;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_MAPPEDTEXT_H
