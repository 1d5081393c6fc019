#include "analyses/symbolic/Diagrams.h"

namespace memlint::symbolic {

static constexpr uint32_t maxWeight = 1U << 30;
/// Marks the cache entries of `simplify`.
static constexpr Node simplifying{~0U};

Diagrams::Diagrams(uint64_t stepLimit) : stepsLeft(stepLimit) {
  makeInteger(0);
  makeInteger(1);
  makeLeaf({Leaf::Unset});
}

Node Diagrams::makeLeaf(Leaf leaf) {
  auto [entry, isNew] = uniqueLeaves.try_emplace(
      {uint64_t(leaf.kind) << 32 | leaf.id, leaf.value},
      Node{uint32_t(nodes.size())});
  if (isNew) {
    nodes.push_back(
        {0, {uint32_t(leaves.size())}, {}, 1, isTruthValue(entry->second)});
    leaves.push_back(leaf);
  }
  return entry->second;
}

Node Diagrams::makeNode(Variable variable, Node high, Node low) {
  if (high == low)
    return high;
  assert((variable > std::max(getTop(high), getTop(low)) || isExhausted()) &&
         "variables are ordered");
  auto [entry, isNew] = uniqueNodes.try_emplace({variable, high, low},
                                                Node{uint32_t(nodes.size())});
  if (isNew)
    nodes.push_back({variable, high, low,
                     std::min(maxWeight, getWeight(high) + getWeight(low)),
                     isCondition(high) && isCondition(low)});
  return entry->second;
}

std::optional<int64_t> Diagrams::getInteger(Node node) const {
  if (!isLeaf(node) || getLeaf(node).kind != Leaf::Integer)
    return std::nullopt;
  return getLeaf(node).value;
}

Node Diagrams::getCofactor(Node node, Variable variable, bool value) const {
  const Entry &entry = nodes[node.id];
  if (entry.variable != variable)
    return node;
  return value ? entry.high : entry.low;
}

Diagrams::Cached &Diagrams::findCached(Node first, Node second, Node third) {
  if (cache.size() < nodes.size() * 2)
    cache.assign(llvm::NextPowerOf2(nodes.size() * 4), {});
  uint64_t hash = first.id * 0x9E3779B97F4A7C15ULL +
                  second.id * 0xC2B2AE3D27D4EB4FULL +
                  third.id * 0x165667B19E3779F9ULL;
  return cache[(hash >> 32) & (cache.size() - 1)];
}

Node Diagrams::chooseNode(Node condition, Node ifTrue, Node ifFalse) {
  if (isLeaf(condition))
    return condition == never ? ifFalse : ifTrue;
  if (ifTrue == condition)
    ifTrue = always;
  if (ifFalse == condition)
    ifFalse = never;
  if (ifTrue == ifFalse)
    return ifTrue;
  if (ifTrue == always && ifFalse == never)
    return condition;
  if (const Cached &hit = findCached(condition, ifTrue, ifFalse);
      hit.first == condition && hit.second == ifTrue && hit.third == ifFalse)
    return hit.result;
  if (isExhausted())
    return ifFalse;
  spend(1);

  Variable top = std::max({getTop(condition), getTop(ifTrue), getTop(ifFalse)});
  auto descend = [&](bool value) {
    return chooseNode(getCofactor(condition, top, value),
                      getCofactor(ifTrue, top, value),
                      getCofactor(ifFalse, top, value));
  };
  Node high = descend(true);
  Node result = makeNode(top, high, descend(false));
  findCached(condition, ifTrue, ifFalse) = {condition, ifTrue, ifFalse, result};
  return result;
}

Node Diagrams::simplifyNode(Node node, Node care) {
  if (isLeaf(node) || isLeaf(care) || isExhausted())
    return node;
  if (node == care)
    return always;
  if (const Cached &hit = findCached(node, care, simplifying);
      hit.first == node && hit.second == care && hit.third == simplifying)
    return hit.result;
  spend(1);

  Variable top = std::max(getTop(node), getTop(care));
  Node careHigh = getCofactor(care, top, true);
  Node careLow = getCofactor(care, top, false);
  Node high = getCofactor(node, top, true), low = getCofactor(node, top, false);
  Node result;
  if (high == low) {
    result = simplifyNode(node, chooseNode(careHigh, always, careLow));
  } else if (careHigh == never) {
    result = simplifyNode(low, careLow);
  } else if (careLow == never) {
    result = simplifyNode(high, careHigh);
  } else {
    high = simplifyNode(high, careHigh);
    result = makeNode(top, high, simplifyNode(low, careLow));
  }
  findCached(node, care, simplifying) = {node, care, simplifying, result};
  return result;
}

Node Diagrams::mapNode(Node node, llvm::function_ref<Node(Node)> replace,
                       Memo &memo) {
  if (auto found = memo.find(node); found != memo.end())
    return found->second;
  if (isExhausted())
    return never;
  spend(1);
  Entry entry = nodes[node.id];
  Node result;
  if (entry.variable == 0) {
    result = replace(node);
  } else {
    Node high = mapNode(entry.high, replace, memo);
    Node low = mapNode(entry.low, replace, memo);
    result = chooseNode(makeNode(entry.variable, always, never), high, low);
  }
  memo[node] = result;
  return result;
}

Node Diagrams::mapPairs(Node lhs, Node rhs, Combine combine, PairMemo &memo) {
  if (auto found = memo.find({lhs, rhs}); found != memo.end())
    return found->second;
  Variable top = std::max(getTop(lhs), getTop(rhs));
  if (top == 0) {
    Node result = combine(lhs, rhs);
    return memo[{lhs, rhs}] = result;
  }
  if (isExhausted())
    return never;
  spend(1);
  auto descend = [&](bool value) {
    return mapPairs(getCofactor(lhs, top, value), getCofactor(rhs, top, value),
                    combine, memo);
  };
  Node high = descend(true), low = descend(false);
  Node result = chooseNode(makeNode(top, always, never), high, low);
  return memo[{lhs, rhs}] = result;
}

Node Diagrams::existsNode(Node node,
                          llvm::function_ref<bool(Variable)> isChosen,
                          Memo &memo) {
  if (isLeaf(node) || isExhausted())
    return node;
  if (auto found = memo.find(node); found != memo.end())
    return found->second;
  spend(1);
  Entry entry = nodes[node.id];
  Node high = existsNode(entry.high, isChosen, memo);
  Node low = existsNode(entry.low, isChosen, memo);
  Node result = isChosen(entry.variable) ? chooseNode(high, always, low)
                                         : makeNode(entry.variable, high, low);
  memo[node] = result;
  return result;
}

Condition Diagrams::exists(Condition condition,
                           llvm::function_ref<bool(Variable)> isChosen) {
  Memo memo;
  return Condition(existsNode(condition, isChosen, memo));
}

void Diagrams::walk(Node node, llvm::DenseSet<Node> &seen,
                    llvm::function_ref<void(Node)> visit) {
  for (llvm::SmallVector<Node> pending{node}; !pending.empty();) {
    Node next = pending.pop_back_val();
    if (!seen.insert(next).second)
      continue;
    spend(1);
    visit(next);
    if (!isLeaf(next))
      pending.append({nodes[next.id].low, nodes[next.id].high});
  }
}

llvm::SmallVector<Variable> Diagrams::getSupport(Node node) {
  llvm::SmallVector<Variable> support;
  llvm::DenseSet<Node> seen;
  walk(node, seen, [&](Node next) {
    if (!isLeaf(next))
      support.push_back(getTop(next));
  });
  llvm::sort(support);
  support.erase(llvm::unique(support), support.end());
  return support;
}

llvm::SmallVector<Node> Diagrams::getLeaves(Node node) {
  if (isLeaf(node))
    return {node};
  llvm::SmallVector<Node> found;
  llvm::DenseSet<Node> seen;
  walk(node, seen, [&](Node next) {
    if (isLeaf(next))
      found.push_back(next);
  });
  llvm::sort(found);
  return found;
}

llvm::SmallVector<Case, 2> Diagrams::split(Node node, Condition care) {
  llvm::SmallVector<Case, 2> cases;
  node = simplify(node, care);
  for (Node leaf : getLeaves(node)) {
    Condition guard = both(
        map(node, [&](Node other) { return other == leaf ? always : never; }),
        care);
    if (guard != never)
      cases.push_back({leaf, guard});
  }
  return cases;
}

Assignment Diagrams::pick(Condition condition) const {
  Assignment assignment;
  while (!isLeaf(condition)) {
    const Entry &entry = nodes[condition.id];
    bool value = entry.low == never || entry.high == always;
    assignment[entry.variable] = value;
    condition = Condition(value ? entry.high : entry.low);
  }
  return assignment;
}

Node Diagrams::evaluate(Node node, const Assignment &assignment) const {
  while (!isLeaf(node))
    node = assignment.lookup(getTop(node)) ? nodes[node.id].high
                                           : nodes[node.id].low;
  return node;
}

} // namespace memlint::symbolic
