#include "analyses/eligibility/Waste.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

/// How far a clone's uses may be from it before we stop looking for writes.
static constexpr Time maxCloneDistance = 256;

static bool isSettled(const BufferFacts &facts, const Buffer &buffer) {
  const BufferVerdict &verdict = facts.getVerdict(buffer);
  return !verdict.hasError && !verdict.isUndecided &&
         !facts.findUntimedUse(buffer) && !buffer.reach.stored;
}

/// Whether writing to `aliases` is all that the op achieves.
static bool onlyWrites(Operation *op, const llvm::SetVector<Value> &aliases) {
  auto effects = op->isRegistered() ? getEffectsRecursively(op) : std::nullopt;
  return effects && op->use_empty() && !op->hasTrait<OpTrait::IsTerminator>() &&
         llvm::all_of(*effects, [&](const MemoryEffects::EffectInstance &one) {
           return isa<MemoryEffects::Read>(one.getEffect()) ||
                  (isa<MemoryEffects::Write>(one.getEffect()) &&
                   aliases.contains(one.getValue()));
         });
}

std::optional<SmallVector<Operation *>> findDeadOps(const BufferFacts &facts,
                                                    const Buffer &buffer) {
  if (buffer.reach.read || buffer.reach.returned ||
      !hasRole(buffer.op, Role::Alloc) || !isSettled(facts, buffer) ||
      facts.model.isScratch(buffer.value))
    return std::nullopt;

  llvm::SetVector<Value> aliases;
  llvm::SetVector<Operation *> users;
  aliases.insert(buffer.value);
  for (size_t next = 0; next != aliases.size(); ++next)
    for (Operation *user : aliases[next].getUsers())
      if (users.insert(user))
        for (const Effect &effect : facts.model.getEffects(user))
          if (effect.kind == Effect::View && aliases.contains(effect.source))
            aliases.insert(effect.value);

  SmallVector<Operation *> dead;
  for (Operation *user : users) {
    auto isUnneeded = [&](Value result) {
      return aliases.contains(result) || result.use_empty();
    };
    if (hasRole(user, Role::DeallocList)) {
      if (llvm::any_of(user->getOperands(), [&](Value operand) {
            return aliases.contains(operand) &&
                   (!facts.model.hasEffect(user, Effect::Free, operand) ||
                    llvm::is_contained(getDeallocList(user).retained, operand));
          }))
        return std::nullopt;
    } else if (onlyWrites(user, aliases) ||
               (facts.model.hasEffect(user, Effect::View) &&
                isMemoryEffectFree(user) &&
                llvm::all_of(user->getResults(), isUnneeded))) {
      dead.push_back(user);
    } else if (!hasRole(user, Role::Dealloc)) {
      return std::nullopt;
    }
  }
  return dead;
}

/// The buffer's only free, if that is a plain one in the block, for it alone.
static const FreeSite *findSoleFree(const BufferFacts &facts,
                                    const Buffer &buffer, Block *block) {
  const FreeSite *free = buffer.reach.free;
  return free && !buffer.reach.hasSeveralFrees && !buffer.reach.returned &&
                 !buffer.reach.compared && hasRole(free->op, Role::Dealloc) &&
                 free->block == block && isSettled(facts, buffer) &&
                 facts.model.stripViews(free->value) == buffer.value
             ? free
             : nullptr;
}

/// Whether the op may write to memory that no buffer of the unit names, or let
/// another thread do so.
static bool mayWriteElsewhere(Operation *op) {
  if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
      isMemoryEffectFree(op) || hasRole(op, Role::Assert))
    return false;
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface)
    return true;
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  return llvm::any_of(effects, [&](const MemoryEffects::EffectInstance &one) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(one.getEffect()) &&
           !(one.getValue() && isBufferType(one.getValue().getType()));
  });
}

/// Whether nothing can change the clone or its source while the clone is used.
static bool staysEqual(const BufferFacts &facts, const Buffer &clone,
                       const Buffer &source) {
  Time begin = facts.timeline.getTime(clone.value);
  Time end = facts.getLifetime(clone).end;
  if (end - begin > maxCloneDistance || facts.findUntimedUse(source))
    return false;
  auto isShared = [](const Buffer *buffer) {
    return buffer->storage != Storage::Heap &&
           buffer->storage != Storage::Stack;
  };
  auto mayChangeEither = [&](const Effect &effect) {
    return (effect.kind == Effect::Write || effect.kind == Effect::Free) &&
           llvm::any_of(facts.aliases.getOrigins(effect.value),
                        [&](const Buffer *origin) {
                          return origin == &clone || origin == &source ||
                                 (isShared(&source) &&
                                  (isShared(origin) || origin->isMixed));
                        });
  };
  return llvm::none_of(facts.timeline.getOps().slice(begin + 1, end - begin),
                       [&](Operation *op) {
                         return llvm::any_of(facts.model.getEffects(op),
                                             mayChangeEither) ||
                                (isShared(&source) && mayWriteElsewhere(op));
                       });
}

/// A clone has malloc's alignment, and its source may not.
static bool losesAlignment(const BufferFacts &facts, const Buffer &clone,
                           const Buffer &source) {
  if (source.storage == Storage::Heap && !facts.model.isShifted(source.value))
    return false;
  Type element = getElementTypeOrSelf(clone.value);
  return llvm::any_of(facts.aliases.getAliases(clone.value), [&](Value alias) {
    return getElementTypeOrSelf(alias) != element ||
           llvm::any_of(alias.getUsers(), [](Operation *user) {
             return user->hasAttr("alignment") || hasRole(user, Role::Call);
           });
  });
}

const FreeSite *findFreeOfRedundantClone(const BufferFacts &facts,
                                         const Buffer &buffer) {
  Operation *clone = buffer.op;
  const Buffer *source = hasRole(clone, Role::Clone)
                             ? facts.aliases.findBuffer(clone->getOperand(0))
                             : nullptr;
  if (!source || buffer.value.getType() != source->value.getType() ||
      buffer.reach.isolated || losesAlignment(facts, buffer, *source) ||
      facts.model.getSuspension() || source->isMixed ||
      source->reach.hasSeveralFrees || buffer.reach.hasSeveralFrees ||
      facts.getVerdict(*source).hasError || facts.getVerdict(buffer).hasError)
    return nullptr;

  // The clone can take over a source that is done with.
  Block *block = clone->getBlock();
  if (source->storage == Storage::Heap &&
      source->allocator == Allocator::MemRef && source->getBlock() == block &&
      source->reach.lastUse.op == clone)
    if (const FreeSite *free = findSoleFree(facts, *source, block))
      return free;

  const FreeSite *free = findSoleFree(facts, buffer, block);
  return free && !facts.isLoopCarried(buffer) &&
                 staysEqual(facts, buffer, *source)
             ? free
             : nullptr;
}

} // namespace memlint
