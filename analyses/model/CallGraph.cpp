#include "analyses/model/CallGraph.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace {
struct Node {
  SmallVector<Node *, 2> callees;
  unsigned height = 0;
};
} // namespace

// NOLINTBEGIN(readability-identifier-naming): LLVM looks for these names.
template <>
struct llvm::GraphTraits<Node *> {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;
  static Node *getEntryNode(Node *node) { return node; }
  static Node **child_begin(Node *node) { return node->callees.begin(); }
  static Node **child_end(Node *node) { return node->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace memlint {

static constexpr unsigned maxRecursionRounds = 6;

CallGraph::CallGraph(std::vector<const SymbolUses *> uses, Resolve resolve)
    : records(std::move(uses)) {
  firstTarget.reserve(records.size());
  for (auto [unit, record] : enumerate(records)) {
    firstTarget.push_back(targets.size());
    for (const std::string &name : record->mentions)
      targets.push_back(resolve(unit, name));
  }
  findComponents();
}

void CallGraph::findComponents() {
  std::vector<Node> nodes(records.size());
  Node root;
  for (auto [index, node] : enumerate(nodes)) {
    root.callees.push_back(&node);
    for (std::optional<unsigned> target : getTargets(index))
      if (target)
        node.callees.push_back(&nodes[*target]);
  }

  components.reserve(nodes.size());
  for (auto members = scc_begin(&root); members->front() != &root; ++members) {
    Component &component = components.emplace_back();
    component.isCycle = members.hasCycle();
    for (Node *member : *members) {
      component.units.push_back(member - nodes.data());
      for (Node *callee : member->callees)
        component.height = std::max(component.height, callee->height + 1);
    }
    for (Node *member : *members)
      member->height = component.height;
  }

  auto isLower = [](const Component &lhs, const Component &rhs) {
    return lhs.height < rhs.height;
  };
  if (!is_sorted(components, isLower))
    stable_sort(components, isLower);
}

void CallGraph::addCallees(BitVector &units) const {
  SmallVector<unsigned> pending(units.set_bits());
  while (!pending.empty()) {
    for (std::optional<unsigned> target : getTargets(pending.pop_back_val())) {
      if (!target || units.test(*target))
        continue;
      units.set(*target);
      pending.push_back(*target);
    }
  }
}

std::vector<SmallVector<CallGraph::Mention, 1>>
CallGraph::findMentions() const {
  std::vector<SmallVector<Mention, 1>> mentions(records.size());
  for (auto [unit, record] : enumerate(records)) {
    StringSet<> callees;
    for (const CallEdge &call : record->calls)
      if (!call.isAddressTaken)
        callees.insert(call.callee);
    for (auto [name, target] : zip_equal(record->mentions, getTargets(unit)))
      if (target)
        mentions[*target].push_back(
            {unsigned(unit), name, callees.contains(name)});
  }
  return mentions;
}

CallGraph::Reachability CallGraph::findReach() const {
  BitVector none(records.size());
  Reachability reach{none, none, none};
  for (auto [unit, record] : enumerate(records)) {
    reach.isCallableFromOutside[unit] = !record->isPrivate;
    StringMap<const CallEdge *> calls;
    for (const CallEdge &call : record->calls)
      calls[call.callee] = &call;
    for (auto [name, target] : zip_equal(record->mentions, getTargets(unit))) {
      if (!target)
        continue;
      // A mention in text that we cannot read may start a call from anywhere.
      const CallEdge *call = calls.lookup(name);
      if (!call || call->isAddressTaken)
        reach.canReenter.set(*target);
      if (call && call->isConcurrent)
        reach.isConcurrent.set(*target);
    }
  }
  addCallees(reach.canReenter);
  addCallees(reach.isConcurrent);
  addCallees(reach.isCallableFromOutside);

  // What a cycle merely calls has returned before the cycle comes round.
  for (const Component &component : components)
    if (component.isCycle)
      for (unsigned unit : component.units)
        reach.canReenter.set(unit);
  return reach;
}

/// Callers come first. With none, or with one that we cannot read, a function
/// is judged for all arguments.
std::vector<uint64_t> CallGraph::findLiveFaults(
    function_ref<const Triggers &(unsigned)> getTriggers) const {
  std::vector<uint64_t> liveFaults(records.size(), ~uint64_t(0));
  std::vector<SmallVector<Mention, 1>> mentions = findMentions();
  for (const Component &component : reverse(components)) {
    unsigned unit = component.units.front();
    if (component.isCycle || mentions[unit].empty())
      continue;
    uint64_t &live = liveFaults[unit] = 0;
    for (auto [caller, name, isCall] : mentions[unit]) {
      const Triggers &calls = getTriggers(caller);
      if (!isCall || !binary_search(calls.judged, name))
        live = ~uint64_t(0);
      for (const Trigger &trigger : calls.triggers)
        if (trigger.callee == name &&
            (!trigger.latent || liveFaults[caller] >> *trigger.latent & 1))
          live |= uint64_t(1) << trigger.fault;
    }
  }
  return liveFaults;
}

void CallGraph::settle(const Component &component,
                       MutableArrayRef<SummaryRef> summaries, Analyse analyse) {
  if (!component.isCycle) {
    if (std::optional<SummaryRef> summary = analyse(component.units[0]))
      summaries[component.units[0]] = std::move(*summary);
    return;
  }

  for (unsigned unit : component.units)
    summaries[unit] = getInitialSummary();
  for (unsigned round = 0; round < maxRecursionRounds; ++round) {
    bool isSettled = true;
    for (unsigned unit : component.units) {
      std::optional<SummaryRef> whole = analyse(unit);
      if (!whole)
        return;
      SummaryRef summary = dropUnsettled(*whole);
      isSettled &= isSameSummary(summary, summaries[unit]);
      summaries[unit] = std::move(summary);
    }
    if (isSettled)
      return;
  }

  for (unsigned unit : component.units)
    summaries[unit] = getUnknownSummary();
  for (unsigned unit : component.units)
    if (!analyse(unit))
      return;
}

} // namespace memlint
