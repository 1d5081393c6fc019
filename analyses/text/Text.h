// Byte ranges and edits. Lines and columns exist only in the outermost layer.

#ifndef MEMLINT_ANALYSES_TEXT_TEXT_H
#define MEMLINT_ANALYSES_TEXT_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <cstdint>
#include <string>

namespace memlint {

using Offset = uint32_t;

/// The half-open range of bytes [begin, end).
struct TextRange {
  Offset begin = 0;
  Offset end = 0;

  Offset size() const { return end - begin; }
  bool contains(TextRange other) const {
    return begin <= other.begin && other.end <= end;
  }
  /// Ends count, as they do for a cursor that stands just after a word.
  bool touches(TextRange other) const {
    return begin <= other.end && other.begin <= end;
  }
  TextRange shifted(Offset by) const { return {begin + by, end + by}; }
  llvm::StringRef slice(llvm::StringRef text) const {
    return text.slice(begin, end);
  }
  auto operator<=>(const TextRange &) const = default;
};

struct TextEdit {
  TextRange range;
  std::string text;

  bool operator==(const TextEdit &) const = default;
};

/// Applies edits that all refer to `text` and do not overlap. Insertions at one
/// offset keep their order, and come before a replacement that starts there.
std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits);

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_TEXT_H
