#include "analyses/buffers/BufferFacts.h"

#include "analyses/buffers/Forwarding.h"
#include "analyses/buffers/Sizes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/ExtensibleDialect.h"

using namespace mlir;

namespace memlint {

std::string quote(Operation *op) {
  return ("'" + op->getName().getStringRef() + "'").str();
}

BufferFacts::BufferFacts(const ParsedUnit &unit, SummaryLookup summaries,
                         const Declarations &declarations)
    : unit(unit), timeline(unit.getRoot()),
      model(timeline, summaries, declarations), aliases(timeline, model),
      ownership(analyseOwnership(timeline, model, aliases)) {}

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

Operation *BufferFacts::findUntimedUse(const Buffer &buffer) const {
  const Reach &reach = buffer.reach;
  for (Operation *op : {reach.capture, reach.hold, reach.addressTaken})
    if (op)
      return op;
  return reach.detachedUse.time > timeline.getTime(buffer.value)
             ? reach.detachedUse.op
             : nullptr;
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
  if (!isa<memref::AllocOp>(buffer.op) || buffer.storage != Storage::Heap)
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
  if (mayEscape)
    return std::nullopt;
  if (reach.returned)
    return because("escapes by return", reach.returned);
  if (verdict.mayOutliveUnit) {
    if (reach.capture)
      return because("escapes through " + quote(reach.capture) +
                         " and is not freed on every path",
                     reach.capture);
    if (Operation *use = findUntimedUse(buffer);
        use && use != reach.addressTaken)
      return because("may still be in use by " + quote(use) +
                         " and is not freed on every path",
                     use);
  }
  return std::nullopt;
}

/// Whether the flag decides nothing but frees, so that it may change with them.
static bool onlyGuardsFrees(Value flag, DenseSet<Value> &seen) {
  auto onlyFrees = [](Operation *op) {
    return !op->walk([](Operation *nested) {
                return isa<memref::DeallocOp, scf::IfOp>(nested) ||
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
                         (isa<scf::ConditionOp, arith::SelectOp>(user) ||
                          user->getNumSuccessors() > 1);
      if (isa<bufferization::DeallocOp, arith::AndIOp, arith::OrIOp,
              arith::XOrIOp>(user) ||
          (isCondition && isa<arith::SelectOp>(user) &&
           user->getResult(0).getType().isInteger(1)))
        llvm::for_each(user->getResults(), follow);
      else if (isa<scf::IfOp>(user)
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
    if (!isa<memref::DeallocOp, bufferization::DeallocOp>(free->op))
      return because("is freed by " + quote(free->op));
    if (Operation *parent = timeline.getConcurrentParent(free->op->getBlock());
        parent && !parent->isAncestor(group.buffers.front()->op))
      return because("is freed inside " + quote(parent));
    auto dealloc = dyn_cast<bufferization::DeallocOp>(free->op);
    if (!dealloc || dealloc.use_empty())
      continue;
    if (names.empty())
      for (const Buffer *buffer : group.buffers)
        names.insert_range(aliases.getAliases(buffer->value, [&](Value alias) {
          return !names.contains(alias);
        }));
    for (auto [retained, flag] :
         llvm::zip(dealloc.getRetained(), dealloc.getResults()))
      if (names.contains(retained) && !onlyGuardsFrees(flag, flags))
        return because("has an ownership flag that decides more than frees");
  }
  return std::nullopt;
}

std::optional<Obstacle> BufferFacts::findSizeObstacle(const Buffer &buffer) {
  auto because = [&](std::string reason) {
    return Obstacle{std::move(reason), &buffer, buffer.op};
  };
  auto alloc = cast<memref::AllocOp>(buffer.op);
  MemRefType type = alloc.getType();
  if (!type.hasStaticShape())
    return because("has a dynamic shape");
  if (!alloc.getSymbolOperands().empty())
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
  if (auto alloc = dyn_cast<memref::AllocOp>(buffer.op)) {
    if (std::optional<Obstacle> obstacle = findSizeObstacle(buffer))
      return obstacle;
    if (!isContiguous(alloc.getType()))
      return because("has a layout that is not contiguous");
    // The packer needs the sum of all sizes to fit too.
    if (*getByteSize(alloc.getType()) + getAlignment(alloc) >=
        (uint64_t(1) << 62) / aliases.getBuffers().size())
      return because("has a size that could make the arena overflow 64 bits");
    if (!isa<FunctionOpInterface>(timeline.getRoot()))
      return because("is not in a function");
    if (Operation *parent = timeline.getConcurrentParent(alloc->getBlock()))
      return because("is allocated inside " + quote(parent) +
                         ", which may run in parallel",
                     parent);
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
