// A function as nested loops and guards, with the elements that each op touches
// as linear expressions. What is not linear becomes an `Unknown` variable.

#ifndef MEMLINT_ANALYSES_ACCESS_ACCESSMODEL_H
#define MEMLINT_ANALYSES_ACCESS_ACCESSMODEL_H

#include "analyses/access/Linear.h"
#include "analyses/ops/Ops.h"

#include <deque>
#include <map>

namespace memlint::access {

using ScopeId = unsigned;
constexpr unsigned none = ~0U;

/// It is defined by variables with lower numbers only.
struct Variable {
  enum Kind : uint8_t {
    /// How many iterations of its loop came before.
    Counter,
    /// An `i1` argument of a public function, which callers pass both ways.
    Flag,
    /// Any other input, or a value that we cannot follow. It may change with
    /// each run of its scope. A fault must hold whatever it is.
    Unknown,
    /// `first` divided by the constant `second`, rounded down.
    Quotient,
    /// The smaller of `first` and `second`.
    Minimum,
    /// `first` if the test holds, or else `second`.
    Choice,
  };
  Kind kind;
  ScopeId scope = 0;
  Interval range;
  Linear first, second;
  Test test{{}, {}};
  /// Its name in the IR, if it has one. For a counter, that is the induction
  /// variable, whose value is `first`.
  mlir::Value value;

  bool isDerived() const { return kind >= Quotient; }
  bool operator==(const Variable &) const = default;
};

/// A loop of several dimensions has a scope for each.
struct Scope {
  enum Kind : uint8_t {
    /// Runs once if its guard holds.
    Guarded,
    /// Likewise, and gives back the stack that it took.
    Frame,
    /// Runs once, some time after it is reached.
    Task,
    /// Runs any number of times, in any order, and perhaps later.
    Unordered,
    Sequential,
    /// The elements of one op, such as the lanes of a vector.
    Lanes,
    Parallel,
    /// A GPU's workgroups, which no barrier orders.
    Workgroups,
  };
  Kind kind = Guarded;
  ScopeId parent = none;
  unsigned depth = 0;
  /// The nearest scope that repeats, which may be this one; or 0.
  ScopeId loop = 0;
  /// For a counted loop: it runs while `counter * step <= limit`.
  unsigned counter = none;
  int64_t step = 1;
  Linear limit;
  Formula guard = always();
  /// For a parallel loop: buffers of scopes this deep are each thread's own.
  unsigned privateDepth = 0;
  /// The accesses in it are those from `begin` to before `end`.
  unsigned begin = 0, end = none;
  /// See `Access::phase`.
  unsigned firstPhase = 0, lastPhase = 0;
  mlir::Operation *op = nullptr;

  bool isParallel() const { return kind >= Parallel; }
  bool operator==(const Scope &) const = default;
};

/// Memory that views are made of. Different ones may alias, unless one is
/// `Local` and has not been given away.
struct Memory {
  enum Kind : uint8_t {
    /// Allocated here, and unwritten at first.
    Local,
    Argument,
    Global,
    Constant,
    /// A typed part of `pool`.
    Slot,
    Foreign,
  };
  Kind kind = Foreign;
  /// Each run of it has a new one.
  ScopeId scope = 0;
  Point sizes;
  /// 0 if not known.
  int64_t elementBytes = 0;
  /// What its first element is known to be aligned to.
  int64_t alignment = 1;
  bool isRowMajor = false;
  Visibility visibility = Visibility::Program;
  unsigned pool = none;
  /// In bytes, into the pool.
  Linear offset;
  mlir::Value value;

  bool operator==(const Memory &) const = default;
};

struct Access {
  enum Kind : uint8_t {
    /// Of a value that is used.
    Read,
    /// Of a value that is only stored again, or perhaps not used at all.
    Fetch,
    Write,
    /// The memory is given to code that may write it, now or later.
    Expose,
    /// The memory is returned.
    Return,
  };
  Kind kind;
  unsigned memory;
  ScopeId scope;
  /// In the memory's own dimensions. Nothing if not known.
  std::optional<Point> element;
  /// For a write that copies: the fetch that it stores.
  unsigned source = none;
  /// It is atomic, or ordered by something that we do not follow.
  bool isSynchronised = false;
  /// How many ops that may order threads stand before it.
  unsigned phase = 0;
  /// A call, for an access in a callee.
  mlir::Operation *op = nullptr;
  /// The operand that it goes through.
  mlir::Value view;

  bool reads() const { return kind == Read || kind == Fetch; }
  bool mayWrite() const { return kind == Write || kind == Expose; }
  bool operator==(const Access &) const = default;
};

/// A demand that `0 <= index < size`, which intervals did not prove.
struct Bound {
  enum Kind : uint8_t {
    Element,
    Slice,
    /// Counted from the start of the allocation.
    FlatElement,
    Byte,
    /// `index` is an address modulo `alignment`, and `size` is 1.
    Misalignment,
  };
  Kind kind;
  ScopeId scope;
  Linear index, size;
  unsigned dimension = 0;
  int64_t alignment = 0;
  mlir::Operation *op = nullptr;
  mlir::Value view;
  /// If `op` is a call: which of the bounds of the callee's summary this is.
  unsigned origin = none;

  bool operator==(const Bound &) const = default;
};

struct Task {
  ScopeId scope;
  /// The tasks that are done before it starts, sorted.
  std::vector<unsigned> after;
  /// It waits for something that we do not follow.
  bool isAfterAll = false;
  /// The first access before which it may have been waited for.
  unsigned end = none;

  bool operator==(const Task &) const = default;
};

/// An alloca, or a call that takes this much stack until it returns. An alloca
/// whose stack is restored counts as a call.
struct StackUse {
  ScopeId scope;
  int64_t bytes;
  bool isCall;
  mlir::Operation *op;

  bool operator==(const StackUse &) const = default;
};

class AccessModel {
public:
  std::deque<Variable> variables;
  /// The first of them are the function's arguments and their sizes.
  unsigned inputCount = 0;
  /// Scope 0 is the function.
  std::deque<Scope> scopes{Scope()};
  std::deque<Memory> memories;
  /// In the order of the text, and so are the lists below.
  std::vector<Access> accesses;
  /// By the position of an access that gives away a slice: any element of it.
  std::map<unsigned, Point> givenSlices;
  std::vector<Bound> bounds;
  std::vector<Task> tasks;
  std::vector<StackUse> stackUses;
  /// The phases that an op starts which may be a lock, as opposed to a barrier.
  std::vector<unsigned> lockPhases;

  ScopeId addScope(ScopeId parent, Scope::Kind kind, Formula guard = always());
  /// Its induction variable starts at `lower`, and rises by at most `limit`.
  ScopeId addLoop(ScopeId parent, Scope::Kind kind, const Linear &lower,
                  const Linear &limit, int64_t step = 1);
  const Linear &getInductionValue(ScopeId loop) const {
    return variables[scopes[loop].counter].first;
  }

  /// Each of these folds what ranges decide.
  Linear makeUnknown(ScopeId scope, Interval range = {},
                     mlir::Value value = {});
  Linear divide(const Linear &dividend, int64_t divisor);
  Linear modulo(const Linear &dividend, int64_t divisor) {
    return dividend - divide(dividend, divisor) * divisor;
  }
  Linear multiply(const Linear &lhs, const Linear &rhs);
  Linear minimum(const Linear &lhs, const Linear &rhs);
  Linear maximum(const Linear &lhs, const Linear &rhs) {
    return minimum(lhs * -1, rhs * -1) * -1;
  }
  Linear choose(const Test &test, const Linear &lhs, const Linear &rhs);

  /// A box in its memory that holds all that it touches.
  llvm::SmallVector<Interval> getHull(const Access &access) const;
  /// The bytes of its pool that a slot may cover.
  Interval getByteRange(const Memory &slot) const;
  /// Holds every value that it takes, guards aside.
  Interval getRange(const Linear &value) const;
  /// As `getRange`, but from each variable's range alone.
  Interval getRoughRange(const Linear &value) const;
  /// False if that takes more than the limits of loops to see.
  bool isNeverNegative(const Linear &value) const;

  /// Visits the variables that are not derived, and that it depends on.
  void forEachLeaf(const Linear &value,
                   llvm::function_ref<void(unsigned)> visit) const;
  unsigned getDepth(unsigned variable) const {
    return scopes[variables[variable].scope].depth;
  }
  ScopeId findCommonScope(ScopeId lhs, ScopeId rhs) const;
  bool encloses(ScopeId outer, ScopeId inner) const {
    return findCommonScope(outer, inner) == outer;
  }
  /// The scopes below `outer` down to `inner`, outermost first.
  llvm::SmallVector<ScopeId> getPath(ScopeId outer, ScopeId inner) const;
  /// The element's place in row-major order, if the sizes are constant.
  std::optional<Linear> flatten(const Memory &memory,
                                const Point &element) const;

  bool operator==(const AccessModel &) const = default;

private:
  Linear intern(Variable variable);
  int64_t findMaximum(const Linear &value, unsigned &fuel) const;

  std::map<std::vector<int64_t>, unsigned> interned;
};

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_ACCESSMODEL_H
