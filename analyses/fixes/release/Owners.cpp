#include "analyses/fixes/release/Owners.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

Owners::Owners(const BufferFacts &facts)
    : facts(facts), ownersOfBuffers(facts.aliases.getBuffers().size()) {
  DenseSet<Value> seen;
  for (Operation *op : facts.timeline.getOps())
    for (const Effect &effect : facts.model.getEffects(op))
      if (((effect.kind == Effect::Define && effect.storage == Storage::Heap) ||
           (effect.kind == Effect::Forward && !isa<arith::SelectOp>(op) &&
            isBufferType(effect.value.getType()))) &&
          seen.insert(effect.value).second)
        add(effect.value);
}

void Owners::add(Value value) {
  Block *block = value.getParentBlock();
  Operation *op = value.getDefiningOp();
  if (!op && block->isEntryBlock())
    op = block->getParentOp();
  auto isInScope = [&](Value other) {
    if (op)
      return dominance.properlyDominates(other, op);
    return other.getParentBlock() != block &&
           dominance.properlyDominates(other, &block->front());
  };

  Owner owner{value};
  for (Value source : facts.aliases.getSources(
           value, [&](Value next) { return !isInScope(next); })) {
    if (isInScope(source)) {
      if (Value base = facts.model.stripViews(source);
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
