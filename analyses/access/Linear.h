// Linear expressions over numbered integers, and conditions made of them.

#ifndef MEMLINT_ANALYSES_ACCESS_LINEAR_H
#define MEMLINT_ANALYSES_ACCESS_LINEAR_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace memlint::access {

/// Stands for no bound. Any real number is smaller.
constexpr int64_t infinity = int64_t(1) << 62;

inline int64_t saturate(__int128 value) {
  return std::clamp<__int128>(value, -infinity, infinity);
}

/// Both ends count.
struct Interval {
  int64_t low = -infinity, high = infinity;

  bool isEmpty() const { return low > high; }
  bool isBounded() const { return low > -infinity && high < infinity; }
  bool contains(Interval other) const {
    return low <= other.low && other.high <= high;
  }
  Interval meet(Interval other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  bool operator==(const Interval &) const = default;
};

struct Linear {
  struct Term {
    unsigned variable;
    int64_t factor;
    bool operator==(const Term &) const = default;
  };

  Linear(int64_t constant = 0)
      : constant(saturate(constant)),
        hasOverflowed(std::abs(this->constant) == infinity) {}
  static Linear of(unsigned variable);

  std::optional<int64_t> getConstant() const {
    return terms.empty() && !hasOverflowed ? std::optional(constant)
                                           : std::nullopt;
  }
  /// Adds `other * factor`.
  Linear &add(const Linear &other, int64_t factor = 1);
  Linear substitute(llvm::function_ref<Linear(unsigned)> replace) const;
  Interval getRange(llvm::function_ref<Interval(unsigned)> getRangeOf) const;

  bool operator==(const Linear &) const = default;

  /// By variable, and none with a factor of 0.
  llvm::SmallVector<Term, 2> terms;
  int64_t constant;
  /// Nothing is known of its value.
  bool hasOverflowed;
};

inline Linear operator+(Linear lhs, const Linear &rhs) { return lhs.add(rhs); }
inline Linear operator-(Linear lhs, const Linear &rhs) {
  return lhs.add(rhs, -1);
}
inline Linear operator*(const Linear &lhs, int64_t rhs) {
  return Linear().add(lhs, rhs);
}

using Point = llvm::SmallVector<Linear, 0>;

/// Holds if none of its expressions is negative.
using Conjunction = std::vector<Linear>;
/// Holds if one of its cases does.
using Formula = llvm::SmallVector<Conjunction, 1>;

inline Formula always() { return {Conjunction()}; }
Formula atLeast(const Linear &lhs, const Linear &rhs);
inline Formula less(const Linear &lhs, const Linear &rhs) {
  return atLeast(rhs, lhs + 1);
}
Formula both(const Formula &lhs, const Formula &rhs);
Formula either(Formula lhs, const Formula &rhs);
inline Formula equal(const Linear &lhs, const Linear &rhs) {
  return both(atLeast(lhs, rhs), atLeast(rhs, lhs));
}
inline Formula differ(const Linear &lhs, const Linear &rhs) {
  return either(less(lhs, rhs), less(rhs, lhs));
}
Formula substitute(const Formula &formula,
                   llvm::function_ref<Linear(unsigned)> replace);
void forEachVariable(const Formula &formula,
                     llvm::function_ref<void(unsigned)> visit);

/// A formula, and its opposite.
struct Test {
  Formula yes = always(), no;

  Test negate() const { return {no, yes}; }
  bool operator==(const Test &) const = default;
};

inline Test isLess(const Linear &lhs, const Linear &rhs) {
  return {less(lhs, rhs), atLeast(lhs, rhs)};
}
inline Test isEqual(const Linear &lhs, const Linear &rhs) {
  return {equal(lhs, rhs), differ(lhs, rhs)};
}

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_LINEAR_H
