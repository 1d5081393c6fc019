#include "analyses/plan/ProgramMembers.h"

#include "analyses/eligibility/ArenaEligibility.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;

namespace memlint {

namespace {

/// Joins the groups of buffers that share a free, across returns.
class Chooser {
public:
  explicit Chooser(MutableArrayRef<ProgramFunction> program);

  void run();

private:
  unsigned getNode(const ProgramFunction &function, unsigned group) const {
    return firstNodes[&function - program.data()] + group;
  }
  void block(const ProgramFunction &function, const Buffer &buffer,
             StringRef reason);
  void findReturned(ProgramFunction &function);
  std::optional<Obstacle> findObstacle(const ProgramFunction &function,
                                       const Buffer &buffer) const;
  void findCopies(const ProgramFunction &entry);
  void blockNeedlessCopies();
  void joinResults(const ProgramFunction &caller, Operation *call,
                   const ProgramFunction &callee);
  void collect(ProgramFunction &function,
               const DenseMap<unsigned, StringRef> &reasons);

  MutableArrayRef<ProgramFunction> program;
  std::vector<unsigned> firstNodes;
  llvm::IntEqClasses classes;
  bool isDeviceCode = false;
  /// By node.
  std::vector<std::pair<unsigned, std::string>> obstacles;
  /// They are in a branch that is never taken, and go with it.
  DenseSet<const Buffer *> vanishing;
  /// The results of calls that the entry could return a copy of, and where.
  llvm::MapVector<const Buffer *, SmallVector<OpOperand *, 1>> copies;
};

} // namespace

Chooser::Chooser(MutableArrayRef<ProgramFunction> program) : program(program) {
  unsigned count = 0;
  for (const ProgramFunction &function : program) {
    Operation *root = function.facts->getRoot();
    isDeviceCode |=
        isKernel(root) || isDeviceOp(root) ||
        (root->getParentOp() && isDeviceOp(root->getParentOp())) ||
        llvm::any_of(function.facts->timeline.getOps(), [](Operation *op) {
          return hasRole(op, Role::Barrier, Role::ThreadIndex);
        });
    firstNodes.push_back(count);
    count += function.facts->aliases.getGroups().size();
  }
  classes.grow(count);
}

void Chooser::block(const ProgramFunction &function, const Buffer &buffer,
                    StringRef reason) {
  obstacles.emplace_back(getNode(function, buffer.group),
                         function.facts->getName(buffer.value) + " in @" +
                             function.name + " " + reason.str());
}

void Chooser::findReturned(ProgramFunction &function) {
  const BufferFacts &facts = *function.facts;
  auto root = cast<FunctionOpInterface>(facts.getRoot());
  function.returned.resize(root.getNumResults());
  for (Operation *op : facts.timeline.getOps()) {
    if (!facts.model.hasEffect(op, Effect::Return))
      continue;
    for (auto [index, value] : llvm::enumerate(op->getOperands())) {
      for (const Buffer *origin : facts.aliases.getOrigins(value)) {
        if (vanishing.contains(origin))
          continue;
        if (op->getNumOperands() != root.getNumResults() ||
            !isa<BaseMemRefType>(value.getType()))
          block(function, *origin, "escapes by return");
        else if (root.getResultAttr(index, "llvm.noalias"))
          block(function, *origin,
                "is promised to be an allocation of its own");
        if (index < function.returned.size())
          function.returned[index].push_back(origin);
      }
    }
  }
}

std::optional<Obstacle> Chooser::findObstacle(const ProgramFunction &function,
                                              const Buffer &buffer) const {
  const BufferFacts &facts = *function.facts;
  bool isResult =
      function.callees.contains(buffer.op) && facts.model.getSummary(buffer.op);
  if (buffer.storage != Storage::Heap || facts.model.isScratch(buffer.value) ||
      !(isResult || hasRole(buffer.op, Role::Alloc, Role::Clone)))
    return findLifetimeObstacle(facts, buffer);
  if (hasRole(buffer.op, Role::Clone) &&
      !cast<BaseMemRefType>(buffer.value.getType()).hasStaticShape())
    return Obstacle{"has a dynamic shape"};
  // A callee cannot tell what a numbered memory space means to its caller.
  if (auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
      buffer.visibility != Visibility::Program ||
      (type && type.getMemorySpace() &&
       getVisibility(type.getMemorySpace(), isDeviceCode) !=
           Visibility::Program))
    return Obstacle{"is private to a workgroup or a thread"};
  if (std::optional<Obstacle> obstacle = isResult
                                             ? findPlaceObstacle(facts, buffer)
                                             : findSlotObstacle(facts, buffer))
    return obstacle;
  return findUseObstacle(
      facts, buffer,
      /*mayEscape=*/
      (&function != &program.back() || copies.contains(&buffer)) &&
          buffer.reach.returned && !facts.findKeeper(buffer));
}

void Chooser::findCopies(const ProgramFunction &entry) {
  const BufferFacts &facts = *entry.facts;
  DenseSet<const Buffer *> unfit;
  for (Operation *op : facts.timeline.getOps()) {
    if (!facts.model.hasEffect(op, Effect::Return))
      continue;
    DenseSet<const Buffer *> seen;
    for (OpOperand &operand : op->getOpOperands()) {
      SmallVector<const Buffer *> origins =
          facts.aliases.getOrigins(operand.get());
      llvm::erase_if(origins,
                     [&](auto *each) { return vanishing.contains(each); });
      auto type = dyn_cast<MemRefType>(operand.get().getType());
      for (const Buffer *origin : origins) {
        if (seen.insert(origin).second && origins.size() == 1 &&
            entry.callees.contains(origin->op) && !origin->isMixed &&
            type == origin->value.getType() && type.hasStaticShape() &&
            type.getLayout().isIdentity() &&
            facts.getRoot() == op->getParentOp())
          copies[origin].push_back(&operand);
        else
          unfit.insert(origin);
      }
    }
  }
  copies.remove_if(
      [&](const auto &copy) { return unfit.contains(copy.first); });
}

/// A copy pays only if it lets other calls of the callee do without malloc.
void Chooser::blockNeedlessCopies() {
  DenseSet<unsigned> reused;
  for (const ProgramFunction &function : program)
    for (const Buffer &buffer : function.facts->aliases.getBuffers())
      if (function.callees.contains(buffer.op) && !buffer.reach.returned)
        reused.insert(classes.findLeader(getNode(function, buffer.group)));
  for (const Buffer *buffer : llvm::make_first_range(copies))
    if (!reused.contains(
            classes.findLeader(getNode(program.back(), buffer->group))))
      block(program.back(), *buffer, "escapes by return");
}

void Chooser::joinResults(const ProgramFunction &caller, Operation *call,
                          const ProgramFunction &callee) {
  for (auto [result, origins] :
       llvm::zip(call->getResults(), callee.returned)) {
    const Buffer *received = caller.facts->aliases.findBuffer(result);
    for (const Buffer *origin : origins) {
      if (origin->storage == Storage::Argument)
        continue;
      if (!caller.facts->model.getSummary(call))
        block(callee, *origin, "is returned to a call that cannot be followed");
      else if (received)
        classes.join(getNode(caller, received->group),
                     getNode(callee, origin->group));
    }
  }
}

void Chooser::collect(ProgramFunction &function,
                      const DenseMap<unsigned, StringRef> &reasons) {
  const BufferFacts &facts = *function.facts;
  auto getReason = [&](unsigned group) {
    return reasons.lookup(classes.findLeader(getNode(function, group)));
  };
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (vanishing.contains(&buffer) || facts.model.isScratch(buffer.value))
      continue;
    if (getReason(buffer.group).empty())
      function.members.push_back(&buffer);
    else if (BufferFacts::isHeapAlloc(buffer))
      function.skipped.emplace_back(&buffer, getReason(buffer.group));
  }
  for (const Buffer *member : function.members)
    llvm::append_range(function.copiedOut, copies.lookup(member));
  DenseSet<Operation *> frees;
  for (const FreeSite &free : facts.aliases.getFrees()) {
    if (facts.aliases.getGroups()[free.group].buffers.empty() ||
        !getReason(free.group).empty())
      continue;
    if (hasRole(free.op, Role::DeallocList))
      function.droppedEntries.push_back(&free);
    else
      frees.insert(free.op);
  }
  function.erased = findFreeMachinery(facts, std::move(frees), function.settled,
                                      function.isPinned);
}

void Chooser::run() {
  for (ProgramFunction &function : program) {
    const BufferFacts &facts = *function.facts;
    function.settled = findSettledBranches(facts);
    llvm::erase_if(function.settled, [&](const SettledBranch &branch) {
      return function.isPinned(branch.op) ||
             branch.op
                 ->walk([](CallOpInterface) { return WalkResult::interrupt(); })
                 .wasInterrupted();
    });
    for (const SettledBranch &branch : function.settled)
      branch.op->walk([&](Operation *op) {
        for (Value result : op->getResults())
          if (const Buffer *buffer = facts.aliases.findBuffer(result))
            vanishing.insert(buffer);
      });
    findReturned(function);
    if (&function == &program.back())
      findCopies(function);
    for (const Group &group : facts.aliases.getGroups()) {
      for (const Buffer *buffer : group.buffers)
        if (!vanishing.contains(buffer))
          if (std::optional<Obstacle> obstacle =
                  findObstacle(function, *buffer))
            block(function, *buffer, obstacle->reason);
      if (!group.buffers.empty())
        if (std::optional<Obstacle> obstacle = findFreeObstacle(facts, group))
          block(function, *obstacle->culprit, obstacle->reason);
    }
    for (auto [call, callee] : function.callees)
      joinResults(function, call, program[callee]);
  }
  blockNeedlessCopies();
  DenseMap<unsigned, StringRef> reasons;
  for (const auto &[node, reason] : obstacles)
    reasons.try_emplace(classes.findLeader(node), reason);
  for (ProgramFunction &function : program)
    collect(function, reasons);
}

void chooseMembers(MutableArrayRef<ProgramFunction> program) {
  Chooser(program).run();
}

} // namespace memlint
