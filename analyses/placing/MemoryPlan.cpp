#include "analyses/placing/MemoryPlan.h"

#include "analyses/placing/UnitAnalysis.h"
#include "analyses/plan/ArenaLayout.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;

namespace memlint {

static Arena planArena(const UnitAnalysis &analysis,
                       const ArenaMembers &members,
                       const packing::Options &options) {
  const BufferFacts &facts = analysis.getFacts();
  auto [requests, packing, alignment] = layOut(facts, members, options);
  Arena arena{.memorySpace =
                  members.memorySpace ? debugString(members.memorySpace) : "",
              .bytes = packing.height,
              .alignment = alignment,
              .currentPeakBytes = getCurrentPeak(facts, members),
              .lowerBound = packing.lowerBound,
              .optimal = packing.optimal,
              .fit = packing.fit};
  for (auto [buffer, request, offset] :
       llvm::zip(members.buffers, requests, packing.offsets)) {
    arena.unsharedBytes += request.size;
    arena.buffers.push_back(
        {facts.getName(buffer->value), analysis.getRange(buffer->op), offset,
         request.size, request.alignment, request.start, request.end});
  }
  for (size_t index : packing.aliveAtPeak)
    arena.buffers[index].isAliveAtPeak = true;
  return arena;
}

std::optional<MemoryPlan> planMemory(const UnitAnalysis &analysis,
                                     const packing::Options &options) {
  if (!analysis.allocates())
    return std::nullopt;
  const BufferFacts &facts = analysis.getFacts();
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
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (BufferFacts::isHeapAlloc(buffer) && !isPlanned[buffer.id])
      plan.skipped.push_back(
          {facts.getName(buffer.value), analysis.getRange(buffer.op),
           getSkipReason(analysis.getArenaEligibility(), buffer)});
  return plan;
}

} // namespace memlint
