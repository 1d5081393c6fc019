#include "analyses/buffers/ownership/Reporter.h"

#include <set>

using namespace mlir;

namespace memlint::ownership {

static constexpr unsigned maxCircumstances = 6;

static bool canBeReleased(const Buffer &buffer) {
  return buffer.reach.free || buffer.reach.capture || buffer.reach.returned;
}

const Buffer *Reporter::getBuffer(Node site) const {
  std::optional<int64_t> id = conditions.getInteger(site);
  return id && size_t(*id) < aliases.getBuffers().size()
             ? &aliases.getBuffers()[*id]
             : nullptr;
}

void Reporter::decide(Circumstance circumstance, Node condition) {
  if (conditions.isLeaf(condition) || decided.contains(condition))
    return;
  conditions.walk(condition, decided, [&](Node node) {
    firstDecisions.try_emplace(conditions.getTop(node), decisions.size());
  });
  decisions.push_back({circumstance, condition});
}

Judgement Reporter::weigh(Node reach, Node bad) {
  Judgement judgement = judge(conditions, reach, bad);
  if (conditions.isExhausted())
    return {};
  if (judgement.certainty == Judgement::Certain && context.isUnderUnknownOp &&
      !judgement.isUnconditional)
    return {Judgement::Possible};
  return judgement;
}

void Reporter::record(Fault fault, ObjectId id, const Judgement &judgement) {
  auto holds = [&](Node condition) {
    return conditions.evaluate(condition, judgement.witness) == always;
  };
  const Object &object = heap[id];
  if (!fault.buffer)
    fault.buffer =
        getBuffer(conditions.evaluate(object.site, judgement.witness));
  if (fault.kind != FaultKind::Leak) {
    for (auto [free, guard] : llvm::reverse(object.frees))
      if (!fault.freedBy && holds(guard))
        fault.freedBy = free;
    fault.loop = context.loop;
    fault.iteration = context.iteration;
  }
  fault.isUnconditional = judgement.isUnconditional;

  std::set<unsigned> relevant;
  for (Variable variable : judgement.deciding)
    if (auto found = firstDecisions.find(variable);
        found != firstDecisions.end() && relevant.size() < maxCircumstances)
      relevant.insert(found->second);
  for (unsigned index : relevant) {
    fault.circumstances.push_back(decisions[index].circumstance);
    fault.circumstances.back().holds = holds(decisions[index].condition);
  }
  faults.push_back(std::move(fault));
}

bool Reporter::reportError(Fault fault, Node value, Node bad) {
  Node path = conditions.path;
  Judgement judgement = weigh(path, bad);
  if (judgement.certainty == Judgement::Impossible)
    return false;
  suspicions.push_back({fault.kind, fault.op, conditions.both(path, bad)});

  // The block is wrong if it runs at all, however uncertain that is.
  std::optional<ObjectId> only = heap.getId(value);
  if (only && !heap[*only].frees.empty() &&
      conditions.butNot(path, bad) == never) {
    auto [free, guard] = heap[*only].frees.back();
    if (guard == path && free->getBlock() == fault.op->getBlock())
      judgement = {Judgement::Certain, true, conditions.pick(path)};
  }

  std::optional<ObjectId> culprit =
      heap.getId(conditions.evaluate(value, judgement.witness));
  bool isCertain = judgement.certainty == Judgement::Certain && culprit;
  for (Target target : heap.getTargets(value, conditions.both(path, bad)))
    doubts.push_back({isCertain ? nullptr : fault.op, heap[target.id].site});
  if (isCertain)
    record(std::move(fault), *culprit, judgement);
  return isCertain;
}

bool Reporter::checkLeak(ObjectId id, Node ends) {
  Node freed = heap.read(id, field::freed);
  if (freed == always || heap.hasStorage(id, Storage::Heap) == never)
    return true;
  Node reach = conditions.both(heap.read(id, field::exists), ends);
  Node open = conditions.butNot(heap.hasStorage(id, Storage::Heap), freed);
  if (conditions.both(reach, open) == never)
    return true;

  Node site = heap[id].site;
  auto report = [&](const Buffer *buffer, const Judgement &judgement) {
    if (buffer && needsFree(*buffer))
      record({FaultKind::Leak, buffer->op, buffer->value, buffer}, id,
             judgement);
  };
  if (const Buffer *buffer = getBuffer(site);
      buffer && !canBeReleased(*buffer) && !conditions.isExhausted()) {
    survivors.push_back(site);
    suspicions.push_back({FaultKind::Leak, buffer->op, reach});
    report(buffer, {Judgement::Certain, true});
    return true;
  }
  if (conditions.both(conditions.both(reach, open),
                      conditions.assumptions.all) == never)
    return true;
  survivors.push_back(site);

  Node bad = conditions.butNot(open, heap.read(id, field::escaped));
  SmallVector<Case, 2> cases{{site, bad}};
  if (!heap.hasTooManyTargets(site))
    cases = conditions.split(site, bad);
  bool isDecided = true;
  for (Case one : cases) {
    Judgement judgement = weigh(reach, one.guard);
    isDecided &= judgement.certainty != Judgement::Possible;
    if (judgement.certainty != Judgement::Impossible)
      for (Node leaf : conditions.getLeaves(one.leaf))
        if (const Buffer *buffer = getBuffer(leaf))
          suspicions.push_back(
              {FaultKind::Leak, buffer->op, conditions.both(reach, one.guard)});
    if (judgement.certainty == Judgement::Certain)
      report(getBuffer(conditions.evaluate(one.leaf, judgement.witness)),
             judgement);
  }
  openLeaks += !isDecided;
  return isDecided;
}

void Reporter::checkCall(Operation *call, unsigned fault, bool isUnconditional,
                         Node bad) {
  Node path = conditions.path;
  Judgement judgement = weigh(path, bad);
  if (judgement.certainty != Judgement::Impossible)
    calls.push_back({call, fault, conditions.both(path, bad), isUnconditional,
                     judgement.certainty == Judgement::Certain ||
                         isUnconditional ||
                         conditions.butNot(path, bad) == never});
}

bool Reporter::hasOpenCallsSince(Mark mark) const {
  return llvm::any_of(llvm::drop_begin(calls, mark.calls),
                      [](const FaultyCall &call) { return !call.isShown; });
}

void Reporter::addGap(Operation *op, std::string reason) {
  if (llvm::none_of(gaps, [&](const Gap &gap) { return gap.op == op; }))
    gaps.push_back({op, std::move(reason)});
}

Reporter::Mark Reporter::getMark() const {
  return {faults.size(),    doubts.size(),     gaps.size(),  usefulFrees.size(),
          survivors.size(), suspicions.size(), calls.size(), openLeaks};
}

void Reporter::rollBack(Mark to) {
  faults.resize(to.faults);
  doubts.resize(to.doubts);
  gaps.resize(to.gaps);
  usefulFrees.resize(to.usefulFrees);
  survivors.resize(to.survivors);
  suspicions.resize(to.suspicions);
  calls.resize(to.calls);
  openLeaks = to.openLeaks;
}

void Reporter::markSites(Node site, DenseSet<Node> &seen, Ownership &result,
                         bool BufferVerdict::*flag) {
  conditions.walk(site, seen, [&](Node node) {
    if (const Buffer *buffer = getBuffer(node))
      result.verdicts[buffer->id].*flag = true;
  });
}

Ownership Reporter::finish(bool isComplete) {
  Ownership result;
  result.verdicts.resize(aliases.getBuffers().size());
  result.gaps = std::move(gaps);
  result.usefulFrees.insert_range(usefulFrees);

  DenseSet<Node> allocated, released, surviving, undecided;
  for (ObjectId id = 0; id != heap.size(); ++id) {
    markSites(heap[id].site, allocated, result, &BufferVerdict::isAllocated);
    if (heap[id].isReleased)
      markSites(heap[id].site, released, result, &BufferVerdict::isReleased);
  }
  for (Node site : survivors)
    markSites(site, surviving, result, &BufferVerdict::mayOutliveUnit);
  for (Doubt doubt : doubts) {
    markSites(doubt.site, undecided, result, &BufferVerdict::isUndecided);
    if (doubt.op)
      result.doubts.insert(doubt.op);
  }
  for (auto [buffer, verdict] :
       llvm::zip(aliases.getBuffers(), result.verdicts)) {
    verdict.isReleased &= canBeReleased(buffer);
    verdict.isUndecided |= !isComplete;
    verdict.mayOutliveUnit |= verdict.isUndecided || !buffer.reach.free;
    // With no free, nothing about it can be wrong but a leak.
    verdict.isUndecided &= buffer.reach.free != nullptr;
  }
  for (const FreeSite &free : aliases.getFrees())
    if (!isComplete)
      result.usefulFrees.insert(free.op);

  DenseSet<std::tuple<unsigned, Operation *, Value>> seen;
  for (Fault &fault : faults) {
    bool isLeak = fault.kind == FaultKind::Leak;
    if (fault.buffer)
      result.verdicts[fault.buffer->id].*
          (isLeak ? &BufferVerdict::leaks : &BufferVerdict::hasError) = true;
    if (!isLeak)
      result.doubts.erase(fault.op);
    if (seen.insert({unsigned(fault.kind), fault.op, fault.value}).second)
      result.faults.push_back(std::move(fault));
  }
  return result;
}

} // namespace memlint::ownership
