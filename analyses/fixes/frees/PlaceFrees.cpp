#include "analyses/fixes/frees/PlaceFrees.h"

#include "analyses/fixes/frees/GuardedFree.h"
#include "analyses/model/CallSummary.h"
#include "analyses/model/Forwarding.h"
#include "analyses/model/Waits.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace memlint {
namespace {

/// Code for edges between blocks. All owners share one new block per edge.
using EdgeCode = llvm::MapVector<std::pair<Operation *, unsigned>, Lines>;

struct Job : FreeWriter {
  /// Whether the frees that are there stay.
  bool keepsFrees;
  EdgeCode edges;
};

/// An op that names the owner's buffer, or that waits for one that does.
struct Mention {
  Operation *op;
  /// Null for a wait.
  Value alias;
};

/// Frees one owner's buffer on each way out of the part of its region where it
/// is live.
class Releaser {
public:
  Releaser(Job &job, const Owner &owner)
      : job(job), facts(job.editor.facts), owner(owner),
        home(Value(owner.value).getParentBlock()) {}

  llvm::Error run();

private:
  bool isStillOurs(Value alias) const;
  bool handsOn(const Mention &mention) const;
  bool addFree(const Mention &mention, Handover &handover) const;
  llvm::Error findMentions();
  llvm::Error addMention(Operation *user, Value alias);
  bool isFree(const Mention &mention) const {
    return mention.alias &&
           facts.model.hasEffect(mention.op, Effect::Free, mention.alias);
  }
  llvm::Error releaseIn(Block *block, ArrayRef<Mention> mentions);
  llvm::Error releaseInBranches(Operation *branch, ArrayRef<Mention> mentions);
  llvm::Error releaseOnEdges(Block *block);
  llvm::Expected<Lines> write(const Handover &handover) {
    return writeGuardedFree(job, owner, handover);
  }

  Job &job;
  const BufferFacts &facts;
  const Owner &owner;
  Block *home;
  DenseSet<Value> aliases;
  /// The blocks of the owner's region in which it is live.
  llvm::MapVector<Block *, SmallVector<Mention>> live;
};

} // namespace

static llvm::Error refuseFrees() {
  return refuse("its frees are too intricate to add to");
}

/// An alias outside the owner's scope belongs to whoever received it.
bool Releaser::isStillOurs(Value alias) const {
  Block *block = alias.getParentBlock();
  if (!home->getParent()->isAncestor(block->getParent()) ||
      job.owners.findTakenOver(alias) == owner.value)
    return false;
  return isa<OpResult>(alias) || block->getParent() != home->getParent() ||
         job.owners.getDominance().properlyDominates(home, block);
}

bool Releaser::handsOn(const Mention &mention) const {
  return llvm::any_of(
      facts.model.getEffects(mention.op), [&](const Effect &effect) {
        return effect.kind == Effect::Return ||
               (effect.kind == Effect::Forward &&
                effect.source == mention.alias && !isStillOurs(effect.value));
      });
}

/// Returns false if it is not plain when the op frees the buffer.
bool Releaser::addFree(const Mention &mention, Handover &handover) const {
  if (hasRole(mention.op, Role::DeallocList))
    return false;
  auto keeps = [&](const CallSummary::Outcome &outcome) {
    return llvm::none_of(outcome.freed, [&](unsigned index) {
      return cast<CallOpInterface>(mention.op).getArgOperands()[index] ==
             mention.alias;
    });
  };
  const CallSummary *summary = facts.model.getSummary(mention.op);
  if (!summary || llvm::none_of(summary->outcomes, keeps)) {
    handover.others.push_back(mention.alias);
    return true;
  }
  auto flag = findDecidingFlag(mention.op, *summary, keeps);
  if (!flag || facts.model.stripViews(mention.alias) != owner.value)
    return false;
  handover.keptIf.push_back(*flag);
  return true;
}

llvm::Error Releaser::addMention(Operation *user, Value alias) {
  if (facts.model.hasEffect(user, Effect::Capture, alias))
    return refuse(quote(user) + " may keep it" +
                  (user->isRegistered() || facts.model.isDeclared(user)
                       ? ""
                       : "; " + adviseDeclaring(quote(user))));
  for (const Effect &effect : facts.model.getEffects(user))
    if (effect.kind == Effect::Put && effect.source == alias &&
        !facts.model.isScratch(effect.value) &&
        !job.owners.getDominance().dominates(
            home, Value(effect.value).getParentBlock()))
      return refuse("it is stored in a memref that outlives its name");

  Region &region = *home->getParent();
  live[region.findAncestorOpInRegion(*user)->getBlock()].push_back(
      {user, alias});
  UseEnd end = findEndOfUse(facts.timeline, facts.model, user, alias, region);
  if (!end.starter)
    return llvm::Error::success();
  const Loop *loop = facts.timeline.getLoop(home);
  if (!end.isWithinUnit() ||
      !job.owners.getDominance().dominates(home, end.op->getBlock()) ||
      (loop && !loop->span.contains(facts.timeline.getSpan(end.op).begin)))
    return refuse("there is no telling when " + quote(end.starter) +
                  " is done with it");
  live[end.op->getBlock()].push_back({end.op, {}});
  return llvm::Error::success();
}

llvm::Error Releaser::findMentions() {
  Region *region = home->getParent();
  live[home];
  SmallVector<Value> names = job.owners.getTwins(owner).later;
  names.insert(names.begin(), owner.value);
  for (Value alias : facts.aliases.getAliases(
           names, [&](Value next) { return isStillOurs(next); })) {
    aliases.insert(alias);
    // A receiver compares its address with ours, so ours must be current.
    if (isa<BlockArgument>(alias) && alias.getParentRegion() == region)
      live[alias.getParentBlock()];
    for (Operation *user : getUsersAndHolder(facts.model, alias))
      if (facts.timeline.isReachable(user) &&
          (job.keepsFrees || !isFree({user, alias})))
        if (llvm::Error error = addMention(user, alias))
          return error;
  }
  for (size_t next = 1; next != live.size(); ++next)
    for (Block *earlier : (live.begin() + next)->first->getPredecessors())
      if (facts.timeline.isReachable(&earlier->back()))
        live[earlier];
  return llvm::Error::success();
}

llvm::Error Releaser::releaseInBranches(Operation *branch,
                                        ArrayRef<Mention> mentions) {
  for (Region &region : branch->getRegions()) {
    SmallVector<Mention> inside;
    for (const Mention &mention : mentions)
      if (region.isAncestor(mention.op->getParentRegion()))
        inside.push_back(mention);
    if (!inside.empty()) {
      if (llvm::Error error = releaseIn(&region.front(), inside))
        return error;
      continue;
    }
    llvm::Expected<Lines> lines = write({});
    if (!lines)
      return lines.takeError();
    job.editor.insertInBranch(region, *lines);
  }
  return llvm::Error::success();
}

/// For a block after which the owner is no longer live.
llvm::Error Releaser::releaseIn(Block *block, ArrayRef<Mention> mentions) {
  Operation *last = Value(owner.value).getDefiningOp(), *nestedFree = nullptr;
  if (last && last->getBlock() != block)
    last = nullptr;
  Handover handover;
  for (const Mention &mention : mentions) {
    Operation *end = block->findAncestorOpInBlock(*mention.op);
    if (!last || last->isBeforeInBlock(end))
      last = end;
    if (isFree(mention) && mention.op != end) {
      if (nestedFree && nestedFree != end)
        return refuseFrees();
      nestedFree = end;
    } else if (isFree(mention)) {
      if (!addFree(mention, handover))
        return refuseFrees();
    } else if (mention.op == &block->back() &&
               block->getParent() != home->getParent() &&
               block->mightHaveTerminator()) {
      return refuseFrees();
    } else if (mention.alias && mention.op == end && handsOn(mention)) {
      handover.others.push_back(mention.alias);
    }
  }
  if (nestedFree) {
    if (!hasRole(nestedFree, Role::If) || nestedFree != last ||
        !handover.others.empty() || !handover.keptIf.empty())
      return refuseFrees();
    return releaseInBranches(nestedFree, mentions);
  }

  llvm::Expected<Lines> lines = write(handover);
  if (!lines)
    return lines.takeError();
  if (lines->empty())
    return llvm::Error::success();
  if (last && !(last == &block->back() && block->mightHaveTerminator()))
    job.editor.insertAfter(last, *lines);
  else
    job.editor.insertBefore(last ? last : &block->front(), *lines);
  return llvm::Error::success();
}

/// For a block whose successors differ in what becomes of the buffer.
llvm::Error Releaser::releaseOnEdges(Block *block) {
  for (const Mention &mention : live[block])
    if (isFree(mention))
      return refuseFrees();
  Operation *last = &block->back();
  auto branch = dyn_cast<BranchOpInterface>(last);
  if (!branch && !hasRole(last, Role::Suspend))
    return refuse(quote(last) + " is a branch that we cannot follow");
  for (unsigned index : getTakenSuccessors(last)) {
    Block *next = last->getSuccessor(index);
    if (next != home && live.contains(next))
      continue;
    Handover handover;
    if (branch)
      for (Value passed :
           branch.getSuccessorOperands(index).getForwardedOperands())
        if (aliases.contains(passed))
          handover.others.push_back(passed);
    llvm::Expected<Lines> lines = write(handover);
    if (!lines)
      return lines.takeError();
    if (!lines->empty())
      llvm::append_range(job.edges[{last, index}], *lines);
  }
  return llvm::Error::success();
}

llvm::Error Releaser::run() {
  if (llvm::Error error = findMentions())
    return error;
  for (auto &[block, mentions] : live) {
    bool staysLive = llvm::any_of(block->getSuccessors(), [&](Block *next) {
      return next != home && live.contains(next);
    });
    bool isPassedOn =
        block->getNumSuccessors() > 1 &&
        llvm::any_of(block->back().getOperands(),
                     [&](Value value) { return aliases.contains(value); });
    if (llvm::Error error = staysLive || isPassedOn
                                ? releaseOnEdges(block)
                                : releaseIn(block, mentions))
      return error;
  }
  return llvm::Error::success();
}

static llvm::Error release(Job job, ArrayRef<const Buffer *> family) {
  // Its edges are then those of a switch, and only one of them is real.
  if (Operation *suspension = job.editor.facts.model.getSuspension();
      suspension && suspension->getNumSuccessors() == 0)
    return refuse("the function suspends at " + quote(suspension));
  for (const Owner *owner : job.owners.getOwners(family))
    if (llvm::Error error = Releaser(job, *owner).run())
      return error;
  for (auto &[edge, lines] : job.edges) {
    auto [terminator, index] = edge;
    Block *next = terminator->getSuccessor(index);
    if (next->getSinglePredecessor())
      job.editor.insertBefore(&next->front(), lines);
    else
      job.editor.splitEdge(terminator, index, lines);
  }
  return llvm::Error::success();
}

llvm::Error addMissingFrees(Editor &editor, const Owners &owners,
                            ArrayRef<const Buffer *> family) {
  if (llvm::Error error = release({{editor, owners}, true}, family))
    return error;
  return editor.isEmpty() ? refuseFrees() : llvm::Error::success();
}

static bool freesArgument(const BufferFacts &facts, const Buffer &argument) {
  const SummaryRef &summary = facts.ownership.summary;
  return !summary || summary->isUnknown ||
         llvm::any_of(summary->outcomes,
                      [&](const CallSummary::Outcome &outcome) {
                        return llvm::is_contained(
                            outcome.freed,
                            cast<BlockArgument>(argument.value).getArgNumber());
                      });
}

llvm::Error replaceFrees(Editor &editor, const Owners &owners,
                         const Buffer &buffer) {
  const BufferFacts &facts = editor.facts;
  SmallVector<const Buffer *> family = owners.getFamily(&buffer, true);
  llvm::SetVector<const Group *> groups;
  for (const Buffer *member : family)
    groups.insert(&facts.aliases.getGroup(*member));

  for (const Fault &fault : facts.ownership.faults)
    if (fault.event == Event::Return &&
        llvm::is_contained(family, fault.buffer) &&
        facts.model.stripViews(fault.value) == fault.buffer->value)
      return refuse(
          "it is freed before some returns only, which its callers may "
          "know of");

  Job job{{editor, owners}, false};
  for (const Group *group : groups) {
    for (const Buffer *member : group->buffers)
      if (member->storage == Storage::Foreign ||
          (member->storage == Storage::Argument &&
           freesArgument(facts, *member)))
        return refuse("it shares a free with " + facts.getName(member->value) +
                      ", which this function did not allocate");
    if (std::optional<Obstacle> obstacle = findFreeObstacle(facts, *group))
      return refuse(describe(facts, buffer, *obstacle));
    editor.eraseFrees(group->frees);
    job.erasedGroups.insert(group->buffers.front()->group);
    if (family.size() == 1 && !group->frees.empty())
      job.loc = editor.getLoc(group->frees.back()->op);
  }
  return release(std::move(job), family);
}

} // namespace memlint
