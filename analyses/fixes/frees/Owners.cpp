#include "analyses/fixes/frees/Owners.h"

#include "analyses/model/Offsets.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

Owners::Owners(const BufferFacts &facts)
    : facts(facts), ownersOfBuffers(facts.aliases.getBuffers().size()),
      mentions(facts, *this) {
  DenseSet<Value> seen;
  for (Operation *op : facts.timeline.getOps())
    for (const Effect &effect : facts.model.getEffects(op))
      if (((effect.kind == Effect::Define && effect.storage == Storage::Heap) ||
           (effect.kind == Effect::Forward && !hasRole(op, Role::Select) &&
            isBufferType(effect.value.getType()))) &&
          seen.insert(effect.value).second)
        add(effect.value);
}

Value Owners::findTakenOver(Value value) const {
  Operation *op = isa<OpResult>(value) ? value.getDefiningOp()
                                       : value.getParentBlock()->getParentOp();
  if (op->getNumRegions() == 0 || getRegionKind(op) != RegionKind::For)
    return {};
  auto loop = cast<LoopLikeOpInterface>(op);
  unsigned index = isa<OpResult>(value)
                       ? cast<OpResult>(value).getResultNumber()
                       : cast<BlockArgument>(value).getArgNumber() - 1;
  if (index >= op->getNumResults())
    return {};
  Value carried = loop.getRegionIterArgs()[index];
  Value initial = facts.model.stripViews(loop.getInits()[index]);
  const Buffer *buffer = facts.aliases.findBuffer(initial);
  auto freesIt = [&](Operation *user) {
    return user->getParentOp() == op &&
           hasRole(user, Role::Dealloc, Role::Realloc);
  };
  auto comesFirst = [&](Operation *user) {
    return user == op ||
           facts.timeline.getSpan(user).end < facts.timeline.getSpan(op).begin;
  };
  return buffer && BufferFacts::isHeapAlloc(*buffer) &&
                 buffer->getBlock() == op->getBlock() &&
                 llvm::any_of(carried.getUsers(), freesIt) &&
                 llvm::all_of(initial.getUsers(), comesFirst)
             ? initial
             : Value();
}

void Owners::add(Value value) {
  Block *block = value.getParentBlock();
  Operation *op = value.getDefiningOp();
  if (!op && block->isEntryBlock())
    op = block->getParentOp();
  Value takenOver = findTakenOver(value);
  if (takenOver)
    takenOverValues.insert(takenOver);
  auto isInScope = [&](Value other) {
    if (takenOver && facts.model.stripViews(other) == takenOver)
      return false;
    // In the region of an unknown op, everything dominates everything.
    if (op)
      return (!other.getDefiningOp() || facts.timeline.getTime(other) <
                                            facts.timeline.getSpan(op).begin) &&
             dominance.properlyDominates(other, op);
    return other.getParentBlock() != block &&
           dominance.properlyDominates(other, &block->front());
  };

  Owner owner{value};
  for (Value source : facts.aliases.getSources(
           value, [&](Value next) { return !isInScope(next); })) {
    if (isInScope(source)) {
      if (Value base = stripUnshiftedViews(facts.model, source);
          !llvm::is_contained(owner.lenders, base))
        owner.lenders.push_back(base);
    } else if (const Buffer *buffer = facts.aliases.findBuffer(source)) {
      if (buffer->storage == Storage::Heap)
        owner.owned.push_back(buffer);
      if (buffer->storage != Storage::Heap || buffer->isMixed)
        owner.strangers.push_back(buffer);
    }
  }
  for (const Buffer *buffer : owner.owned)
    ownersOfBuffers[buffer->id].push_back(value);
  if (!owner.owned.empty())
    owners.try_emplace(value, std::move(owner));
}

Owners::Twins Owners::getTwins(const Owner &owner) const {
  Value value = owner.value;
  ValueRange siblings =
      isa<OpResult>(value) ? ValueRange(value.getDefiningOp()->getResults())
                           : ValueRange(value.getParentBlock()->getArguments());
  Twins twins;
  bool isLater = false;
  for (Value sibling : siblings) {
    const Owner *other = find(sibling);
    if (other == &owner)
      isLater = true;
    else if (other && llvm::any_of(other->owned, [&](const Buffer *buffer) {
               return llvm::is_contained(owner.owned, buffer);
             }))
      (isLater ? twins.later : twins.earlier).push_back(sibling);
  }
  return twins;
}

const Owner *Owners::find(Value value) const {
  const auto *found = owners.find(value);
  return found == owners.end() ? nullptr : &found->second;
}

SmallVector<const Buffer *> Owners::getFamily(ArrayRef<const Buffer *> buffers,
                                              bool followsFrees) const {
  llvm::SmallSetVector<const Buffer *, 4> family(llvm::from_range, buffers);
  DenseSet<Value> seenOwners;
  DenseSet<unsigned> seenGroups;
  for (size_t next = 0; next != family.size(); ++next) {
    const Buffer *buffer = family[next];
    for (Value owner : ownersOfBuffers[buffer->id])
      if (seenOwners.insert(owner).second)
        family.insert_range(find(owner)->owned);
    if (followsFrees && seenGroups.insert(buffer->group).second)
      for (const Buffer *other : facts.aliases.getGroup(*buffer).buffers)
        if (other->storage == Storage::Heap)
          family.insert(other);
  }
  SmallVector<const Buffer *> sorted(family.getArrayRef());
  llvm::sort(sorted);
  return sorted;
}

const Buffer *Owners::findPresumedSource(Value lender) const {
  auto isNew = [&](Value value) { return !presumedByLender.contains(value); };
  const Buffer *presumed = nullptr;
  for (Value source : facts.aliases.getSources(lender, isNew)) {
    const Buffer *buffer = facts.aliases.findBuffer(source);
    presumed = buffer && buffer->reach.presumption.op
                   ? buffer
                   : presumedByLender.lookup(source);
    if (presumed)
      break;
  }
  return presumedByLender[lender] = presumed;
}

const Buffer *Owners::findPresumed(const Buffer &buffer) const {
  if (auto found = presumedByBuffer.find(&buffer);
      found != presumedByBuffer.end())
    return found->second;
  SmallVector<const Buffer *> family = getFamily(&buffer, true);
  const Buffer *presumed = nullptr;
  for (const Buffer *member : family)
    if (!presumed && member->reach.presumption.op)
      presumed = member;
  for (const Owner *owner : getOwners(family))
    for (Value lender : owner->lenders)
      if (!presumed)
        presumed = findPresumedSource(lender);
  // Only heap buffers are in the families of those in their own.
  if (buffer.storage == Storage::Heap)
    for (const Buffer *member : family)
      presumedByBuffer[member] = presumed;
  return presumed;
}

SmallVector<const Owner *>
Owners::getOwners(ArrayRef<const Buffer *> buffers) const {
  llvm::SetVector<const Owner *> found;
  for (const Buffer *buffer : buffers)
    for (Value owner : ownersOfBuffers[buffer->id])
      found.insert(find(owner));
  SmallVector<const Owner *> sorted(found.getArrayRef());
  llvm::sort(sorted);
  return sorted;
}

} // namespace memlint
