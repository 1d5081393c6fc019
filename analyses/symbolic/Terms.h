// Arithmetic on integer diagrams.
//
// What cannot be worked out exactly becomes a new subject, the same one for the
// same operation. It is certain only if every value in its range can occur.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_TERMS_H
#define MEMLINT_ANALYSES_SYMBOLIC_TERMS_H

#include "analyses/symbolic/Conditions.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

#include <map>

namespace memlint::symbolic {

/// 0 for a type whose values do not fit a leaf.
unsigned getWidth(mlir::Type type);

inline uint64_t toKey(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

class Terms {
public:
  using Key = llvm::SmallVector<uint64_t, 8>;

  static void append(Key &key, llvm::ArrayRef<Integer> leaves) {
    for (Integer leaf : leaves)
      key.push_back(leaf.id);
  }

  explicit Terms(Conditions &conditions) : conditions(conditions) {}

  /// A condition if `width` is 1, and otherwise a leaf.
  Integer makeUnknown(unsigned width, Subject subject);
  /// Likewise, but the same one for the same key.
  Integer find(const Key &key, unsigned width, Subject subject);

  /// An integer diagram plus a constant.
  Integer add(Integer node, int64_t addend);
  /// For a role of integer arithmetic, whose operands have `from` bits.
  Integer apply(Role role, llvm::ArrayRef<Integer> operands,
                unsigned width = 64, unsigned from = 64);
  /// The remainder that is never negative.
  Integer modulo(Integer lhs, Integer rhs);
  /// For an op of role `Mix`.
  Integer mix(const Key &function, llvm::ArrayRef<Integer> operands,
              unsigned width, bool isMagnitude = false);

  /// The orders that two floats can be in, as bits.
  enum Order : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
  Integer makeReal(double value);
  /// Whether they are in one of these orders.
  Integer compareFloats(unsigned orders, llvm::ArrayRef<Integer> operands);

  /// Works out each combination of the operands' leaves, if they are few.
  Integer byCases(llvm::ArrayRef<Integer> operands, unsigned width,
                  llvm::function_ref<Integer(llvm::ArrayRef<Integer>)> compute);

  mlir::ConstantIntRanges getRange(Integer leaf, unsigned width) const;
  static Subject fromRange(const mlir::ConstantIntRanges &range);

private:
  Integer applyToLeaves(Role role, llvm::ArrayRef<Integer> leaves,
                        unsigned width, unsigned from);
  void findGaps(Role role, llvm::ArrayRef<Integer> leaves, unsigned width,
                Subject &subject) const;
  std::optional<Roots> findBitRoot(Role role, llvm::ArrayRef<Integer> leaves,
                                   unsigned width) const;
  Subject derive(Subject subject, llvm::ArrayRef<Integer> leaves,
                 std::optional<Formula> formula) const;

  Conditions &conditions;
  std::map<Key, Integer> known;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_TERMS_H
