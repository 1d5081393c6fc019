// The lower levels of the syntax tree: the statements, regions, blocks and
// names of a unit. SourceFile.h holds the upper levels.
//
// It knows no op's grammar, only what all MLIR syntax has in common, so any
// text has a tree. Every token is in exactly one statement, block header or
// brace.

#ifndef MEMLINT_ANALYSES_SYNTAX_TREE_H
#define MEMLINT_ANALYSES_SYNTAX_TREE_H

#include "analyses/syntax/Lexer.h"
#include "analyses/text/TextChange.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <vector>

namespace memlint {

/// Regions nest no deeper, and the parser refuses a unit whose brackets do.
constexpr unsigned maxNestingDepth = 4000;

namespace syntax {

struct Region;

/// `%name` or `%name:count` before an op's `=`.
struct Result {
  TextRange name;
  unsigned count = 1;
};

/// An op, an alias definition, a `{-# ... #-}`, or tokens that are none of
/// them.
struct Statement {
  Statement() = default;
  /// Or a vector that grows would copy each, with all that is nested in it.
  Statement(Statement &&) noexcept = default;
  Statement &operator=(Statement &&) noexcept = default;

  TextRange range;
  /// The token after the results. It is empty if it is missing, or is a value.
  TextRange name;
  /// The end of the last token before a trailing `loc(...)`, or else of
  /// `range`.
  Offset endBeforeLoc = 0;
  /// Where that `loc(...)` starts.
  std::optional<Offset> locBegin;
  /// A `(` or `{` that is still open where the statement ends.
  std::optional<Offset> unclosedBracket;
  llvm::SmallVector<Result, 1> results;
  /// Each other `%name` outside its regions, without any `#1`. `Bindings` tells
  /// an operand from a region's argument.
  llvm::SmallVector<TextRange, 3> values;
  llvm::SmallVector<TextRange, 0> successors;
  std::vector<Region> regions;
};

struct Block {
  /// `^name`, and all from there to the colon. Both are empty if the block has
  /// no label.
  TextRange label;
  TextRange header;
  std::vector<TextRange> arguments;
  std::vector<Statement> statements;
};

/// `{}` counts as a region without blocks, though it may be a dictionary.
struct Region {
  /// With its braces. It ends with the text if it is never closed.
  TextRange range;
  std::vector<Block> blocks;
};

/// Where MLIR's parser has seen statements and labels start.
struct KnownStarts {
  /// Sorted.
  std::vector<Offset> offsets;
  /// There are no others, so nothing is guessed.
  bool isComplete = false;
};

/// A statement and its neighbours. Any of them may be null.
struct Place {
  const Statement *statement = nullptr;
  const Statement *previous = nullptr;
  const Statement *next = nullptr;
  const Statement *parent = nullptr;
};

/// The statements in a part of a block, given all their starts. Nothing if that
/// part holds a label or a brace of the region around it.
std::optional<std::vector<Statement>> readStatements(llvm::StringRef text,
                                                     TextRange range,
                                                     const KnownStarts &starts);

/// Ranges count from the start of the text, which must outlive it.
class Tree {
public:
  explicit Tree(llvm::StringRef text, const KnownStarts &starts = {});
  Tree(const Tree &) = delete;

  llvm::StringRef getText() const { return text; }

  /// The top level, which has no braces.
  const Region &getBody() const { return body; }

  /// Every region is closed, and no `}` is left over. If not, the statements
  /// may stand in other regions than their author meant.
  bool isBalanced() const { return balanced; }

  /// The statement's name as a token. Its kind is `End` if there is none.
  Token getName(const Statement &statement) const;

  /// The innermost statement that holds the offset or ends at it.
  Place findPlace(Offset offset) const;

  /// The first definition of `#name` or `!name` at the top level, or null.
  const Statement *findAlias(llvm::StringRef name) const {
    return aliases.lookup(name);
  }

  /// Whether a `%value` starts here, outside comments and strings.
  bool isValueAt(Offset offset) const;

  /// Visits a statement before those in its regions.
  void walk(llvm::function_ref<void(const Statement &, const Statement *parent)>
                visit) const;

  /// Follows a change that replaces whole statements of a block by `added`.
  void replace(llvm::StringRef newText, TextChange change, const Block &block,
               std::vector<Statement> added);

private:
  llvm::StringRef text;
  Region body;
  llvm::DenseMap<llvm::StringRef, const Statement *> aliases;
  bool balanced = true;
};

} // namespace syntax
} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_TREE_H
