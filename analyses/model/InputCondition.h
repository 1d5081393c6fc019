// What a summary can say about a function's inputs, with no IR behind it.

#ifndef MEMLINT_ANALYSES_MODEL_INPUTCONDITION_H
#define MEMLINT_ANALYSES_MODEL_INPUTCONDITION_H

#include "analyses/ops/Ops.h"

#include <vector>

namespace memlint {

/// An integer that a function works out from its arguments alone.
struct Formula {
  enum Kind : uint8_t {
    /// The one at position `value`.
    Argument,
    Constant,
    /// The float whose bits as a double are `value`.
    Real,
    /// Of two floats, with `value` for the orders in which it is true.
    Order,
    /// A flag that is loaded from the operand, which is an argument.
    Flag,
    /// `role` applied to the operands, giving `width` bits.
    Operation,
    /// Of the two operands, without overflow.
    Difference,
    /// Dimension `value` of the operand, which is an argument.
    Size,
    /// The function numbered `value` of the operands, which we cannot work out.
    Opaque,
  };
  Kind kind = Constant;
  Role role = Role::None;
  unsigned width = 64;
  int64_t value = 0;
  std::vector<Formula> operands;

  bool operator==(const Formula &) const = default;
};

/// A condition on a function's arguments, as a decision diagram.
struct InputCondition {
  /// Is `subject <= threshold`? A target is 0 for false, 1 for true, or 2 plus
  /// the index of an earlier test.
  struct Test {
    Formula subject;
    int64_t threshold;
    unsigned ifTrue, ifFalse;
    bool operator==(const Test &) const = default;
  };

  std::vector<Test> tests;
  unsigned root = 0;

  bool operator==(const InputCondition &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_INPUTCONDITION_H
