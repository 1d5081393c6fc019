#include "analyses/symbolic/BufferFacts.h"

#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace memlint {

BufferFacts::BufferFacts(const UnitModel &unit, ArrayRef<CheckerKind> checkers,
                         NameValue nameValue)
    : timeline(unit.timeline), model(unit.model), aliases(unit.aliases),
      ownership(analyseOwnership(timeline, model, aliases, checkers)),
      nameValue(std::move(nameValue)) {
  for (const Buffer &buffer : aliases.getBuffers()) {
    const Reach &reach = buffer.reach;
    hasComparedStranger |= (reach.compared || reach.addressTaken) &&
                           (buffer.storage == Storage::Foreign ||
                            (reach.presumption.op && !isHeapAlloc(buffer) &&
                             buffer.storage == Storage::Heap));
  }
  // Any function but a kernel may be called again with no barrier in between.
  for (Region &region : timeline.getRoot()->getRegions())
    if (region.hasOneBlock() && isKernel(timeline.getRoot()))
      for (Operation &op : region.front())
        if (hasRole(&op, Role::Barrier))
          barriers.push_back(timeline.getSpan(&op).begin);
}

bool BufferFacts::isHeapAlloc(const Buffer &buffer) {
  return buffer.storage == Storage::Heap && !isCall(buffer.op);
}

const FreeSite *BufferFacts::findCrossBlockFree(const Buffer &buffer) const {
  const FreeSite *free = buffer.reach.free;
  if (!free || !isHeapAlloc(buffer) || model.isScratch(buffer.value))
    return nullptr;
  return free->block == getEffectiveBlock(buffer.op)
             ? buffer.reach.freeElsewhere
             : free;
}

Operation *BufferFacts::findKeeper(const Buffer &buffer) const {
  const Reach &reach = buffer.reach;
  for (Operation *op : {reach.capture, reach.presumption.op, reach.hold})
    if (op)
      return op;
  return reach.detachedUse.time > timeline.getTime(buffer.value)
             ? reach.detachedUse.op
             : nullptr;
}

Operation *BufferFacts::findUntimedUse(const Buffer &buffer) const {
  Operation *keeper = findKeeper(buffer);
  return keeper ? keeper : buffer.reach.addressTaken;
}

std::string BufferFacts::getPresumed(const Buffer &buffer) const {
  auto [op, value] = buffer.reach.presumption;
  return op ? model.getPresumed(op, value) : "";
}

bool BufferFacts::isLoopCarried(const Buffer &buffer) const {
  const Loop *loop = timeline.getLoop(buffer.getBlock());
  return loop && buffer.reach.earliestAlias <= loop->span.begin;
}

Span BufferFacts::getAllocatedSpan(const Buffer &buffer) const {
  Time defined = timeline.getTime(buffer.value);
  const Reach &reach = buffer.reach;
  if (!reach.lastFree.op || getVerdict(buffer).mayOutliveUnit)
    return {defined, Time(timeline.getOps().size() - 1)};
  return {defined,
          std::max(defined, timeline.widen(reach.lastFree.op, defined).end)};
}

Span BufferFacts::getLifetime(const Buffer &buffer) const {
  Time defined = timeline.getTime(buffer.value);
  const Reach &reach = buffer.reach;
  Span span{defined, defined};
  if (reach.firstUse.op)
    span = {timeline.widen(reach.firstUse.op, defined).begin,
            timeline.widen(reach.lastUse.op, defined).end};
  if (findUntimedUse(buffer))
    span.end = std::max(span.end, getAllocatedSpan(buffer).end);
  if (reach.addressTaken)
    span.begin = std::min(span.begin, defined);
  return buffer.visibility == Visibility::Workgroup
             ? extendToBarrier(buffer, span)
             : span;
}

/// Until a barrier, another thread may be anywhere in the code behind us.
Span BufferFacts::extendToBarrier(const Buffer &buffer, Span span) const {
  const Loop *loop = timeline.getLoop(buffer.getBlock());
  for (; loop; loop = loop->parent)
    span = {std::min(span.begin, loop->span.begin),
            std::max(span.end, loop->span.end)};
  auto barrier = llvm::upper_bound(barriers, span.end);
  span.end =
      barrier == barriers.end() ? timeline.getOps().size() - 1 : *barrier;
  return span;
}

SummaryRef BufferFacts::getSummary() const {
  if (ownership.summary)
    return ownership.summary;
  auto callable = dyn_cast<CallableOpInterface>(getRoot());
  bool isDeclaration = callable && (!callable.getCallableRegion() ||
                                    callable.getCallableRegion()->empty());
  return isDeclaration ? nullptr : getUnknownSummary();
}

std::string BufferFacts::getName(Value value) const {
  std::string name = value ? nameValue(value) : "";
  return name.empty() ? "the buffer" : name;
}

} // namespace memlint
