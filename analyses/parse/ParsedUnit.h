// The IR of one unit, and where each piece of it stands in the text.
//
// A unit is one op directly in a module, usually a function. Module-level ops
// that share SSA values form a single unit.

#ifndef MEMLINT_ANALYSES_PARSE_PARSEDUNIT_H
#define MEMLINT_ANALYSES_PARSE_PARSEDUNIT_H

#include "analyses/ops/Ops.h"
#include "analyses/syntax/Tree.h"
#include "analyses/text/Finding.h"
#include "analyses/text/Text.h"
#include "mlir/IR/Operation.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

/// Only `Parser::graft` changes one. It keeps its MLIR context alive. Ranges
/// count from the start of `getText()`, so they hold wherever the unit moves in
/// its file.
class ParsedUnit {
public:
  struct Impl;
  explicit ParsedUnit(std::unique_ptr<Impl> impl);
  ~ParsedUnit();

  /// The unit as the user wrote it, from its first token to its last.
  llvm::StringRef getText() const;

  /// The unit's op, or a module around its ops if it has several.
  mlir::Operation *getRoot() const;

  /// Only verified IR may be analysed. Navigation works either way.
  bool isVerified() const;

  /// The syntax of `getText()`, with its statements where MLIR has found them.
  const syntax::Tree &getTree() const;

  /// Null for an op that the text leaves implicit.
  const syntax::Statement *getStatement(mlir::Operation *op) const;

  /// From the first result name to the end of the op, its `loc()` included.
  /// Nothing for an op that the text leaves implicit.
  std::optional<TextRange> getOpRange(mlir::Operation *op) const;

  /// The op's name, with its quotes in the generic form.
  std::optional<TextRange> getNameRange(mlir::Operation *op) const;

  /// The op's trailing `loc(...)`.
  std::optional<TextRange> getLocRange(mlir::Operation *op) const;

  /// The first file position in the op's trailing `loc(...)`.
  std::optional<Origin> getOrigin(mlir::Operation *op) const;

  /// How the text refers to a value: `%a`, or `%r#1` for one of a group. Empty
  /// if the text gives it no name.
  std::string getValueName(mlir::Value value) const;

  /// The name in the value's definition: `%r` in `%r:2 = ...`.
  std::optional<TextRange> getDefinitionRange(mlir::Value value) const;

  /// Each mention of this very value as an operand, with any `#1`, in order.
  std::vector<TextRange> getUseRanges(mlir::Value value) const;

  /// The `^name` that defines the block.
  std::optional<TextRange> getLabelRange(mlir::Block *block) const;

  /// Whether the op stands for custom syntax of an unknown dialect. It is an
  /// unregistered op of the written name, whose operands are the values that
  /// its text mentions, in order. A fix must not edit that text.
  bool isOpaque(mlir::Operation *op) const;

  /// The values whose name is defined here: several for the `%r` of `%r:2`.
  llvm::SmallVector<mlir::Value, 1> findValuesNamedAt(Offset offset) const;

  /// The block whose label starts here, or null.
  mlir::Block *findBlockNamedAt(Offset offset) const;

  /// The op whose name holds the offset or ends at it, or null.
  mlir::Operation *findOpNamedAt(Offset offset) const;

private:
  friend class Parser;

  bool definesArgument(mlir::Operation *op, TextRange name) const;

  std::unique_ptr<Impl> impl;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARSEDUNIT_H
