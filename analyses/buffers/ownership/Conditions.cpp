#include "analyses/buffers/ownership/Conditions.h"

#include "llvm/ADT/APInt.h"

namespace memlint::ownership {

/// Each test of a subject depends on its neighbours, so they cannot be many.
static constexpr unsigned maxThresholds = 32;

static int64_t subtract(int64_t lhs, int64_t rhs) {
  return llvm::APInt(64, lhs).ssub_sat(llvm::APInt(64, rhs)).getSExtValue();
}

static int64_t add(int64_t lhs, int64_t rhs) {
  return llvm::APInt(64, lhs).sadd_sat(llvm::APInt(64, rhs)).getSExtValue();
}

Node Conditions::addSymbol(Subject subject) {
  if (subject.min == subject.max)
    return makeInteger(subject.min);
  subjects.push_back(std::move(subject));
  return makeLeaf({Leaf::Symbol, uint32_t(subjects.size() - 1)});
}

Node Conditions::addFlag(Subject subject) {
  subject.min = 0;
  subject.max = 1;
  return negate(isAtMost(addSymbol(std::move(subject)), never));
}

Subject Conditions::describe(Node node) const {
  Leaf leaf = getLeaf(node);
  if (leaf.kind == Leaf::Integer)
    return {leaf.value, leaf.value, 0};
  if (leaf.kind != Leaf::Symbol)
    return {};
  const Subject &subject = subjects[leaf.id];
  return {add(subject.min, leaf.value), add(subject.max, leaf.value),
          subject.roots, subject.isUncertain};
}

Node Conditions::testSubject(unsigned id, int64_t limit) {
  Subject &subject = subjects[id];
  if (limit < subject.min || limit >= subject.max)
    return limit < subject.min ? never : always;
  auto &thresholds = subject.thresholds;
  auto *above = llvm::partition_point(
      thresholds, [&](const auto &entry) { return entry.first < limit; });
  if (above != thresholds.end() && above->first == limit)
    return above->second;

  if (thresholds.size() == maxThresholds) {
    if (!extraTests.contains({id, limit})) {
      Node test =
          addFlag({.roots = subject.roots, .isUncertain = subject.isUncertain});
      extraTests[{id, limit}] = test;
    }
    return extraTests[{id, limit}];
  }
  if (thresholds.empty())
    subject.context = path;
  owners.push_back(id);
  Node test =
      choose(addVariable(), above == thresholds.end() ? always : above->second,
             above == thresholds.begin() ? never : (above - 1)->second);
  thresholds.insert(above, {limit, test});
  return test;
}

unsigned Conditions::getDifference(unsigned lhs, unsigned rhs) {
  auto [entry, isNew] = differences.try_emplace({lhs, rhs}, subjects.size());
  if (isNew) {
    const Subject &left = subjects[lhs], &right = subjects[rhs];
    Subject difference{subtract(left.min, right.max),
                       subtract(left.max, right.min), left.roots | right.roots,
                       left.isUncertain || right.isUncertain};
    subjects.push_back(std::move(difference));
  }
  return entry->second;
}

Node Conditions::compareLeaves(Node lhsNode, Node rhsNode) {
  Leaf lhs = getLeaf(lhsNode), rhs = getLeaf(rhsNode);
  for (Leaf::Kind kind : {lhs.kind, rhs.kind})
    if (kind != Leaf::Integer && kind != Leaf::Symbol)
      return addUncertain();
  if (lhs.kind == rhs.kind && lhs.id == rhs.id)
    return lhs.value <= rhs.value ? always : never;

  // Is lhs - rhs <= gap, for their subjects?
  int64_t gap = subtract(rhs.value, lhs.value);
  if (rhs.kind == Leaf::Integer)
    return testSubject(lhs.id, gap);
  if (lhs.kind == Leaf::Symbol && lhs.id < rhs.id)
    return testSubject(getDifference(lhs.id, rhs.id), gap);
  unsigned reversed =
      lhs.kind == Leaf::Integer ? rhs.id : getDifference(rhs.id, lhs.id);
  return negate(testSubject(reversed, subtract(-1, gap)));
}

Node Conditions::isAtMost(Node lhs, Node rhs) {
  return map(lhs, [&](Node left) {
    return map(rhs, [&](Node right) { return compareLeaves(left, right); });
  });
}

Node Conditions::isEqual(Node lhs, Node rhs) {
  Node atMost = isAtMost(lhs, rhs);
  return both(atMost, isAtMost(rhs, lhs));
}

Node Conditions::isLessUnsigned(Node lhs, Node rhs) {
  Node lhsIsHuge = isLess(lhs, never), rhsIsHuge = isLess(rhs, never);
  Node less = isLess(lhs, rhs);
  return choose(lhsIsHuge, both(rhsIsHuge, less), either(rhsIsHuge, less));
}

Node Conditions::getUsualInputs(Node condition) {
  Node likely = usual;
  for (Variable variable : getSupport(condition))
    if (getOwner(variable).isCount)
      likely = butNot(likely, testSubject(getSubjectId(variable), -1));
  return likely;
}

llvm::SmallVector<Node> Conditions::pickOne(llvm::ArrayRef<Node> candidates) {
  llvm::SmallVector<Node> firsts;
  Node earlier = never;
  for (Node candidate : candidates) {
    firsts.push_back(butNot(candidate, earlier));
    earlier = either(earlier, candidate);
  }
  if (llvm::equal(firsts, candidates))
    return firsts;

  // An index in binary keeps the diagrams linear in the number of candidates.
  llvm::SmallVector<Node> bits, picked;
  while (size_t(1) << bits.size() < candidates.size())
    bits.push_back(addUncertain());
  Node anyPicked = never;
  for (auto [index, candidate] : llvm::enumerate(candidates)) {
    Node guard = candidate;
    for (auto [position, bit] : llvm::enumerate(bits))
      guard = index >> position & 1 ? both(bit, guard) : butNot(guard, bit);
    picked.push_back(guard);
    anyPicked = either(anyPicked, guard);
  }
  for (auto [guard, first] : llvm::zip(picked, firsts))
    guard = either(guard, butNot(first, anyPicked));
  return picked;
}

} // namespace memlint::ownership
