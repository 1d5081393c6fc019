// Describes the op, value, block, symbol or alias at a position.

#ifndef MEMLINT_ANALYSES_IDE_HOVER_H
#define MEMLINT_ANALYSES_IDE_HOVER_H

#include "analyses/text/Text.h"

#include <optional>
#include <string>

namespace memlint {
class Document;
} // namespace memlint

namespace memlint::ide {

struct Hover {
  TextRange range;
  /// Text from the file appears only as code or escaped.
  std::string markdown;
};

std::optional<Hover> findHover(Document &document, Offset position);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_HOVER_H
