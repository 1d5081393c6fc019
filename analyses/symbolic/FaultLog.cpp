#include "analyses/symbolic/FaultLog.h"

#include <set>

using namespace mlir;

namespace memlint::symbolic {

static constexpr unsigned maxCircumstances = 6;

const Buffer *FaultLog::getBuffer(Node site) const {
  std::optional<int64_t> id = conditions.getInteger(site);
  return id && size_t(*id) < aliases.getBuffers().size()
             ? &aliases.getBuffers()[*id]
             : nullptr;
}

void FaultLog::decide(Circumstance circumstance, Condition condition) {
  if (conditions.isLeaf(condition) || decided.contains(condition))
    return;
  conditions.walk(condition, decided, [&](Node node) {
    firstDecisions.try_emplace(conditions.getTop(node), decisions.size());
  });
  decisions.push_back({circumstance, condition});
}

Judgement FaultLog::weigh(Condition reach, Condition bad) {
  Judgement judgement = judge(conditions, reach, bad);
  if (conditions.isExhausted())
    return {};
  if (judgement.certainty == Judgement::Certain && context.isUnderUnknownOp &&
      !judgement.isUnconditional)
    return {Judgement::Possible};
  return judgement;
}

void FaultLog::record(Fault fault, ObjectId id, const Judgement &judgement) {
  auto holds = [&](Condition condition) {
    return conditions.evaluate(condition, judgement.witness) == always;
  };
  const Object &object = heap[id];
  if (!fault.buffer)
    fault.buffer =
        getBuffer(conditions.evaluate(object.site, judgement.witness));
  if (fault.event != Event::Drop) {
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

bool FaultLog::reportError(Fault fault, Pointer value, Condition bad) {
  Condition path = conditions.path;
  Judgement judgement = weigh(path, bad);
  if (judgement.certainty == Judgement::Impossible)
    return false;
  suspect(fault.code, fault.op, conditions.both(path, bad));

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
  if (fault.blocksRewrites)
    for (Target target : heap.getTargets(value, conditions.both(path, bad)))
      doubts.push_back(
          {isCertain ? nullptr : fault.op, heap[target.id].site, fault.code});
  if (isCertain)
    record(std::move(fault), *culprit, judgement);
  return isCertain;
}

void FaultLog::checkCall(Operation *call, unsigned fault, bool isUnconditional,
                         Condition bad) {
  Condition path = conditions.path;
  Judgement judgement = weigh(path, bad);
  if (judgement.certainty != Judgement::Impossible)
    calls.push_back({call, fault, conditions.both(path, bad), isUnconditional,
                     judgement.certainty == Judgement::Certain ||
                         isUnconditional ||
                         conditions.butNot(path, bad) == never});
}

bool FaultLog::hasOpenCallsSince(Mark mark) const {
  return llvm::any_of(llvm::drop_begin(calls, mark.calls),
                      [](const FaultyCall &call) { return !call.isShown; });
}

void FaultLog::addGap(Operation *op, std::string reason) {
  if (llvm::none_of(gaps, [&](const Gap &gap) { return gap.op == op; }))
    gaps.push_back({op, std::move(reason)});
}

FaultLog::Mark FaultLog::getMark() const {
  return {faults.size(),    doubts.size(),     gaps.size(),  usefulFrees.size(),
          survivors.size(), suspicions.size(), calls.size(), openLeaks};
}

void FaultLog::rollBack(Mark to) {
  faults.resize(to.faults);
  doubts.resize(to.doubts);
  gaps.resize(to.gaps);
  usefulFrees.resize(to.usefulFrees);
  survivors.resize(to.survivors);
  suspicions.resize(to.suspicions);
  calls.resize(to.calls);
  openLeaks = to.openLeaks;
}

void FaultLog::markSites(Integer site, DenseSet<Node> &seen, Ownership &result,
                         bool BufferVerdict::*flag) {
  conditions.walk(site, seen, [&](Node node) {
    if (const Buffer *buffer = getBuffer(node))
      result.verdicts[buffer->id].*flag = true;
  });
}

Ownership FaultLog::finish(bool isComplete) {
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
  for (Integer site : survivors)
    markSites(site, surviving, result, &BufferVerdict::mayOutliveUnit);
  for (Doubt doubt : doubts) {
    markSites(doubt.site, undecided, result, &BufferVerdict::isUndecided);
    if (doubt.op)
      result.doubts.try_emplace(doubt.op, doubt.code);
  }
  for (auto [buffer, verdict] :
       llvm::zip(aliases.getBuffers(), result.verdicts)) {
    verdict.isReleased &= buffer.canBeReleased();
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
    if (fault.blocksRewrites) {
      result.doubts.erase(fault.op);
      if (fault.buffer)
        result.verdicts[fault.buffer->id].hasError = true;
    }
    if (seen.insert({unsigned(fault.code), fault.op, fault.value}).second)
      result.faults.push_back(std::move(fault));
  }
  return result;
}

} // namespace memlint::symbolic
