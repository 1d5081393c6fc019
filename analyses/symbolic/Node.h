// Handles on decision diagrams, with a type for each thing that one can mean.
//
// Widening is implicit: a condition is an integer that is 0 or 1, and any of
// them is a node. Narrowing is explicit.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_NODE_H
#define MEMLINT_ANALYSES_SYMBOLIC_NODE_H

#include "llvm/ADT/DenseMapInfo.h"

#include <compare>
#include <concepts>
#include <cstdint>

namespace memlint::symbolic {

/// A diagram of any kind. Equal functions are the same node.
struct Node {
  uint32_t id = 0;
  friend auto operator<=>(Node, Node) = default;
};

/// Its leaves are integers and symbols.
struct Integer : Node {
  Integer() = default;
  explicit constexpr Integer(Node node) : Node(node) {}
};

/// Its leaves are 0 and 1.
struct Condition : Integer {
  Condition() = default;
  explicit constexpr Condition(Node node) : Integer(node) {}
};

/// Its leaves are heap objects, where they are known.
struct Pointer : Node {
  Pointer() = default;
  explicit constexpr Pointer(Node node) : Node(node) {}
};

constexpr Condition never(Node{0});
constexpr Condition always(Node{1});
constexpr Integer zero = never;
/// The leaf for a value that is not tracked.
constexpr Node unset{2};

constexpr bool isTruthValue(Node leaf) { return leaf <= always; }

} // namespace memlint::symbolic

template <std::derived_from<memlint::symbolic::Node> T>
struct llvm::DenseMapInfo<T> {
  static T getEmptyKey() { return T(memlint::symbolic::Node{~0U}); }
  static T getTombstoneKey() { return T(memlint::symbolic::Node{~1U}); }
  static unsigned getHashValue(T node) { return node.id * 37U; }
  static bool isEqual(T lhs, T rhs) { return lhs == rhs; }
};

#endif // MEMLINT_ANALYSES_SYMBOLIC_NODE_H
