// The shape of a file: its symbols and what can be folded.

#ifndef MEMLINT_ANALYSES_IDE_OUTLINE_H
#define MEMLINT_ANALYSES_IDE_OUTLINE_H

#include "analyses/text/Text.h"

#include <string>
#include <vector>

namespace memlint {
class Document;
} // namespace memlint

namespace memlint::ide {

struct OutlineSymbol {
  /// Numbered as in LSP.
  enum class Kind { Namespace = 3, Class = 5, Function = 12 };

  /// Never empty.
  std::string name;
  std::string detail;
  Kind kind = Kind::Class;
  TextRange range;
  /// Inside `range`.
  TextRange selection;
  std::vector<OutlineSymbol> children;
};

/// A file of several sections or IR dumps has one top-level entry for each.
std::vector<OutlineSymbol> getOutline(Document &document);

struct Fold {
  enum class Kind { Code, Comment, Region };

  /// The line of `begin` stays visible, and the lines after it are hidden up to
  /// and including that of `end`. They are never the same line.
  TextRange range;
  Kind kind = Kind::Code;

  bool operator==(const Fold &) const = default;
};

/// Regions, blocks, runs of comments and sections, in order of their start.
std::vector<Fold> getFolds(Document &document);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_OUTLINE_H
