#include "analyses/model/CallGraph.h"

#include "llvm/ADT/DenseSet.h"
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

BitVector CallGraph::findDeviceCode() const {
  BitVector onDevice(records.size());
  auto forEachTarget = [&](unsigned unit, auto visit) {
    StringSet<> inKernel;
    for (const CallEdge &call : records[unit]->calls)
      if (call.isOnDevice)
        inKernel.insert(call.callee);
    for (auto [name, target] :
         zip_equal(records[unit]->mentions, getTargets(unit)))
      if (target)
        visit(*target, inKernel.contains(name));
  };
  for (unsigned unit : seq(records.size()))
    forEachTarget(unit, [&](unsigned target, bool isInKernel) {
      onDevice[target] = onDevice[target] || isInKernel;
    });
  addCallees(onDevice);

  BitVector others = onDevice;
  SmallVector<unsigned> onHost(others.flip().set_bits());
  while (!onHost.empty())
    forEachTarget(onHost.pop_back_val(), [&](unsigned target, bool isInKernel) {
      if (!isInKernel && onDevice[target]) {
        onDevice.reset(target);
        onHost.push_back(target);
      }
    });
  return onDevice;
}

/// Callers come first. With none, or with one that we cannot read, a function
/// is judged for all arguments. So is a cycle that nothing else enters.
std::vector<uint64_t> CallGraph::findLiveFaults(
    function_ref<const Triggers &(unsigned)> getTriggers) const {
  constexpr uint64_t all = ~uint64_t(0);
  std::vector<uint64_t> liveFaults(records.size(), all);
  std::vector<SmallVector<Mention, 1>> mentions = findMentions();
  auto update = [&](unsigned unit) {
    uint64_t &live = liveFaults[unit];
    uint64_t before = live;
    for (auto [caller, name, isCall] : mentions[unit]) {
      const Triggers &calls = getTriggers(caller);
      if (!isCall || !binary_search(calls.judged, name))
        live = all;
      for (const Trigger &trigger : calls.triggers)
        if (trigger.callee == name &&
            (!trigger.latent || liveFaults[caller] >> *trigger.latent & 1))
          live |= uint64_t(1) << trigger.fault;
    }
    return live != before;
  };
  for (const Component &component : reverse(components)) {
    SmallDenseSet<unsigned> members(from_range, component.units);
    bool isEntered = any_of(component.units, [&](unsigned unit) {
      return (component.isCycle && !records[unit]->isPrivate) ||
             any_of(mentions[unit], [&](const Mention &mention) {
               return !members.contains(mention.unit);
             });
    });
    if (!isEntered)
      continue;
    for (unsigned unit : component.units)
      liveFaults[unit] = 0;
    while (count_if(component.units, update) != 0 && component.isCycle) {
    }
  }
  return liveFaults;
}

namespace {

/// Has the units of a cycle take turns.
struct Rounds {
  enum Result : uint8_t { Settled, Unsettled, Stopped };

  /// Until no summary changes, as `reduce` gives it to the others.
  Result run(unsigned most,
             function_ref<SummaryRef(const SummaryRef &)> reduce) {
    for (unsigned round = 0; round < most; ++round) {
      bool isSettled = true;
      for (auto [unit, whole] : zip_equal(units, wholes)) {
        std::optional<SummaryRef> result = analyse(unit);
        if (!result)
          return Stopped;
        whole = std::move(*result);
        SummaryRef summary = reduce(whole);
        isSettled &= isSameSummary(summary, summaries[unit]);
        summaries[unit] = std::move(summary);
      }
      if (isSettled)
        return Settled;
    }
    return Unsettled;
  }

  ArrayRef<unsigned> units;
  MutableArrayRef<SummaryRef> summaries;
  CallGraph::Analyse analyse;
  std::vector<SummaryRef> wholes = std::vector<SummaryRef>(units.size());
};

} // namespace

void CallGraph::settle(const Component &component,
                       MutableArrayRef<SummaryRef> summaries, Analyse analyse) {
  if (!component.isCycle) {
    if (std::optional<SummaryRef> summary = analyse(component.units[0]))
      summaries[component.units[0]] = std::move(*summary);
    return;
  }

  for (unsigned unit : component.units)
    summaries[unit] = getInitialSummary();
  Rounds rounds{component.units, summaries, analyse};
  Rounds::Result result = rounds.run(maxRecursionRounds, dropUnsettled);
  if (result == Rounds::Unsettled) {
    for (unsigned unit : component.units)
      summaries[unit] = getUnknownSummary();
    rounds.run(1, [](const SummaryRef &) { return getUnknownSummary(); });
  }
  if (result != Rounds::Settled || none_of(rounds.wholes, hasLatentFaults))
    return;

  // Latent faults settle unless each call reaches them from more arguments, as
  // when a counter runs down. Then the cycle is judged for all arguments.
  std::vector<SummaryRef> settled = rounds.wholes;
  result = rounds.run(maxRecursionRounds, [](const SummaryRef &whole) {
    return keepLatentFaults(whole, /*isWithinCycle=*/true);
  });
  for (auto [unit, whole, plain] :
       zip_equal(component.units, rounds.wholes, settled))
    summaries[unit] = result == Rounds::Settled
                          ? keepLatentFaults(whole, /*isWithinCycle=*/false)
                          : dropUnsettled(plain);
  if (result == Rounds::Unsettled)
    rounds.run(1, dropUnsettled);
}

} // namespace memlint
