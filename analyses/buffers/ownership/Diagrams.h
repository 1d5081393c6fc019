// Reduced ordered decision diagrams, whose leaves are integers, symbols or heap
// objects. A condition is a diagram whose leaves are 0 and 1.
//
// The newest variable is on top, so combining a new condition with everything
// before it takes constant time. Libraries such as CUDD and BuDDy keep global
// or large fixed state; we need one small manager per function, on any thread,
// with leaves of our own and a step budget.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_DIAGRAMS_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_DIAGRAMS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace memlint::ownership {

/// Equal functions are the same node.
using Node = uint32_t;
using Variable = uint32_t;
using Assignment = llvm::SmallDenseMap<Variable, bool>;

constexpr Node never = 0;
constexpr Node always = 1;
/// The leaf for a value that is not tracked.
constexpr Node unset = 2;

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
  Node guard;
};

class Diagrams {
public:
  explicit Diagrams(uint64_t stepBudget);

  /// Once this holds, every result is meaningless.
  bool isExhausted() const { return stepsLeft == 0; }
  uint64_t getStepsLeft() const { return stepsLeft; }
  void spend(uint64_t steps) { stepsLeft -= std::min(steps, stepsLeft); }

  Node makeLeaf(Leaf leaf);
  Node makeInteger(int64_t value) {
    return makeLeaf({Leaf::Integer, 0, value});
  }
  /// The condition that a new variable is true.
  Node addVariable() { return makeNode(++variableCount, always, never); }
  /// Variables count from 1.
  Variable getNewestVariable() const { return variableCount; }

  bool isLeaf(Node node) const { return nodes[node].variable == 0; }
  Leaf getLeaf(Node node) const { return leaves[nodes[node].high]; }
  std::optional<int64_t> getInteger(Node node) const;
  Variable getTop(Node node) const { return nodes[node].variable; }
  /// The number of paths, which saturates.
  unsigned getWeight(Node node) const { return nodes[node].weight; }

  Node choose(Node condition, Node ifTrue, Node ifFalse);
  Node negate(Node node) { return choose(node, never, always); }
  Node both(Node lhs, Node rhs) { return choose(lhs, rhs, never); }
  Node either(Node lhs, Node rhs) { return choose(lhs, always, rhs); }
  Node butNot(Node lhs, Node rhs) { return choose(rhs, never, lhs); }

  /// A diagram, usually smaller, that equals `node` wherever `care` holds.
  Node simplify(Node node, Node care);

  using Memo = llvm::SmallDenseMap<Node, Node>;
  /// Replaces each leaf with a diagram.
  Node map(Node node, llvm::function_ref<Node(Node)> replace, Memo &memo);
  Node map(Node node, llvm::function_ref<Node(Node)> replace);

  /// Whether the condition holds for some value of the chosen variables.
  Node exists(Node node, llvm::function_ref<bool(Variable)> isChosen);

  /// Visits each node below `node` that is not yet in `seen`.
  void walk(Node node, llvm::DenseSet<Node> &seen,
            llvm::function_ref<void(Node)> visit);
  llvm::SmallVector<Variable> getSupport(Node node);
  llvm::SmallVector<Node> getLeaves(Node node);

  /// The values that `node` takes where `care` holds. Each guard implies
  /// `care`.
  llvm::SmallVector<Case, 2> split(Node node, Node care);

  /// One way to satisfy a condition other than `never`.
  Assignment pick(Node condition) const;
  /// The leaf that the assignment selects; other variables count as false.
  Node evaluate(Node node, const Assignment &assignment) const;

private:
  struct Entry {
    Variable variable;
    Node high, low;
    uint32_t weight;
  };
  struct Cached {
    Node first = 0, second = 0, third = 0, result = 0;
  };

  Node makeNode(Variable variable, Node high, Node low);
  Node getCofactor(Node node, Variable variable, bool value) const;
  Cached &findCached(Node first, Node second, Node third);
  Node exists(Node node, llvm::function_ref<bool(Variable)> isChosen,
              Memo &memo);

  std::vector<Entry> nodes;
  std::vector<Leaf> leaves;
  llvm::DenseMap<std::tuple<Variable, Node, Node>, Node> uniqueNodes;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Node> uniqueLeaves;
  std::vector<Cached> cache;
  Variable variableCount = 0;
  uint64_t stepsLeft;
};

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_DIAGRAMS_H
