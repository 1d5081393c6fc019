#include "analyses/eligibility/Obstacles.h"

#include "analyses/model/Forwarding.h"
#include "analyses/model/Sizes.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint {

std::string adviseDeclaring(StringRef presumed) {
  return ("declare " + presumed + " under \"" +
          (presumed.starts_with("@") ? "functions" : "ops") +
          "\" in .mlir-memlint.json")
      .str();
}

std::string blameUntimedUse(const BufferFacts &facts, const Buffer &buffer,
                            StringRef before, StringRef after) {
  Operation *op = facts.findUntimedUse(buffer);
  bool isPresumed = op == buffer.reach.presumption.op && !buffer.reach.capture;
  std::string name = isPresumed ? facts.getPresumed(buffer) : quote(op);
  std::string text = (before + name + after).str();
  return isPresumed || (!op->isRegistered() && !facts.model.isDeclared(op))
             ? text + "; " + adviseDeclaring(name)
             : text;
}

std::string findCallback(const BufferFacts &facts, Span span) {
  ArrayRef<OutsideCall> calls = facts.model.getOutsideCalls();
  const OutsideCall *call =
      llvm::partition_point(calls, [&](const OutsideCall &call) {
        return facts.timeline.getSpan(call.op).begin < span.begin;
      });
  if (call == calls.end() || facts.timeline.getSpan(call->op).begin > span.end)
    return "";
  return call->function.empty()
             ? quote(call->op) + " may call this function again"
             : call->function + " may call this function again; " +
                   adviseDeclaring(call->function);
}

std::optional<Obstacle> findLifetimeObstacle(const BufferFacts &facts,
                                             const Buffer &buffer,
                                             bool mayEscape) {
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
  if (facts.model.isScratch(buffer.value))
    return because("is scratch space of a dealloc helper");
  return findUseObstacle(facts, buffer, mayEscape);
}

std::optional<Obstacle> findUseObstacle(const BufferFacts &facts,
                                        const Buffer &buffer, bool mayEscape) {
  auto because = [&](std::string reason, Operation *op = nullptr) {
    return Obstacle{std::move(reason), &buffer, op ? op : buffer.op};
  };
  const Reach &reach = buffer.reach;
  const BufferVerdict &verdict = facts.getVerdict(buffer);
  if (verdict.hasError)
    return because("has an error to fix first");
  if (verdict.isUndecided)
    return because("is freed in a way that could not be checked");
  if (facts.isLoopCarried(buffer))
    return because("is carried to the next iteration, so two instances may be "
                   "alive at once");
  if (facts.comparesStranger() && (reach.compared || reach.addressTaken) &&
      (reach.capture || reach.presumption.op))
    return because(blameUntimedUse(facts, buffer, "may come back from ",
                                   " under a name that is freed in its place"),
                   facts.findKeeper(buffer));
  if (mayEscape)
    return std::nullopt;
  if (reach.returned)
    return because("escapes by return", reach.returned);
  if (Operation *keeper = facts.findKeeper(buffer);
      keeper && verdict.mayOutliveUnit)
    return because(blameUntimedUse(facts, buffer,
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

std::optional<Obstacle> findFreeObstacle(const BufferFacts &facts,
                                         const Group &group) {
  DenseSet<Value> flags;
  DenseSet<Value> names;
  for (const FreeSite *free : group.frees) {
    auto because = [&](std::string reason) {
      ArrayRef<const Buffer *> all = group.buffers;
      SmallVector<const Buffer *> origins =
          facts.aliases.getOrigins(free->value);
      return Obstacle{std::move(reason),
                      origins.empty() ? all.front() : origins.front(),
                      free->op};
    };
    if (!hasRole(free->op, Role::Dealloc, Role::DeallocList))
      return because("is freed by " + quote(free->op));
    if (Operation *parent =
            facts.timeline.getConcurrentParent(free->op->getBlock());
        parent && !parent->isAncestor(group.buffers.front()->op))
      return because("is freed inside " + quote(parent));
    if (free->op->use_empty())
      continue;
    if (names.empty())
      for (const Buffer *buffer : group.buffers)
        names.insert_range(
            facts.aliases.getAliases(buffer->value, [&](Value alias) {
              return !names.contains(alias);
            }));
    for (auto [retained, flag] :
         llvm::zip(getDeallocList(free->op).retained, free->op->getResults()))
      if (names.contains(retained) && !onlyGuardsFrees(flag, flags))
        return because("has an ownership flag that decides more than frees");
  }
  return std::nullopt;
}

std::optional<Obstacle> findSizeObstacle(const Buffer &buffer,
                                         bool mayBeBounded) {
  auto because = [&](std::string reason) {
    return Obstacle{std::move(reason), &buffer, buffer.op};
  };
  auto type = cast<MemRefType>(buffer.value.getType());
  unsigned dynamicSizes = type.getNumDynamicDims();
  if (dynamicSizes != 0 || mayBeBounded)
    type = mayBeBounded ? getBoundedType(buffer.value) : MemRefType();
  if (!type)
    return because("has a dynamic shape");
  if (hasRole(buffer.op, Role::Alloc) &&
      buffer.op->getNumOperands() != dynamicSizes)
    return because("has symbol operands");
  // It stands where a memory space does, but it may be a layout.
  if (Attribute space = type.getMemorySpace();
      space && isa<DynamicAttr, OpaqueAttr>(space))
    return because("has an attribute of an unknown dialect in its type");
  if (!getElementSpan(type))
    return because("has a layout without static strides");
  if (!hasKnownSize(type.getElementType()))
    return because("has an element type of unknown size");
  if (!getByteSize(type, buffer.op))
    return because("has a size that overflows 64 bits");
  return std::nullopt;
}

std::string describe(const BufferFacts &facts, const Buffer &buffer,
                     const Obstacle &obstacle) {
  if (obstacle.culprit == &buffer)
    return "it " + obstacle.reason;
  return "it shares a free with " + facts.getName(obstacle.culprit->value) +
         ", which " + obstacle.reason;
}

} // namespace memlint
