#include "analyses/fixes/frees/PlaceFrees.h"

#include "analyses/fixes/frees/GuardedFree.h"
#include "analyses/model/CallSummary.h"
#include "analyses/model/Forwarding.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace memlint {
namespace {

struct Job : FreeWriter {
  /// Whether the frees that are there stay.
  bool keepsFrees;
  EdgeCode edges;
  /// How many it has written.
  size_t freeCount = 0;
};

/// Frees one owner's buffer on each way out of the part of its region where it
/// is live.
class Releaser {
public:
  Releaser(Job &job, const Owner &owner)
      : job(job), facts(job.editor.facts), finder(job.owners.getMentions()),
        owner(owner), home(Value(owner.value).getParentBlock()) {}

  llvm::Error run();

private:
  bool addFree(const Mention &mention, Handover &handover) const;
  llvm::Error findMentions();
  bool isFree(const Mention &mention) const { return finder.isFree(mention); }
  bool isPassedOn(Block *block, Value value) const;
  llvm::Error releaseIn(Block *block, ArrayRef<Mention> mentions);
  llvm::Error releaseInBranches(Operation *branch, ArrayRef<Mention> mentions);
  llvm::Error releaseOnEdges(Block *block);
  llvm::Error releaseOnEdge(BlockEdge edge, const Handover &handover);
  llvm::Expected<Lines> write(const Handover &handover);

  Job &job;
  const BufferFacts &facts;
  MentionFinder &finder;
  const Owner &owner;
  Block *home;
  /// The free without a guard, once an edge has it.
  std::optional<unsigned> plainFree;
  /// The blocks of the owner's region in which it is live.
  llvm::MapVector<Block *, SmallVector<Mention>> live;
};

} // namespace

static llvm::Error refuseFrees() {
  return refuse("its frees are too intricate to add to");
}

llvm::Expected<Lines> Releaser::write(const Handover &handover) {
  llvm::Expected<Lines> lines = writeGuardedFree(job, owner, handover);
  if (lines && !lines->empty())
    ++job.freeCount;
  return lines;
}

/// Whether the value is an alias that the block's terminator takes.
bool Releaser::isPassedOn(Block *block, Value value) const {
  return llvm::any_of(live.find(block)->second, [&](const Mention &mention) {
    return mention.op == &block->back() && mention.alias == value;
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

llvm::Error Releaser::findMentions() {
  Mentions found = finder.find(owner, job.keepsFrees);
  if (!found.refusal.empty())
    return refuse(found.refusal);
  live[home];
  for (const Mention &mention : found.list) {
    SmallVector<Mention> &ofBlock = live[mention.block];
    if (mention.op)
      ofBlock.push_back(mention);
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
    } else if (mention.alias && mention.op == end &&
               finder.handsOn(owner.value, mention)) {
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

llvm::Error Releaser::releaseOnEdge(BlockEdge edge, const Handover &handover) {
  if (plainFree && handover.others.empty()) {
    ++job.freeCount;
    job.edges.place(*plainFree, edge);
    return llvm::Error::success();
  }
  llvm::Expected<Lines> lines = write(handover);
  if (!lines || lines->empty())
    return lines.takeError();
  bool isPlain = lines->size() == 1 && handover.others.empty();
  unsigned piece = job.edges.addPiece(std::move(*lines));
  if (isPlain)
    plainFree = piece;
  job.edges.place(piece, edge);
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
        if (isPassedOn(block, passed))
          handover.others.push_back(passed);
    if (llvm::Error error = releaseOnEdge({last, index}, handover))
      return error;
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
    bool isForked = block->getNumSuccessors() > 1 &&
                    llvm::any_of(block->back().getOperands(), [&](Value value) {
                      return isPassedOn(block, value);
                    });
    if (llvm::Error error = staysLive || isForked ? releaseOnEdges(block)
                                                  : releaseIn(block, mentions))
      return error;
  }
  return llvm::Error::success();
}

/// Leaves the code for edges in the job.
static llvm::Error release(Job &job, ArrayRef<const Buffer *> family) {
  // Its edges are then those of a switch, and only one of them is real.
  if (Operation *suspension = job.editor.facts.model.getSuspension();
      suspension && suspension->getNumSuccessors() == 0)
    return refuse("the function suspends at " + quote(suspension));
  for (const Owner *owner : job.owners.getOwners(family))
    if (llvm::Error error = Releaser(job, *owner).run())
      return error;
  return llvm::Error::success();
}

static llvm::Error finishAdding(Job &job) {
  job.edges.write(job.editor);
  return job.editor.isEmpty() ? refuseFrees() : llvm::Error::success();
}

llvm::Error addMissingFrees(Editor &editor, const Owners &owners,
                            ArrayRef<const Buffer *> buffers) {
  Job job{{editor, owners}, true};
  if (llvm::Error error = release(job, buffers))
    return error;
  return finishAdding(job);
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

static llvm::Error releaseAfresh(Job &job, const Buffer &buffer) {
  Editor &editor = job.editor;
  const BufferFacts &facts = editor.facts;
  SmallVector<const Buffer *> family = job.owners.getFamily(&buffer, true);
  llvm::SetVector<const Group *> groups;
  for (const Buffer *member : family)
    groups.insert(&facts.aliases.getGroup(*member));

  for (const Fault &fault : facts.ownership.faults)
    if (fault.blocksRewrites && fault.event == Event::Return &&
        llvm::is_contained(family, fault.buffer) &&
        facts.model.stripViews(fault.value) == fault.buffer->value)
      return refuse(
          "it is freed before some returns only, which its callers may "
          "know of");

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
  return release(job, family);
}

llvm::Error replaceFrees(Editor &editor, const Owners &owners,
                         const Buffer &buffer) {
  Job job{{editor, owners}, false};
  if (llvm::Error error = releaseAfresh(job, buffer))
    return error;
  job.edges.write(editor);
  return llvm::Error::success();
}

static bool hasFree(ArrayRef<const Buffer *> family) {
  return llvm::any_of(family,
                      [](const Buffer *buffer) { return buffer->reach.free; });
}

/// Whether the frees that `adding` has written are many, and at most half as
/// many would do if those that are there could move up.
static bool isBetterReplaced(const Job &adding,
                             ArrayRef<const Buffer *> family) {
  const BufferFacts &facts = adding.editor.facts;
  // A free that is right where it stands moves only if nothing can notice.
  auto mayMove = [&](const Buffer *buffer) {
    return !facts.getVerdict(*buffer).hasError && !buffer->reach.stored &&
           !facts.findUntimedUse(*buffer) && !buffer->isAddressObserved() &&
           facts.aliases.getGroup(*buffer).buffers.size() == 1;
  };
  if (adding.freeCount <= maxSeparateFrees || !hasFree(family) ||
      !llvm::all_of(family, mayMove))
    return false;
  Editor scratch(adding.editor.analysis, adding.editor.context);
  Job replacing{{scratch, adding.owners}, false};
  return !llvm::errorToBool(releaseAfresh(replacing, *family.front())) &&
         2 * replacing.freeCount <= adding.freeCount;
}

llvm::Error freeFamily(Editor &editor, const Owners &owners,
                       ArrayRef<const Buffer *> family) {
  Job job{{editor, owners}, true};
  llvm::Error error = release(job, family);
  if (!error && !isBetterReplaced(job, family)) {
    error = finishAdding(job);
    if (!error)
      return error;
  }
  if (!hasFree(family))
    return error;
  llvm::consumeError(std::move(error));
  editor.clear();
  return replaceFrees(editor, owners, *family.front());
}

std::vector<BlockEdge> findSplitEdges(Editor &editor, const Owners &owners,
                                      ArrayRef<const Buffer *> family) {
  Job job{{editor, owners}, true};
  if (llvm::errorToBool(release(job, family)) || isBetterReplaced(job, family))
    return {};
  return job.edges.getSplitEdges();
}

} // namespace memlint
