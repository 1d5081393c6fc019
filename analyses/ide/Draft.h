// The unit around a word that is being typed, as the syntax tree sees it. It
// needs no grammar, so it serves in unknown ops and below broken ones.

#ifndef MEMLINT_ANALYSES_IDE_DRAFT_H
#define MEMLINT_ANALYSES_IDE_DRAFT_H

#include "analyses/syntax/SourceFile.h"
#include "analyses/syntax/Tree.h"

namespace memlint::ide {

class Draft {
public:
  /// Reads the file with `standIn` in place of the word.
  Draft(const SourceFile &original, TextRange word, llvm::StringRef standIn);

  /// A region around the word.
  struct Level {
    const syntax::Region *region = nullptr;
    /// The statement of that region that holds the word, or null.
    const syntax::Statement *statement = nullptr;
  };

  const SourceFile file;
  /// Null if the stand-in is in none.
  const Unit *const unit;
  const SharedText text;
  const syntax::Tree tree;
  /// Where the word starts. Like the tree, it counts from the unit's start.
  const Offset offset;

  /// The outermost is first.
  llvm::ArrayRef<Level> getLevels() const { return levels; }
  const syntax::Statement *getStatement() const {
    return levels.back().statement;
  }
  /// The name of that statement's op, or nothing.
  llvm::StringRef getOpName() const;

private:
  llvm::SmallVector<Level> levels;
};

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_DRAFT_H
