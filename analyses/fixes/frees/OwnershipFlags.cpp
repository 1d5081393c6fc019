#include "analyses/fixes/frees/OwnershipFlags.h"

#include "analyses/model/Forwarding.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

/// For each terminator that hands the owner a buffer: whether it then owns it.
using Stores = llvm::MapVector<Operation *, bool>;

static SmallVector<Operation *> getSenders(const Timeline &timeline,
                                           Value receiver) {
  SmallVector<Operation *> senders;
  if (Operation *op = receiver.getDefiningOp()) {
    if (op->getNumRegions() != 0 && getRegionKind(op) <= RegionKind::Scope)
      for (Region &region : op->getRegions())
        for (Block &block : region)
          if (block.getNumSuccessors() == 0)
            senders.push_back(&block.back());
    return senders;
  }
  // A cycle's next store would come before the free of its last buffer.
  Block *block = receiver.getParentBlock();
  if (const Loop *loop = timeline.getLoop(block);
      !loop ||
      (loop->header != block && !timeline.isIrreducible(*block->getParent())))
    for (Block *earlier : block->getPredecessors())
      senders.push_back(&earlier->back());
  return senders;
}

static bool findStores(const BufferFacts &facts, const Owner &owner,
                       Value receiver, Stores &stores) {
  SmallVector<Operation *> senders = getSenders(facts.timeline, receiver);
  auto isOwned = [&](const Buffer *buffer) {
    return llvm::is_contained(owner.owned, buffer);
  };
  bool isKnown = !senders.empty();
  for (Operation *sender : senders) {
    bool forwards = forEachForward(sender, [&](Value from, Value to) {
      if (to != receiver)
        return;
      from = facts.model.stripViews(from);
      SmallVector<const Buffer *> origins = facts.aliases.getOrigins(from);
      bool owns = llvm::any_of(origins, isOwned);
      if (!owns || (origins.size() == 1 && origins[0]->value == from &&
                    !origins[0]->isMixed))
        isKnown &= stores.try_emplace(sender, owns).first->second == owns;
      else
        isKnown &= isa<OpResult>(from) && sender->getNumSuccessors() < 2 &&
                   from.getParentBlock() == sender->getBlock() &&
                   findStores(facts, owner, from, stores);
    });
    isKnown &= forwards;
  }
  return isKnown;
}

std::optional<std::string> OwnershipFlags::get(const Owner &owner) {
  if (auto found = names.find(owner.value); found != names.end())
    return found->second;
  const BufferFacts &facts = editor.facts;
  Stores stores;
  if (facts.timeline.getConcurrentParent(Value(owner.value).getParentBlock()) ||
      !findStores(facts, owner, owner.value, stores))
    return std::nullopt;

  std::string flag = editor.reserveName("%flag", owner.value);
  editor.insertBefore(facts.timeline.getOps().front(),
                      {flag + " = memref.alloca() : memref<i1>",
                       flag + "_true = arith.constant true",
                       flag + "_false = arith.constant false"});
  for (auto [sender, owns] : stores)
    editor.insertBefore(
        sender, {llvm::formatv("memref.store {0}_{1}, {0}[] : memref<i1>", flag,
                               owns)});
  return names[owner.value] = flag;
}

} // namespace memlint
