#include "analyses/buffers/BufferFacts.h"

#include "analyses/buffers/Forwarding.h"
#include "analyses/buffers/Sizes.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint {

std::string quote(Operation *op) {
  return ("'" + getWrittenName(op) + "'").str();
}

std::string adviseDeclaring(StringRef presumed) {
  return ("declare " + presumed + " under \"" +
          (presumed.starts_with("@") ? "functions" : "ops") +
          "\" in .mlir-memlint.json")
      .str();
}

BufferFacts::BufferFacts(const ParsedUnit &unit, SummaryLookup summaries,
                         const Declarations &declarations)
    : unit(unit), timeline(unit.getRoot()),
      model(timeline, summaries, declarations), aliases(timeline, model),
      ownership(analyseOwnership(timeline, model, aliases)) {
  for (const Buffer &buffer : aliases.getBuffers()) {
    const Reach &reach = buffer.reach;
    comparesStranger |= (reach.compared || reach.addressTaken) &&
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
  return buffer.storage == Storage::Heap && !isa<CallOpInterface>(buffer.op);
}

const FreeSite *BufferFacts::findCrossBlockFree(const Buffer &buffer) const {
  const FreeSite *free = buffer.reach.free;
  if (!free || !isHeapAlloc(buffer) || model.isScratch(buffer.value))
    return nullptr;
  return free->block == getEffectiveBlock(buffer.op)
             ? buffer.reach.freeElsewhere
             : free;
}

/// An op that may use the buffer after it has itself ended.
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

std::string BufferFacts::blameUntimedUse(const Buffer &buffer, StringRef before,
                                         StringRef after) const {
  Operation *op = findUntimedUse(buffer);
  bool isPresumed = op == buffer.reach.presumption.op && !buffer.reach.capture;
  std::string name = isPresumed ? getPresumed(buffer) : quote(op);
  std::string text = (before + name + after).str();
  return isPresumed || (!op->isRegistered() && !model.isDeclared(op))
             ? text + "; " + adviseDeclaring(name)
             : text;
}

std::string BufferFacts::findCallback(Span span) const {
  ArrayRef<OutsideCall> calls = model.getOutsideCalls();
  const OutsideCall *call =
      llvm::partition_point(calls, [&](const OutsideCall &call) {
        return timeline.getSpan(call.op).begin < span.begin;
      });
  if (call == calls.end() || timeline.getSpan(call->op).begin > span.end)
    return "";
  return call->function.empty()
             ? quote(call->op) + " may call this function again"
             : call->function + " may call this function again; " +
                   adviseDeclaring(call->function);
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

std::optional<Obstacle>
BufferFacts::findLifetimeObstacle(const Buffer &buffer, bool mayEscape) const {
  auto because = [&](std::string reason, Operation *op = nullptr) {
    return Obstacle{std::move(reason), &buffer, op ? op : buffer.op};
  };
  if (buffer.storage == Storage::Argument)
    return because("is an argument");
  if (buffer.storage == Storage::Stack)
    return because("is on the stack");
  if (buffer.storage == Storage::Global)
    return because("is a global");
  if (isa<CallOpInterface>(buffer.op))
    return because("is the result of a call");
  if (!hasRole(buffer.op, Role::Alloc) || buffer.storage != Storage::Heap)
    return because("comes from " + quote(buffer.op));
  if (model.isScratch(buffer.value))
    return because("is scratch space of a dealloc helper");

  const Reach &reach = buffer.reach;
  const BufferVerdict &verdict = getVerdict(buffer);
  if (verdict.hasError)
    return because("has an error to fix first");
  if (verdict.isUndecided)
    return because("is freed in a way that could not be checked");
  if (isLoopCarried(buffer))
    return because("is carried to the next iteration, so two instances may be "
                   "alive at once");
  if (comparesStranger && (reach.compared || reach.addressTaken) &&
      (reach.capture || reach.presumption.op))
    return because(blameUntimedUse(buffer, "may come back from ",
                                   " under a name that is freed in its place"),
                   findKeeper(buffer));
  if (mayEscape)
    return std::nullopt;
  if (reach.returned)
    return because("escapes by return", reach.returned);
  if (Operation *keeper = findKeeper(buffer); keeper && verdict.mayOutliveUnit)
    return because(blameUntimedUse(buffer,
                                   reach.capture ? "escapes through "
                                                 : "may still be in use by ",
                                   " and is not freed on every path"),
                   keeper);
  return std::nullopt;
}

/// Whether the flag decides nothing but frees, so that it may change with them.
static bool onlyGuardsFrees(Value flag, DenseSet<Value> &seen) {
  auto onlyFrees = [](Operation *op) {
    return !op->walk([](Operation *nested) {
                return hasRole(nested, Role::Dealloc, Role::If) ||
                               isMemoryEffectFree(nested)
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              }).wasInterrupted();
  };
  SmallVector<Value> pending;
  auto follow = [&](Value value) {
    if (seen.insert(value).second)
      pending.push_back(value);
  };
  follow(flag);
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      bool isCondition = use.getOperandNumber() == 0 &&
                         (hasRole(user, Role::LoopCondition, Role::Select) ||
                          user->getNumSuccessors() > 1);
      if (hasRole(user, Role::DeallocList, Role::And, Role::Or, Role::Xor) ||
          (isCondition && hasRole(user, Role::Select) &&
           user->getResult(0).getType().isInteger(1)))
        llvm::for_each(user->getResults(), follow);
      else if (hasRole(user, Role::If)
                   ? user->getNumResults() != 0 || !onlyFrees(user)
                   : isCondition ||
                         !forEachForward(user, [&](Value from, Value to) {
                           if (from == value)
                             follow(to);
                         }))
        return false;
    }
  }
  return true;
}

std::optional<Obstacle>
BufferFacts::findFreeObstacle(const Group &group) const {
  DenseSet<Value> flags;
  DenseSet<Value> names;
  for (const FreeSite *free : group.frees) {
    auto because = [&](std::string reason) {
      ArrayRef<const Buffer *> all = group.buffers;
      SmallVector<const Buffer *> origins = aliases.getOrigins(free->value);
      return Obstacle{std::move(reason),
                      origins.empty() ? all.front() : origins.front(),
                      free->op};
    };
    if (!hasRole(free->op, Role::Dealloc, Role::DeallocList))
      return because("is freed by " + quote(free->op));
    if (Operation *parent = timeline.getConcurrentParent(free->op->getBlock());
        parent && !parent->isAncestor(group.buffers.front()->op))
      return because("is freed inside " + quote(parent));
    if (free->op->use_empty())
      continue;
    if (names.empty())
      for (const Buffer *buffer : group.buffers)
        names.insert_range(aliases.getAliases(buffer->value, [&](Value alias) {
          return !names.contains(alias);
        }));
    for (auto [retained, flag] :
         llvm::zip(getDeallocList(free->op).retained, free->op->getResults()))
      if (names.contains(retained) && !onlyGuardsFrees(flag, flags))
        return because("has an ownership flag that decides more than frees");
  }
  return std::nullopt;
}

std::optional<Obstacle> BufferFacts::findSizeObstacle(const Buffer &buffer) {
  auto because = [&](std::string reason) {
    return Obstacle{std::move(reason), &buffer, buffer.op};
  };
  auto type = cast<MemRefType>(buffer.value.getType());
  if (!type.hasStaticShape())
    return because("has a dynamic shape");
  if (buffer.op->getNumOperands() != 0)
    return because("has symbol operands");
  // It stands where a memory space does, but it may be a layout.
  if (Attribute space = type.getMemorySpace();
      space && isa<DynamicAttr, OpaqueAttr>(space))
    return because("has an attribute of an unknown dialect in its type");
  if (!getElementSpan(type))
    return because("has a layout without static strides");
  if (!hasKnownSize(type.getElementType()))
    return because("has an element type of unknown size");
  if (!getByteSize(type))
    return because("has a size that overflows 64 bits");
  return std::nullopt;
}

std::optional<Obstacle>
BufferFacts::findOwnArenaObstacle(const Buffer &buffer) const {
  auto because = [&](std::string reason, Operation *op = nullptr) {
    return Obstacle{std::move(reason), &buffer, op ? op : buffer.op};
  };
  if (hasRole(buffer.op, Role::Alloc)) {
    auto type = cast<MemRefType>(buffer.value.getType());
    if (std::optional<Obstacle> obstacle = findSizeObstacle(buffer))
      return obstacle;
    if (!isContiguous(type))
      return because("has a layout that is not contiguous");
    // The packer needs the sum of all sizes to fit too.
    if (*getByteSize(type) + getAlignment(buffer.value) >=
        (uint64_t(1) << 62) / aliases.getBuffers().size())
      return because("has a size that could make the arena overflow 64 bits");
    if (!isa<FunctionOpInterface>(timeline.getRoot()))
      return because("is not in a function");
    if (Operation *parent = timeline.getConcurrentParent(buffer.getBlock()))
      return because("is allocated inside " + quote(parent) +
                         ", which may run in parallel",
                     parent);
    if (Operation *op = model.getSuspension())
      return because("is in a function that suspends, and returns before its "
                     "work is done",
                     op);
    if (Operation *op = buffer.reach.isolated)
      return because("is promised to be an allocation of its own", op);
  }
  return findLifetimeObstacle(buffer);
}

const std::optional<Obstacle> &
BufferFacts::getArenaObstacle(const Buffer &buffer) const {
  if (!arenaObstacles.empty())
    return arenaObstacles[buffer.id];

  arenaObstacles.resize(aliases.getBuffers().size());
  for (const Group &group : aliases.getGroups()) {
    std::optional<Obstacle> shared;
    for (const Buffer *member : group.buffers) {
      arenaObstacles[member->id] = findOwnArenaObstacle(*member);
      if (!shared)
        shared = arenaObstacles[member->id];
    }
    if (!shared && !group.buffers.empty())
      shared = findFreeObstacle(group);
    for (const Buffer *member : group.buffers)
      if (!arenaObstacles[member->id])
        arenaObstacles[member->id] = shared;
  }
  return arenaObstacles[buffer.id];
}

std::string BufferFacts::getName(Value value) const {
  std::string name = unit.getValueName(value);
  return name.empty() ? "the buffer" : name;
}

TextRange BufferFacts::getRange(Operation *op) const {
  std::optional<TextRange> range = unit.getOpRange(op);
  if (!range)
    return op == unit.getRoot() ? TextRange() : getRange(op->getParentOp());
  if (op->getNumRegions() != 0)
    range->end = unit.getNameRange(op).value_or(*range).end;
  else if (std::optional<TextRange> loc = unit.getLocRange(op))
    range->end = unit.getText().take_front(loc->begin).rtrim().size();
  return *range;
}

TextRange BufferFacts::getRange(Value value) const {
  if (Operation *op = value.getDefiningOp())
    return getRange(op);
  return unit.getDefinitionRange(value).value_or(
      getRange(value.getParentBlock()->getParentOp()));
}

std::string BufferFacts::describe(const Buffer &buffer,
                                  const Obstacle &obstacle) const {
  if (obstacle.culprit == &buffer)
    return "it " + obstacle.reason;
  return "it shares a free with " + getName(obstacle.culprit->value) +
         ", which " + obstacle.reason;
}

} // namespace memlint
