// Where the names of a unit's ops, values and blocks stand in its text.

#ifndef MEMLINT_ANALYSES_PARSE_NAMERANGES_H
#define MEMLINT_ANALYSES_PARSE_NAMERANGES_H

#include "analyses/syntax/Tree.h"
#include "analyses/text/TextChange.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseMap.h"

namespace memlint {

struct RawUnit;

/// What the text leaves implicit has no entry.
struct NameRanges {
  struct OpName {
    TextRange range;
    /// Of its statement, which may start with results.
    Offset begin = 0;
  };

  /// A result shares it with its group.
  struct ValueName {
    TextRange range;
    unsigned number = 0;
    bool isInGroup = false;
  };

  NameRanges() = default;
  /// From the parser's record.
  explicit NameRanges(const RawUnit &unit);
  /// Without that record. Nothing unless a tree that was built without MLIR's
  /// help has guessed every statement and label right.
  static std::optional<NameRanges>
  locate(const RawUnit &unit, llvm::ArrayRef<mlir::Operation *> roots,
         const syntax::Tree &guess);

  /// `%a` or `%r#1`, in the unit's text. Empty if it has no name.
  std::string getName(mlir::Value value, llvm::StringRef text) const;

  /// Where the statements and labels that lie within the range start.
  syntax::KnownStarts getStarts(TextRange within) const;

  /// By offset, the op whose statement starts there. Null unless there is
  /// exactly one.
  using OpsByBegin = llvm::SmallDenseMap<Offset, mlir::Operation *, 16>;
  OpsByBegin findOps(llvm::ArrayRef<Offset> begins) const;

  /// These include all that is nested in the op.
  void forget(mlir::Operation *op);
  void copy(const NameRanges &source, mlir::Operation *op);

  /// No name may lie in the text that is replaced.
  void follow(TextChange change);

  llvm::DenseMap<mlir::Operation *, OpName> ops;
  llvm::DenseMap<mlir::Value, ValueName> values;
  llvm::DenseMap<mlir::Block *, TextRange> labels;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_NAMERANGES_H
