#include "analyses/text/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"

namespace memlint {

/// Bytes, and an index that makes every query about them logarithmic.
struct SourceText::Buffer {
  /// A character of several bytes. The counts include all earlier ones.
  struct WideCharacter {
    Offset end = 0;
    Offset bytesOverCodePoints = 0;
    Offset bytesOverUtf16 = 0;
  };

  explicit Buffer(std::string text) : bytes(std::move(text)) {
    indexLines();
    indexWideCharacters();
  }

  void indexLines() {
    llvm::StringRef text = bytes;
    for (size_t i = 0; (i = text.find('\n', i)) != llvm::StringRef::npos;)
      lineStarts.push_back(++i);
    size_t lineFeeds = lineStarts.size();
    for (size_t i = 0; (i = text.find('\r', i)) != llvm::StringRef::npos;)
      if (bytes[++i] != '\n')
        lineStarts.push_back(i);
    std::inplace_merge(lineStarts.begin(), lineStarts.begin() + lineFeeds,
                       lineStarts.end());
  }

  void indexWideCharacters() {
    constexpr uint64_t highBits = 0x8080808080808080;
    llvm::StringRef text = bytes;
    WideCharacter last;
    for (const auto *p = text.bytes_begin(); p != text.bytes_end();) {
      if (text.bytes_end() - p >= 8 &&
          !(llvm::support::endian::read64le(p) & highBits)) {
        p += 8;
        continue;
      }
      unsigned size =
          std::max(1U, llvm::getUTF8SequenceSize(p, text.bytes_end()));
      p += size;
      if (size == 1)
        continue;
      last.end = p - text.bytes_begin();
      last.bytesOverCodePoints += size - 1;
      last.bytesOverUtf16 += size == 4 ? 2 : size - 1;
      wideCharacters.push_back(last);
    }
  }

  unsigned countLineEnds(Offset end) const {
    return llvm::upper_bound(lineStarts, end) - lineStarts.begin();
  }

  unsigned countColumns(Offset end, ColumnUnit unit) const {
    auto after =
        llvm::partition_point(wideCharacters, [&](const WideCharacter &wide) {
          return wide.end <= end;
        });
    if (unit == ColumnUnit::Utf8 || after == wideCharacters.begin())
      return end;
    return end - (unit == ColumnUnit::Utf16 ? after[-1].bytesOverUtf16
                                            : after[-1].bytesOverCodePoints);
  }

  bool splitsCharacter(Offset offset) const {
    auto wide =
        llvm::partition_point(wideCharacters, [&](const WideCharacter &wide) {
          return wide.end <= offset;
        });
    if (wide == wideCharacters.end())
      return false;
    Offset earlier =
        wide == wideCharacters.begin() ? 0 : wide[-1].bytesOverCodePoints;
    return wide->end - (wide->bytesOverCodePoints - earlier + 1) < offset;
  }

  std::string bytes;
  /// Of every line but the first.
  std::vector<Offset> lineStarts;
  std::vector<WideCharacter> wideCharacters;
};

SourceText::SourceText(std::string bytes) {
  Offset size = bytes.size();
  append(std::make_shared<Buffer>(std::move(bytes)), {0, size});
}

void SourceText::append(std::shared_ptr<const Buffer> buffer, TextRange slice) {
  if (pieces.size() == 1 && size() == 0)
    pieces.clear();
  if (pieces.empty())
    pieces.push_back({std::move(buffer), slice});
  else if (slice.size() != 0)
    pieces.push_back({std::move(buffer), slice, size(), getLineCount() - 1});
}

/// The part of `range` that lies in the piece, in its buffer.
static TextRange clip(const auto &piece, TextRange range) {
  Offset end = piece.offset + piece.slice.size();
  return TextRange{std::clamp(range.begin, piece.offset, end),
                   std::clamp(range.end, piece.offset, end)}
      .shifted(piece.slice.begin - piece.offset);
}

llvm::ArrayRef<SourceText::Piece> SourceText::getPieces(TextRange range) const {
  return {&findPiece(range.begin), &findPiece(range.end) + 1};
}

const SourceText::Piece &SourceText::findPiece(Offset offset) const {
  return llvm::partition_point(
      pieces, [&](const Piece &piece) { return piece.offset <= offset; })[-1];
}

char SourceText::at(Offset offset) const {
  const Piece &piece = findPiece(offset);
  return piece.buffer->bytes[offset - piece.offset + piece.slice.begin];
}

bool SourceText::splitsCharacter(Offset offset) const {
  const Piece &piece = findPiece(offset);
  return piece.buffer->splitsCharacter(offset - piece.offset +
                                       piece.slice.begin);
}

SourceText SourceText::withEdit(const TextEdit &edit) const {
  // The new piece takes in the text around the edit, and what would be left
  // of a small piece, so that typing does not multiply pieces.
  constexpr Offset margin = 4;
  constexpr Offset block = 2048;
  auto canCut = [&](Offset offset) {
    return offset == 0 || offset == size() ||
           (!splitsCharacter(offset) &&
            (at(offset - 1) != '\r' || at(offset) != '\n'));
  };
  Offset begin = edit.range.begin - std::min(margin, edit.range.begin);
  const Piece &first = findPiece(begin);
  begin = begin - first.offset < 2 * block ? first.offset : begin - block;
  while (!canCut(begin))
    --begin;
  Offset end = std::min(size(), edit.range.end + margin);
  const Piece &last = findPiece(end);
  Offset lastEnd = last.offset + last.slice.size();
  end = lastEnd - end < 2 * block ? lastEnd : end + block;
  while (!canCut(end))
    ++end;

  auto middle =
      std::make_shared<Buffer>(copy({begin, edit.range.begin}) + edit.text +
                               copy({edit.range.end, end}));
  SourceText result;
  auto keep = [&](TextRange range) {
    for (const Piece &piece : getPieces(range))
      result.append(piece.buffer, clip(piece, range));
  };
  keep({0, begin});
  result.append(middle, {0, static_cast<Offset>(middle->bytes.size())});
  keep({end, size()});
  return result;
}

Offset SourceText::size() const {
  return pieces.back().offset + pieces.back().slice.size();
}

std::string SourceText::copy(TextRange range) const {
  std::string result;
  result.reserve(range.size());
  for (const Piece &piece : getPieces(range))
    result += clip(piece, range).slice(piece.buffer->bytes);
  return result;
}

SharedText SourceText::share(TextRange range) const {
  const Piece &piece = findPiece(range.begin);
  if (TextRange slice = clip(piece, range); slice.size() == range.size())
    return {piece.buffer, slice.slice(piece.buffer->bytes)};
  auto bytes = std::make_shared<const std::string>(copy(range));
  return {bytes, *bytes};
}

unsigned SourceText::getLineCount() const { return getLine(size()) + 1; }

unsigned SourceText::getLine(Offset offset) const {
  const Piece &piece = findPiece(offset);
  return piece.line +
         piece.buffer->countLineEnds(clip(piece, {offset, offset}).end) -
         piece.buffer->countLineEnds(piece.slice.begin);
}

Offset SourceText::getLineStart(unsigned line) const {
  if (line == 0)
    return 0;
  const Piece &piece = llvm::partition_point(
      pieces, [&](const Piece &piece) { return piece.line < line; })[-1];
  unsigned index =
      piece.buffer->countLineEnds(piece.slice.begin) + line - piece.line - 1;
  return piece.buffer->lineStarts[index] - piece.slice.begin + piece.offset;
}

TextRange SourceText::getLineRange(unsigned line) const {
  unsigned count = getLineCount();
  if (line >= count)
    return {size(), size()};
  Offset begin = getLineStart(line);
  if (line + 1 == count)
    return {begin, size()};
  Offset end = getLineStart(line + 1) - 1;
  if (end > begin && at(end) == '\n' && at(end - 1) == '\r')
    --end;
  return {begin, end};
}

unsigned SourceText::countColumns(TextRange range, ColumnUnit unit) const {
  unsigned columns = 0;
  for (const Piece &piece : getPieces(range)) {
    TextRange slice = clip(piece, range);
    columns += piece.buffer->countColumns(slice.end, unit) -
               piece.buffer->countColumns(slice.begin, unit);
  }
  if (unit == ColumnUnit::CodePoint && range.begin == 0 && range.end >= 3 &&
      copy({0, 3}) == byteOrderMark)
    --columns;
  return columns;
}

Offset SourceText::findCharacterStart(Offset offset) const {
  while (splitsCharacter(offset))
    --offset;
  return offset;
}

LineColumn SourceText::getPosition(Offset offset, ColumnUnit unit) const {
  offset = findCharacterStart(std::min(offset, size()));
  unsigned line = getLine(offset);
  return {line, countColumns({getLineStart(line), offset}, unit)};
}

Offset SourceText::getOffset(LineColumn position, ColumnUnit unit) const {
  TextRange line = getLineRange(position.line);
  Offset low = line.begin;
  for (Offset high = line.end; low < high;) {
    Offset middle = high - (high - low) / 2;
    if (countColumns({line.begin, findCharacterStart(middle)}, unit) <=
        position.column)
      low = middle;
    else
      high = middle - 1;
  }
  return findCharacterStart(low);
}

} // namespace memlint
