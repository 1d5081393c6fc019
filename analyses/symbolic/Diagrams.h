// Reduced ordered decision diagrams, whose leaves are integers, symbols or heap
// objects. A condition is a diagram whose leaves are 0 and 1.
//
// The newest variable is on top, so combining a new condition with everything
// before it takes constant time. Libraries such as CUDD and BuDDy keep global
// or large fixed state; we need one small manager per function, on any thread,
// with leaves of our own and a limit on steps.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_DIAGRAMS_H
#define MEMLINT_ANALYSES_SYMBOLIC_DIAGRAMS_H

#include "analyses/symbolic/Node.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace memlint::symbolic {

using Variable = uint32_t;
using Assignment = llvm::SmallDenseMap<Variable, bool>;

struct Leaf {
  enum Kind : uint8_t { Integer, Unset, Symbol, Object };
  Kind kind = Integer;
  /// The symbol's subject, or the object.
  uint32_t id = 0;
  /// The integer, or what is added to the symbol.
  int64_t value = 0;
};

/// One leaf of a diagram, and when the diagram has that value.
struct Case {
  Node leaf;
  Condition guard;
};

class Diagrams {
public:
  explicit Diagrams(uint64_t stepLimit);

  /// Once this holds, every result is meaningless.
  bool isExhausted() const { return stepsLeft == 0; }
  uint64_t getStepsLeft() const { return stepsLeft; }
  void spend(uint64_t steps) { stepsLeft -= std::min(steps, stepsLeft); }

  Node makeLeaf(Leaf leaf);
  Integer makeInteger(int64_t value) {
    return Integer(makeLeaf({Leaf::Integer, 0, value}));
  }
  /// The condition that a new variable is true.
  Condition addVariable() {
    return Condition(makeNode(++variableCount, always, never));
  }
  /// Variables count from 1.
  Variable getNewestVariable() const { return variableCount; }

  bool isLeaf(Node node) const { return nodes[node.id].variable == 0; }
  Leaf getLeaf(Node node) const {
    assert(isLeaf(node));
    return leaves[nodes[node.id].high.id];
  }
  std::optional<int64_t> getInteger(Node node) const;
  Variable getTop(Node node) const { return nodes[node.id].variable; }
  Node getCofactor(Node node, Variable variable, bool value) const;
  /// The number of paths, which saturates.
  unsigned getWeight(Node node) const { return nodes[node.id].weight; }
  /// For assertions: whether every leaf is 0 or 1.
  bool isCondition(Node node) const {
    return nodes[node.id].isCondition || isExhausted();
  }

  template <typename T, typename U>
  std::common_type_t<T, U> choose(Condition condition, T ifTrue, U ifFalse) {
    assert(isCondition(condition));
    return std::common_type_t<T, U>(chooseNode(condition, ifTrue, ifFalse));
  }
  Condition negate(Condition condition) {
    return choose(condition, never, always);
  }
  Condition both(Condition lhs, Condition rhs) {
    return choose(lhs, rhs, never);
  }
  Condition either(Condition lhs, Condition rhs) {
    return choose(lhs, always, rhs);
  }
  Condition butNot(Condition lhs, Condition rhs) {
    return choose(rhs, never, lhs);
  }

  /// A diagram, usually smaller, that equals `node` wherever `care` holds.
  template <typename T>
  T simplify(T node, Condition care) {
    return T(simplifyNode(node, care));
  }

  using Memo = llvm::SmallDenseMap<Node, Node>;
  /// Replaces each leaf with a diagram.
  template <typename Replace>
  auto map(Node node, Replace replace, Memo &memo) {
    return decltype(replace(node))(mapNode(node, replace, memo));
  }
  template <typename Replace>
  auto map(Node node, Replace replace) {
    if (isLeaf(node))
      return replace(node);
    Memo memo;
    return map(node, replace, memo);
  }

  /// Replaces each pair of leaves that the two can have at once with a diagram.
  using Combine = llvm::function_ref<Node(Node, Node)>;
  Node mapPairs(Node lhs, Node rhs, Combine combine) {
    PairMemo memo;
    return mapPairs(lhs, rhs, combine, memo);
  }

  /// Whether the condition holds for some value of the chosen variables.
  Condition exists(Condition condition,
                   llvm::function_ref<bool(Variable)> isChosen);

  /// Visits each node below `node` that is not yet in `seen`.
  void walk(Node node, llvm::DenseSet<Node> &seen,
            llvm::function_ref<void(Node)> visit);
  llvm::SmallVector<Variable> getSupport(Node node);
  llvm::SmallVector<Node> getLeaves(Node node);

  /// The values that `node` takes where `care` holds. Each guard implies
  /// `care`.
  llvm::SmallVector<Case, 2> split(Node node, Condition care);

  /// One way to satisfy a condition other than `never`.
  Assignment pick(Condition condition) const;
  /// The leaf that the assignment selects; other variables count as false.
  Node evaluate(Node node, const Assignment &assignment) const;

private:
  struct Entry {
    Variable variable;
    Node high, low;
    uint32_t weight : 31, isCondition : 1;
  };
  struct Cached {
    Node first, second, third, result;
  };

  using PairMemo = llvm::SmallDenseMap<std::pair<Node, Node>, Node>;

  Node makeNode(Variable variable, Node high, Node low);
  Node chooseNode(Node condition, Node ifTrue, Node ifFalse);
  Node simplifyNode(Node node, Node care);
  Node mapNode(Node node, llvm::function_ref<Node(Node)> replace, Memo &memo);
  Node mapPairs(Node lhs, Node rhs, Combine combine, PairMemo &memo);
  Cached &findCached(Node first, Node second, Node third);
  Node existsNode(Node node, llvm::function_ref<bool(Variable)> isChosen,
                  Memo &memo);

  std::vector<Entry> nodes;
  std::vector<Leaf> leaves;
  llvm::DenseMap<std::tuple<Variable, Node, Node>, Node> uniqueNodes;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Node> uniqueLeaves;
  std::vector<Cached> cache;
  Variable variableCount = 0;
  uint64_t stepsLeft;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_DIAGRAMS_H
