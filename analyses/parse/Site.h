// The run of statements that an edit has touched, in the smallest block that
// holds them. Ranges are in the text before the edit.

#ifndef MEMLINT_ANALYSES_PARSE_SITE_H
#define MEMLINT_ANALYSES_PARSE_SITE_H

#include "analyses/parse/ParsedUnitImpl.h"
#include "analyses/text/TextChange.h"

namespace memlint {

struct Site {
  /// A block around the run, as syntax and as IR.
  struct Level {
    const syntax::Statement *owner;
    const syntax::Region *region;
    const syntax::Block *block;
    mlir::Block *ops;
  };

  /// A statement beside the run. It is read again with it, to see that neither
  /// takes a part of the other.
  struct Neighbour {
    const syntax::Statement *statement = nullptr;
    mlir::Operation *op = nullptr;
  };

  /// Nothing if the range is not inside one block of the root.
  static std::optional<Site> find(const ParsedUnit::Impl &unit,
                                  TextRange touched);

  /// The ops between the neighbours, implicit ones included.
  llvm::iterator_range<mlir::Block::iterator> getOps() const;

  /// With the neighbours, or else with the statement around the block.
  TextRange getWiderRange() const;

  /// The edit as a change of the whole gap.
  TextChange getChange(const ParsedUnit::Impl &unit,
                       llvm::StringRef edited) const {
    return {gap, Offset(edited.size() - unit.text.text.size())};
  }

  /// The outermost is first.
  llvm::SmallVector<Level> levels;
  Neighbour before, after;
  /// All the text between the neighbours, or up to an end of the block.
  TextRange gap;
};

/// Where the statements of a block may start.
inline Offset getBodyBegin(const syntax::Region &region,
                           const syntax::Block &block) {
  return block.header.size() != 0 ? block.header.end : region.range.begin + 1;
}

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_SITE_H
