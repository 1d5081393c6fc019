#include "analyses/placing/MemoryPlan.h"

#include "analyses/model/Sizes.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/plan/PeakAdvice.h"
#include "analyses/plan/Pools.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace memlint {

static Arena planArena(const UnitAnalysis &analysis,
                       const ArenaMembers &members,
                       const PlanOptions &options) {
  const BufferFacts &facts = analysis.getFacts();
  const ArenaLayout layout = layOut(facts, members, options);
  const auto &[slots, requests, packing, banks, alignment] = layout;
  Arena arena{.memorySpace = getSpaceName(members.memorySpace),
              .bytes = packing.height,
              .alignment = alignment,
              .currentPeakBytes = getCurrentPeak(facts, members),
              .lowerBound = packing.lowerBound,
              .optimal = packing.optimal,
              .fit = packing.fit,
              .banks = banks};
  for (auto [slot, request, offset] :
       llvm::zip(slots, requests, packing.offsets)) {
    const Buffer *buffer = slot.buffer;
    arena.unsharedBytes += slot.overwrite ? 0 : request.size;
    arena.buffers.push_back(
        {facts.getName(buffer->value), analysis.getRange(buffer->op), offset,
         request.size, request.alignment, request.start, request.end});
  }
  for (size_t index : packing.aliveAtPeak)
    arena.buffers[index].isAliveAtPeak = true;
  if (options.advises)
    for (auto &[op, message] :
         adviseOnPeak(analysis.getArenaEligibility(), layout))
      arena.advice.push_back({analysis.getRange(op), std::move(message)});
  return arena;
}

static std::string getSpaceOf(Value value) {
  auto type = dyn_cast<BaseMemRefType>(value.getType());
  return type ? getSpaceName(type.getMemorySpace()) : "";
}

static Arena describeApplied(const UnitAnalysis &analysis, const Buffer &pool) {
  const BufferFacts &facts = analysis.getFacts();
  uint64_t bytes = getPoolBytes(facts, pool.value);
  Arena arena{.memorySpace = getSpaceOf(pool.value),
              .bytes = bytes,
              .currentPeakBytes = bytes,
              .banks = {bytes},
              .name = facts.getName(pool.value)};
  arena.alignment = getPoolAlignment(facts, pool.value);
  std::vector<packing::Request> requests;
  for (auto [view, offset, size, life] : findSlots(facts, pool.value)) {
    arena.unsharedBytes = llvm::SaturatingAdd(arena.unsharedBytes, size);
    arena.buffers.push_back({facts.getName(view->getResult(0)),
                             analysis.getRange(view), offset, size, 1,
                             life.begin, int64_t(life.end) + 1});
    requests.push_back({life.begin, int64_t(life.end) + 1, size});
  }
  if (arena.unsharedBytes < uint64_t(1) << 62)
    arena.lowerBound = getPeak(requests);
  return arena;
}

static SkippedBuffer describeSkipped(const UnitAnalysis &analysis,
                                     const Buffer &buffer) {
  const BufferFacts &facts = analysis.getFacts();
  Span span = facts.getAllocatedSpan(buffer);
  return {facts.getName(buffer.value),
          analysis.getRange(buffer.op),
          getSkipReason(analysis.getArenaEligibility(), buffer),
          getSpaceOf(buffer.value),
          getMaxByteSize(buffer.value),
          span.begin,
          int64_t(span.end) + 1,
          isAppliedArena(buffer)};
}

/// Users count every op, and the timeline leaves out the idle ones.
static void countIdleOps(const Timeline &timeline, MemoryPlan &plan) {
  std::vector<int64_t> positions;
  int64_t next = 0;
  for (Operation *op : timeline.getOps()) {
    for (op = op->getPrevNode(); op && isIdle(op); op = op->getPrevNode())
      ++next;
    positions.push_back(next++);
  }
  positions.push_back(next);
  auto recount = [&](auto &buffer) {
    buffer.start = positions[buffer.start];
    buffer.end = positions[buffer.end - 1] + 1;
  };
  for (Arena &arena : llvm::concat<Arena>(plan.arenas, plan.applied))
    llvm::for_each(arena.buffers, recount);
  llvm::for_each(plan.skipped, recount);
}

std::optional<MemoryPlan> planMemory(const UnitAnalysis &analysis,
                                     const PlanOptions &options) {
  const BufferFacts &facts = analysis.getFacts();
  if (!analysis.allocates() &&
      llvm::none_of(facts.aliases.getBuffers(), isAppliedArena))
    return std::nullopt;
  Operation *root = facts.getRoot();
  auto name = root->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  MemoryPlan plan{name ? name.str() : "", analysis.getRange(root)};

  std::vector<bool> isPlanned(facts.aliases.getBuffers().size());
  for (const ArenaMembers &members :
       findArenaMembers(analysis.getArenaEligibility())) {
    plan.arenas.push_back(planArena(analysis, members, options));
    for (const Buffer *buffer : members.buffers)
      isPlanned[buffer->id] = true;
  }
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (isPlanned[buffer.id])
      continue;
    if (isAppliedArena(buffer))
      plan.applied.push_back(describeApplied(analysis, buffer));
    if (BufferFacts::isHeapAlloc(buffer))
      plan.skipped.push_back(describeSkipped(analysis, buffer));
  }
  countIdleOps(facts.timeline, plan);
  return plan;
}

} // namespace memlint
