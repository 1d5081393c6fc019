// Arithmetic on integer diagrams.
//
// What cannot be worked out exactly becomes a new subject, the same one for the
// same operation. It is certain only if every value in its range can occur.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_TERMS_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_TERMS_H

#include "analyses/buffers/ownership/Conditions.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

#include <map>

namespace memlint::ownership {

/// 0 for a type whose values do not fit a leaf.
unsigned getWidth(mlir::Type type);

class Terms {
public:
  using Key = llvm::SmallVector<uint64_t, 8>;

  explicit Terms(Conditions &conditions) : conditions(conditions) {}

  /// A condition if `width` is 1, and otherwise a leaf.
  Node makeUnknown(unsigned width, Subject subject);
  /// Likewise, but the same one for the same key.
  Node find(const Key &key, unsigned width, Subject subject);

  /// An integer diagram plus a constant.
  Node add(Node node, int64_t addend);
  /// For a role of integer arithmetic, whose operands have `from` bits.
  Node apply(Role role, llvm::ArrayRef<Node> operands, unsigned width = 64,
             unsigned from = 64);
  /// The remainder that is never negative.
  Node modulo(Node lhs, Node rhs);
  /// For an op of role `Mix`.
  Node mix(const Key &function, llvm::ArrayRef<Node> operands, unsigned width);

  /// Works out each combination of the operands' leaves, if they are few.
  Node byCases(llvm::ArrayRef<Node> operands, unsigned width,
               llvm::function_ref<Node(llvm::ArrayRef<Node>)> compute);

  mlir::ConstantIntRanges getRange(Node leaf, unsigned width) const;
  static Subject fromRange(const mlir::ConstantIntRanges &range);

private:
  Node applyToLeaves(Role role, llvm::ArrayRef<Node> leaves, unsigned width,
                     unsigned from);
  void findGaps(Role role, llvm::ArrayRef<Node> leaves, unsigned width,
                Subject &subject) const;
  std::optional<Roots> findBitRoot(Role role, llvm::ArrayRef<Node> leaves,
                                   unsigned width) const;
  Subject derive(Subject subject, llvm::ArrayRef<Node> leaves,
                 std::optional<Formula> formula) const;

  Conditions &conditions;
  std::map<Key, Node> known;
};

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_TERMS_H
