// Puts code on the edges between blocks.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_EDGECODE_H
#define MEMLINT_ANALYSES_FIXES_FREES_EDGECODE_H

#include "analyses/fixes/edit/Editor.h"

namespace memlint {

/// A terminator, and the index of one of its successors.
using BlockEdge = std::pair<mlir::Operation *, unsigned>;

/// Up to this many frees of one buffer, or of one edge, are written out one by
/// one. More would make a fix grow with the square of the function.
constexpr size_t maxSeparateFrees = 4;

/// An edge gets at most one new block. Many edges into one block share a chain
/// of new blocks instead, like the labels for cleanup in a C function.
class EdgeCode {
public:
  /// Returns the id of a piece of code. The order in which the pieces of one
  /// edge run must not matter.
  unsigned addPiece(Lines lines);
  /// A piece that defines a name may go on one edge only.
  void place(unsigned piece, BlockEdge edge) { edges[edge].push_back(piece); }

  /// The edges with code that cannot go at the start of their successor.
  std::vector<BlockEdge> getSplitEdges() const;

  void write(Editor &editor) const;

private:
  Lines getLines(BlockEdge edge) const;
  void writeChains(Editor &editor, mlir::Block *target,
                   llvm::ArrayRef<BlockEdge> incoming) const;

  std::vector<Lines> pieces;
  llvm::MapVector<BlockEdge, llvm::SmallVector<unsigned, 2>> edges;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_EDGECODE_H
