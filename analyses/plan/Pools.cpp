#include "analyses/plan/Pools.h"

#include "analyses/model/Sizes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace memlint {

bool isPool(Value value) {
  if (Operation *op = value.getDefiningOp(); op && op->hasAttr(arenaMark))
    return true;
  auto users = value.getUsers();
  auto isSlot = [](Operation *op) { return hasRole(op, Role::ByteView); };
  return llvm::any_of(users, isSlot) && llvm::all_of(users, [&](Operation *op) {
           return isSlot(op) || hasRole(op, Role::Dealloc);
         });
}

bool isAppliedArena(const Buffer &buffer) {
  auto argument = dyn_cast<BlockArgument>(buffer.value);
  return (argument ? buffer.storage == Storage::Argument &&
                         argument.getArgNumber() == 0
                   : hasRole(buffer.op, Role::Alloc) ||
                         (hasRole(buffer.op, Role::GetGlobal) &&
                          !mayBeInitialised(buffer.op))) &&
         isPool(buffer.value);
}

static Span findLifetime(const BufferFacts &facts, Value slot) {
  Time defined = facts.timeline.getTime(slot);
  Span span{Reach::never, 0};
  for (Value alias : facts.aliases.getAliases(slot))
    for (Operation *user : alias.getUsers())
      if (facts.model.hasEffect(user, Effect::Read, alias) ||
          facts.model.hasEffect(user, Effect::Write, alias)) {
        Span use = facts.timeline.widen(user, defined);
        span = {std::min(span.begin, use.begin), std::max(span.end, use.end)};
      }
  return span.begin == Reach::never ? Span{defined, defined} : span;
}

std::vector<PoolSlot> findSlots(const BufferFacts &facts, Value pool) {
  std::vector<PoolSlot> slots;
  for (Operation *view : pool.getUsers()) {
    if (!hasRole(view, Role::ByteView) || !facts.timeline.isReachable(view))
      continue;
    int64_t offset = getConstantIntValue(view->getOperand(1)).value_or(-1);
    std::optional<uint64_t> bytes = getMaxByteSize(view->getResult(0));
    if (offset >= 0 && bytes)
      slots.push_back({view, uint64_t(offset), *bytes,
                       findLifetime(facts, view->getResult(0))});
  }
  llvm::sort(slots, [&](const PoolSlot &lhs, const PoolSlot &rhs) {
    return facts.timeline.getSpan(lhs.view).begin <
           facts.timeline.getSpan(rhs.view).begin;
  });
  return slots;
}

uint64_t getPoolBytes(const BufferFacts &facts, Value pool) {
  if (std::optional<uint64_t> bytes = getMaxByteSize(pool))
    return *bytes;
  uint64_t end = 0;
  for (const PoolSlot &slot : findSlots(facts, pool))
    end = std::max(end, slot.offset + slot.bytes);
  return end;
}

uint64_t getPoolAlignment(const BufferFacts &facts, Value pool) {
  Operation *op = pool.getDefiningOp();
  if (hasRole(op, Role::Alloc))
    return getAlignment(pool);
  if (op)
    if (Operation *global =
            SymbolTable::lookupNearestSymbolFrom(op, getGlobalSymbol(op)))
      if (auto stated = global->getAttrOfType<IntegerAttr>("alignment"))
        return stated.getValue().getLimitedValue();
  // A view has lost what its alloc stated, which bufferization makes 64.
  constexpr uint64_t usualAlignment = 64;
  uint64_t alignment = usualAlignment;
  for (const PoolSlot &slot : findSlots(facts, pool)) {
    if (auto stated = slot.view->getAttrOfType<IntegerAttr>(arenaMark))
      return stated.getValue().getLimitedValue();
    alignment = std::max(alignment, getAlignment(slot.view->getResult(0)));
  }
  return alignment;
}

Value findArenaArgument(const BufferFacts &facts, Attribute space) {
  Region &body = facts.getRoot()->getRegion(0);
  auto type = body.getNumArguments() == 0
                  ? MemRefType()
                  : dyn_cast<MemRefType>(body.getArgument(0).getType());
  return type && type.getRank() == 1 && type.getElementType().isInteger(8) &&
                 type.getLayout().isIdentity() && type.getMemorySpace() == space
             ? body.getArgument(0)
             : Value();
}

} // namespace memlint
