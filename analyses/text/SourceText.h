// The bytes of a file and its line index, with no knowledge of MLIR.

#ifndef MEMLINT_ANALYSES_TEXT_SOURCETEXT_H
#define MEMLINT_ANALYSES_TEXT_SOURCETEXT_H

#include "analyses/text/Text.h"

#include <memory>
#include <string>
#include <vector>

namespace memlint {

/// Callers refuse a larger file before they read it.
constexpr uint64_t maxFileBytes = uint64_t{1} << 30;

constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

/// What a column counts. A byte that is not UTF-8 counts as one. A byte order
/// mark counts in the encodings that editors use, but not as a code point.
enum class ColumnUnit { Utf8, Utf16, CodePoint };

/// Both count from 0.
struct LineColumn {
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const LineColumn &) const = default;
};

/// Contiguous bytes that stay valid as long as `owner` lives.
struct SharedText {
  std::shared_ptr<const void> owner;
  llvm::StringRef text;
};

/// An immutable snapshot. An edited one shares the unchanged bytes with the
/// original. Lines end in LF, CRLF or CR. Any thread may read it.
class SourceText {
public:
  explicit SourceText(std::string bytes = {});

  /// The edit's range must lie in the text.
  SourceText withEdit(const TextEdit &edit) const;

  Offset size() const;
  std::string str() const { return copy({0, size()}); }
  std::string copy(TextRange range) const;

  /// Copies only if an edit has fallen inside the range.
  SharedText share(TextRange range) const;

  /// At least 1. The empty line after a final line end counts.
  unsigned getLineCount() const;
  unsigned getLine(Offset offset) const;

  /// Without the line end. An empty range at the end for a line past the last.
  TextRange getLineRange(unsigned line) const;

  /// Takes logarithmic time, however long the line is.
  LineColumn getPosition(Offset offset, ColumnUnit unit) const;

  /// A column past the end of its line gives that end, a column inside a
  /// character its start, and a line past the last the end of the text.
  Offset getOffset(LineColumn position, ColumnUnit unit) const;

private:
  struct Buffer;

  /// A slice of a buffer. It never splits a character or a CRLF.
  struct Piece {
    std::shared_ptr<const Buffer> buffer;
    TextRange slice;
    /// Where it starts in the text.
    Offset offset = 0;
    unsigned line = 0;
  };

  void append(std::shared_ptr<const Buffer> buffer, TextRange slice);
  llvm::ArrayRef<Piece> getPieces(TextRange range) const;
  const Piece &findPiece(Offset offset) const;
  char at(Offset offset) const;
  bool splitsCharacter(Offset offset) const;
  Offset findCharacterStart(Offset offset) const;
  Offset getLineStart(unsigned line) const;
  unsigned countColumns(TextRange range, ColumnUnit unit) const;

  /// Never empty.
  std::vector<Piece> pieces;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_SOURCETEXT_H
