// What an editor shows about memory between the lines and inside them.

#ifndef MEMLINT_ANALYSES_IDE_ANNOTATIONS_H
#define MEMLINT_ANALYSES_IDE_ANNOTATIONS_H

#include "analyses/text/Text.h"

#include <memory>
#include <string>
#include <vector>

namespace memlint {
class Document;
} // namespace memlint

namespace memlint::ide {

struct InlayHint {
  enum class Kind { Size, LastUse };

  /// The hint stands before this byte, and wants padding on its left.
  Offset position = 0;
  Kind kind = Kind::Size;
  /// Plain text, such as `4 KiB` or `last use of %a`.
  std::string label;

  bool operator==(const InlayHint &) const = default;
};

/// The hints in `range`, in text order. Only the units there are read.
std::vector<InlayHint> getInlayHints(Document &document, TextRange range);

/// One for each function that allocates.
struct MemoryLens {
  /// The name of the function's op.
  TextRange range;
  /// Such as `3 buffers, peak 14 KiB, planned 10 KiB`. It opens the map.
  std::string summary;
  /// The title of a second lens, which applies `arena`. Empty if that would do
  /// nothing.
  std::string applyTitle;

  bool operator==(const MemoryLens &) const = default;
};

/// Keep one beside each document. It remembers the lens of every function, so
/// that after an edit only those that changed are planned again.
class MemoryLenses {
public:
  MemoryLenses();
  ~MemoryLenses();

  /// In text order.
  std::vector<MemoryLens> get(Document &document);

private:
  struct Cache;
  std::unique_ptr<Cache> cache;
};

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_ANNOTATIONS_H
