// Reads the integers and the conditions of the IR as linear expressions.

#ifndef MEMLINT_ANALYSES_ACCESS_INDEXREADER_H
#define MEMLINT_ANALYSES_ACCESS_INDEXREADER_H

#include "analyses/access/AccessModel.h"
#include "llvm/ADT/DenseMap.h"

namespace memlint::access {

/// Integers of 32 bits or more are taken not to wrap, unless ranges show that
/// they do.
class IndexReader {
public:
  explicit IndexReader(AccessModel &model) : model(model) {}

  /// Call it before any of the block's values is read.
  void enter(mlir::Block *block, ScopeId scope) { blocks[block] = scope; }
  ScopeId getScope(mlir::Block *block) const { return blocks.lookup(block); }
  ScopeId getScope(mlir::Value value) const {
    return getScope(value.getParentBlock());
  }

  /// Works out the op's result, if it is integer arithmetic.
  void visit(mlir::Operation *op, Role role);
  void bind(mlir::Value value, Linear meaning) {
    integers[value] = std::move(meaning);
  }

  /// An `i1` is 0 or 1.
  Linear read(mlir::OpFoldResult value);
  /// The map's results, or the operands if it is null.
  Point read(mlir::AffineMap map, mlir::ValueRange operands);
  Linear readMinimum(mlir::AffineMap map, mlir::ValueRange operands);
  Linear readMaximum(mlir::AffineMap map, mlir::ValueRange operands);
  Linear read(mlir::AffineExpr expression, llvm::ArrayRef<Linear> operands,
              unsigned dimensions);

  Test readTest(mlir::Value condition);
  Test readTest(mlir::IntegerSet set, mlir::ValueRange operands, ScopeId scope);
  /// One that may go either way on each run of the scope.
  Test makeUnknownTest(ScopeId scope);

  /// Nothing for a value that was never worked out.
  std::optional<Linear> find(mlir::Value value) const;

private:
  std::optional<Linear> compute(mlir::Operation *op, Role role);
  std::optional<Linear> computeDivision(Role role, const Linear &dividend,
                                        int64_t divisor);
  std::optional<Test> computeTest(mlir::Operation *op, Role role);
  std::optional<Test> compare(llvm::StringRef predicate, const Linear &lhs,
                              const Linear &rhs);
  Test testLess(const Linear &lhs, const Linear &rhs) const;
  Linear makeUnknownFrom(const Linear &lhs, const Linear &rhs);

  AccessModel &model;
  llvm::DenseMap<mlir::Block *, ScopeId> blocks;
  llvm::DenseMap<mlir::Value, Linear> integers;
  llvm::DenseMap<mlir::Value, Test> tests;
};

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_INDEXREADER_H
