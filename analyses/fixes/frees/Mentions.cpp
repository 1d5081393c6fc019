#include "analyses/fixes/frees/Mentions.h"

#include "analyses/eligibility/Obstacles.h"
#include "analyses/fixes/frees/Owners.h"
#include "analyses/model/Waits.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

/// An alias outside the owner's scope belongs to whoever received it.
bool MentionFinder::isStillOurs(Value owner, Value alias) const {
  Block *home = owner.getParentBlock(), *block = alias.getParentBlock();
  if (!home->getParent()->isAncestor(block->getParent()) ||
      owners.findTakenOver(alias) == owner)
    return false;
  return isa<OpResult>(alias) || block->getParent() != home->getParent() ||
         owners.getDominance().properlyDominates(home, block);
}

bool MentionFinder::isFree(const Mention &mention) const {
  return mention.alias &&
         facts.model.hasEffect(mention.op, Effect::Free, mention.alias);
}

bool MentionFinder::handsOn(Value owner, const Mention &mention) const {
  return llvm::any_of(facts.model.getEffects(mention.op),
                      [&](const Effect &effect) {
                        return effect.kind == Effect::Return ||
                               (effect.kind == Effect::Forward &&
                                effect.source == mention.alias &&
                                !isStillOurs(owner, effect.value));
                      });
}

/// Whether the alias is one of several buffers, and has the owner's scope.
bool MentionFinder::isLaterChoice(Value owner, Value alias) const {
  Operation *op = alias.getDefiningOp(), *first = owner.getDefiningOp();
  return op && op->getBlock() == owner.getParentBlock() &&
         (op->getNumRegions() != 0 || hasRole(op, Role::Select)) &&
         (!first || first->isBeforeInBlock(op)) &&
         !facts.aliases.findBuffer(alias) && !owners.isTakenOver(owner);
}

void MentionFinder::add(Block *home, Operation *user, Value alias,
                        Mentions &found) const {
  auto refuse = [&](std::string reason) {
    if (found.refusal.empty())
      found.refusal = std::move(reason);
  };
  if (facts.model.hasEffect(user, Effect::Capture, alias))
    return refuse(quote(user) + " may keep it" +
                  (user->isRegistered() || facts.model.isDeclared(user)
                       ? ""
                       : "; " + adviseDeclaring(quote(user))));
  for (const Effect &effect : facts.model.getEffects(user))
    if (effect.kind == Effect::Put && effect.source == alias &&
        !facts.model.isScratch(effect.value) &&
        !owners.getDominance().dominates(home,
                                         Value(effect.value).getParentBlock()))
      return refuse("it is stored in a memref that outlives its name");

  Region &region = *home->getParent();
  found.list.push_back(
      {region.findAncestorOpInRegion(*user)->getBlock(), user, alias});
  UseEnd end = findEndOfUse(facts.timeline, facts.model, user, alias, region);
  if (!end.starter)
    return;
  const Loop *loop = facts.timeline.getLoop(home);
  if (!end.isWithinUnit() ||
      !owners.getDominance().dominates(home, end.op->getBlock()) ||
      (loop && !loop->span.contains(facts.timeline.getSpan(end.op).begin)))
    return refuse("there is no telling when " + quote(end.starter) +
                  " is done with it");
  found.list.push_back({end.op->getBlock(), end.op, {}});
}

/// The first of the names is the owner.
Mentions MentionFinder::follow(ValueRange names, bool keepsFrees) {
  Value owner = names.front();
  Block *home = owner.getParentBlock();
  llvm::SmallSetVector<Value, 2> choices;
  auto enters = [&](Value next) {
    if (!isStillOurs(owner, next))
      return false;
    if (!isLaterChoice(owner, next))
      return true;
    choices.insert(next);
    return false;
  };

  Mentions found;
  for (Value alias : facts.aliases.getAliases(names, enters)) {
    // A receiver compares its address with ours, so ours must be current.
    if (isa<BlockArgument>(alias) &&
        alias.getParentRegion() == home->getParent())
      found.list.push_back({alias.getParentBlock(), nullptr, {}});
    for (Operation *user : getUsersAndHolder(facts.model, alias))
      if (facts.timeline.isReachable(user) &&
          (keepsFrees || !isFree({nullptr, user, alias})))
        add(home, user, alias, found);
  }
  for (Value choice : choices) {
    const Mentions &later = summarise(choice, keepsFrees);
    llvm::append_range(found.list, later.list);
    if (found.refusal.empty())
      found.refusal = later.refusal;
  }
  return found;
}

const Mentions &MentionFinder::summarise(Value choice, bool keepsFrees) {
  auto [entry, isNew] =
      summaries.try_emplace({choice.getAsOpaquePointer(), keepsFrees});
  Mentions &summary = entry->second;
  if (!isNew)
    return summary;

  Mentions all = follow(choice, keepsFrees);
  summary.refusal = std::move(all.refusal);
  auto getOuter = [](const Mention &mention) {
    return mention.block->findAncestorOpInBlock(*mention.op);
  };
  llvm::SmallDenseMap<Block *, Operation *> lastOps;
  for (const Mention &mention : all.list) {
    Operation *&last = lastOps[mention.block];
    if (mention.op && (!last || last->isBeforeInBlock(getOuter(mention))))
      last = getOuter(mention);
  }
  llvm::SmallDenseSet<std::tuple<Block *, Operation *, Value>> seen;
  for (const Mention &mention : all.list)
    if ((!mention.op || getOuter(mention) == lastOps[mention.block] ||
         isFree(mention) || handsOn(choice, mention)) &&
        seen.insert({mention.block, mention.op, mention.alias}).second)
      summary.list.push_back(mention);
  return summary;
}

Mentions MentionFinder::find(const Owner &owner, bool keepsFrees) {
  SmallVector<Value> names = owners.getTwins(owner).later;
  names.insert(names.begin(), owner.value);
  return follow(names, keepsFrees);
}

} // namespace memlint
