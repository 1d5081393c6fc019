#include "analyses/plan/Footprint.h"

#include "analyses/model/CallSummary.h"
#include "analyses/model/Sizes.h"
#include "analyses/model/Waits.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/plan/Pools.h"
#include "analyses/plan/TripCounts.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint {

namespace {

using Holding = Footprint::Holding;
using Kind = Footprint::Kind;

class Measurer {
public:
  explicit Measurer(const ArenaEligibility &eligibility)
      : eligibility(eligibility), facts(eligibility.facts),
        timeline(facts.timeline) {}

  Footprint run() &&;

private:
  Holding &add(Kind kind, Operation *op, Span span);
  Holding &add(Kind kind, const Buffer &buffer, Span span);
  void findReturns();
  void setSize(Holding &holding, const Buffer &buffer);
  void repeat(Holding &holding, const Loop &loop, const Twine &what);
  uint64_t countCarriers(const Buffer &buffer);
  void findDetachedFrees();
  Operation *findEnd(Operation *op, Region &region) const;
  bool outlastsFunction(Operation *op) const;
  bool outlastsIteration(Operation *free, const Buffer &buffer) const;
  void addHeap(const Buffer &buffer);
  void addStack(const Buffer &buffer);
  void addCall(Operation *call);
  void addHelperScratch(Operation *dealloc);

  const ArenaEligibility &eligibility;
  const BufferFacts &facts;
  const Timeline &timeline;
  TripCounts trips;
  Footprint footprint;
  DenseMap<const Buffer *, std::vector<unsigned>> returns;
  DenseSet<const Buffer *> planned;
  /// The frees that run in the background.
  DenseMap<const Buffer *, SmallVector<Operation *, 1>> detachedFrees;
  /// The frees that `arena` would not drop whole.
  DenseSet<Operation *> keptLists;
};

} // namespace

Holding &Measurer::add(Kind kind, Operation *op, Span span) {
  return footprint.holdings.emplace_back(
      Holding{kind, timeline.getSpan(op).begin, span.begin, span.end});
}

Holding &Measurer::add(Kind kind, const Buffer &buffer, Span span) {
  Holding &holding = add(kind, buffer.op, span);
  holding.name = facts.getName(buffer.value);
  if (auto type = dyn_cast<BaseMemRefType>(buffer.value.getType()))
    holding.memorySpace = getSpaceName(type.getMemorySpace());
  return holding;
}

void Measurer::findReturns() {
  for (auto [op, effects] : facts.model.getActors())
    if (std::ranges::count(effects, Effect::Return, &Effect::kind) != 0 &&
        op->getParentOp() == facts.getRoot())
      for (auto [index, value] : llvm::enumerate(op->getOperands()))
        if (isBufferOrPointer(value.getType()))
          for (const Buffer *origin : facts.aliases.getOrigins(value))
            returns[origin].push_back(index);
}

void Measurer::setSize(Holding &holding, const Buffer &buffer) {
  if (std::optional<uint64_t> bytes = getMaxByteSize(buffer.value)) {
    holding.bytes = *bytes;
    return;
  }
  MemRefType type = getBoundedType(buffer.value);
  holding.unknownReason =
      holding.name +
      (!type && isa<BaseMemRefType>(buffer.value.getType())
           ? " has a dynamic size with no known bound"
       : type && getElementSpan(type) && hasKnownSize(type.getElementType())
           ? " has a size that overflows 64 bits"
           : " has a size that is not known");
}

/// Each iteration adds an instance.
void Measurer::repeat(Holding &holding, const Loop &loop, const Twine &what) {
  if (std::optional<uint64_t> count = trips.getOwn(loop))
    holding.count = llvm::SaturatingMultiply(holding.count, *count);
  else if (holding.unknownReason.empty())
    holding.unknownReason =
        (what + " in " + (loop.op ? quote(loop.op) : "a loop") +
         ", which has no known trip count")
            .str();
  holding.begin = std::min(holding.begin, loop.span.begin);
  holding.end = std::max(holding.end, loop.span.end);
}

/// An instance that outlives its iteration needs a block argument to hold it.
uint64_t Measurer::countCarriers(const Buffer &buffer) {
  return llvm::count_if(facts.aliases.getAliases(buffer.value),
                        llvm::IsaPred<BlockArgument>);
}

void Measurer::findDetachedFrees() {
  for (const FreeSite &free : facts.aliases.getFrees())
    if (Operation *parent = timeline.getDetachedParent(free.op->getBlock()))
      for (const Buffer *origin : facts.aliases.getOrigins(free.value))
        if (parent != timeline.getDetachedParent(origin->getBlock()))
          detachedFrees[origin].push_back(free.op);
}

/// The op of the region by whose end `op` has surely run; or null.
Operation *Measurer::findEnd(Operation *op, Region &region) const {
  UseEnd end = findEndOfUse(timeline, facts.model, op, Value(), region);
  return end.isWithinUnit() ? end.op : nullptr;
}

/// Whether the op is in a task that the function may not wait for.
bool Measurer::outlastsFunction(Operation *op) const {
  return footprint.isFunction &&
         hasRole(timeline.getDetachedParent(op->getBlock()), Role::Task) &&
         !findEnd(op, facts.getRoot()->getRegion(0));
}

/// Whether the loop may allocate the buffer again before the free has run.
bool Measurer::outlastsIteration(Operation *free, const Buffer &buffer) const {
  const Loop *loop = timeline.getLoop(buffer.getBlock());
  if (!loop)
    return false;
  Operation *end = findEnd(free, *buffer.getBlock()->getParent());
  return !end || !loop->span.contains(timeline.getSpan(end).end);
}

void Measurer::addHeap(const Buffer &buffer) {
  const BufferVerdict &verdict = facts.getVerdict(buffer);
  if (!verdict.isAllocated && !verdict.isUndecided &&
      facts.ownership.gaps.empty())
    return;
  bool isResult = facts.model.getSummary(buffer.op);
  Span span = facts.getAllocatedSpan(buffer);
  // The callee's peak covers the call itself.
  span.begin += isResult;
  SmallVector<Operation *, 1> lateFrees = detachedFrees.lookup(&buffer);
  if (!lateFrees.empty())
    span.end = footprint.end;
  Holding &holding = add(isResult ? Kind::Result : Kind::Heap, buffer, span);
  if (isResult) {
    holding.callee = getCalleeName(buffer.op);
    holding.results = {cast<OpResult>(buffer.value).getResultNumber()};
  } else {
    setSize(holding, buffer);
  }
  holding.isPlanned = planned.contains(&buffer);
  holding.returnedAs = returns.lookup(&buffer);
  holding.isLeaked =
      verdict.mayOutliveUnit && (holding.returnedAs.empty() || verdict.leaks ||
                                 verdict.isUndecided || buffer.reach.capture);
  holding.isLeaked |= outlastsFunction(buffer.op) ||
                      llvm::any_of(lateFrees, [&](Operation *free) {
                        return outlastsFunction(free);
                      });

  bool isCarried = facts.isLoopCarried(buffer);
  bool pilesUp = holding.isLeaked || (isCarried && buffer.reach.stored) ||
                 llvm::any_of(lateFrees, [&](Operation *free) {
                   return outlastsIteration(free, buffer);
                 });
  if (isCarried && !pilesUp)
    holding.count += countCarriers(buffer);
  for (const Loop *loop = timeline.getLoop(buffer.getBlock()); loop;
       loop = loop->parent) {
    if (hasRole(loop->op, Role::Task)) {
      // A task may outlast the loops around it.
      holding.end = footprint.end;
      pilesUp = true;
    }
    if (pilesUp || !loop->isSequential) {
      repeat(holding, *loop,
             holding.name +
                 (holding.isLeaked ? " may stay allocated" : " is allocated"));
    } else if (isCarried && buffer.reach.earliestAlias <= loop->span.begin) {
      holding.begin = loop->span.begin;
      holding.end = std::max(holding.end, loop->span.end);
    }
  }
}

void Measurer::addStack(const Buffer &buffer) {
  Operation *scope = buffer.op->getParentOp();
  while (scope != facts.getRoot() && !hasRole(scope, Role::AllocaScope))
    scope = scope->getParentOp();
  Span whole = timeline.getSpan(scope);
  Holding &holding =
      add(Kind::Stack, buffer,
          {timeline.getTime(buffer.value), std::min(whole.end, footprint.end)});
  setSize(holding, buffer);
  // Each thread of a parallel loop has a stack of its own.
  for (const Loop *loop = timeline.getLoop(buffer.getBlock());
       loop && loop->isSequential &&
       (scope == facts.getRoot() || loop->span.begin > whole.begin);
       loop = loop->parent)
    repeat(holding, *loop, holding.name + " is allocated");
}

void Measurer::addCall(Operation *call) {
  Holding &holding = add(Kind::Call, call, timeline.getSpan(call));
  holding.callee = getCalleeName(call);
  if (holding.callee.empty()) {
    holding.unknownReason = quote(call) + " calls an unknown function";
    return;
  }
  const CallSummary *summary = facts.model.getSummary(call);
  for (OpResult result : call->getResults())
    if (const Buffer *buffer = facts.aliases.findBuffer(result);
        summary ? buffer && buffer->storage != Storage::Heap
                : !buffer || buffer->storage != Storage::Heap)
      holding.results.push_back(result.getResultNumber());

  const Loop *innermost = timeline.getLoop(call->getBlock());
  holding.runs = trips.getMost(innermost);
  holding.leaksFrom = holding.end + 1;
  bool isLasting =
      !hasRole(call, Role::Call) || (summary && summary->isCoroutine);
  holding.isLeaked =
      outlastsFunction(call) ||
      (isLasting && llvm::none_of(call->getUsers(), [](Operation *user) {
         return hasRole(user, Role::Wait);
       }));
  for (const Loop *loop = innermost; loop; loop = loop->parent) {
    holding.leaksFrom = loop->span.begin;
    isLasting |= hasRole(loop->op, Role::Task);
    if (isLasting || !loop->isSequential)
      repeat(holding, *loop, "@" + holding.callee + " is called");
  }
  if (isLasting)
    holding.end = footprint.end;
}

/// With several entries, the op is lowered to a helper that takes each pointer
/// and each flag in an alloc.
void Measurer::addHelperScratch(Operation *dealloc) {
  DeallocList list = getDeallocList(dealloc);
  if (list.memrefs.size() < 2)
    return;
  uint64_t pointerBytes = *getByteSize(
      MemRefType::get({}, IndexType::get(dealloc->getContext())), dealloc);
  Holding &holding = add(Kind::Heap, dealloc, timeline.getSpan(dealloc));
  holding.name = "the scratch of " + quote(dealloc);
  holding.bytes = list.memrefs.size() * (pointerBytes + 2) +
                  list.retained.size() * (pointerBytes + 1);
  holding.isPlanned = !keptLists.contains(dealloc) &&
                      llvm::none_of(list.conditions, [](Value condition) {
                        return matchPattern(condition, m_Zero());
                      });
  for (const Loop *loop = timeline.getLoop(dealloc->getBlock()); loop;
       loop = loop->parent)
    if (!loop->isSequential)
      repeat(holding, *loop, holding.name + " is allocated");
}

Footprint Measurer::run() && {
  if (timeline.getOps().empty())
    return {};
  footprint.isFunction = isa<FunctionOpInterface>(facts.getRoot());
  footprint.end = timeline.getOps().size() - 1;
  findReturns();
  findDetachedFrees();
  for (const ArenaMembers &members : findArenaMembers(eligibility)) {
    Operation *start = findArenaStart(facts, members);
    Holding &arena =
        add(Kind::Arena, start, {timeline.getSpan(start).begin, footprint.end});
    arena.name = "the arena";
    arena.memorySpace = getSpaceName(members.memorySpace);
    arena.bytes = getLowerBound(facts, members);
    Value argument = findArenaArgument(facts, members.memorySpace);
    arena.hasArgument =
        argument && argument.use_empty() &&
        getByteSize(argument).value_or(arena.bytes) >= arena.bytes;
    planned.insert_range(members.buffers);
  }

  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    bool isApplied = isAppliedArena(buffer);
    footprint.hasAppliedArena |= isApplied;
    if (buffer.storage == Storage::Heap) {
      addHeap(buffer);
    } else if (buffer.storage == Storage::Stack &&
               isa<MemRefType>(buffer.value.getType())) {
      addStack(buffer);
    } else if (isApplied && buffer.storage == Storage::Argument) {
      add(Kind::Argument, buffer, {0, footprint.end}).bytes =
          getPoolBytes(facts, buffer.value);
    } else if (hasRole(buffer.op, Role::GetGlobal) &&
               !mayBeInitialised(buffer.op)) {
      Holding &global = add(Kind::Static, buffer, {0, footprint.end});
      global.name = ("@" + getGlobalSymbol(buffer.op).getValue()).str();
      setSize(global, buffer);
    }
  }
  for (const FreeSite &free : facts.aliases.getFrees())
    if (const Group &group = facts.aliases.getGroups()[free.group];
        group.buffers.empty() || !planned.contains(group.buffers.front()))
      keptLists.insert(free.op);
  for (Operation *op : timeline.has(Role::DeallocList)
                           ? timeline.getOps()
                           : facts.model.getCalls()) {
    if (isCall(op))
      addCall(op);
    else if (hasRole(op, Role::DeallocList))
      addHelperScratch(op);
  }
  return std::move(footprint);
}

Footprint measureFootprint(const ArenaEligibility &eligibility) {
  return Measurer(eligibility).run();
}

} // namespace memlint
