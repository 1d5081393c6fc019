#include "analyses/fixes/ArenaLayout.h"

#include "analyses/buffers/Sizes.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;

namespace memlint {

static bool isArena(const Buffer &buffer) {
  auto users = buffer.op->getUsers();
  auto isSlot = [](Operation *op) { return hasRole(op, Role::ByteView); };
  return llvm::any_of(users, isSlot) && llvm::all_of(users, [&](Operation *op) {
           return isSlot(op) || hasRole(op, Role::Dealloc);
         });
}

std::vector<ArenaMembers> findArenaMembers(const BufferFacts &facts) {
  llvm::MapVector<Attribute, std::vector<const Buffer *>> spaces;
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (!facts.getArenaObstacle(buffer))
      spaces[cast<MemRefType>(buffer.value.getType()).getMemorySpace()]
          .push_back(&buffer);

  std::vector<ArenaMembers> arenas;
  for (auto &[space, buffers] : spaces) {
    if (buffers.size() == 1 && isArena(*buffers.front()))
      continue;
    llvm::stable_sort(buffers, [&](const Buffer *lhs, const Buffer *rhs) {
      return facts.unit.getOpRange(lhs->op) < facts.unit.getOpRange(rhs->op);
    });
    arenas.push_back({space, std::move(buffers)});
  }
  return arenas;
}

std::string getSkipReason(const BufferFacts &facts, const Buffer &buffer) {
  const std::optional<Obstacle> &obstacle = facts.getArenaObstacle(buffer);
  return obstacle ? facts.describe(buffer, *obstacle)
                  : "it is an arena already";
}

static uint64_t getCurrentPeak(const BufferFacts &facts,
                               const ArenaMembers &members) {
  std::vector<std::pair<Time, int64_t>> changes;
  for (const Buffer *buffer : members.buffers) {
    Span span = facts.getAllocatedSpan(*buffer);
    int64_t bytes = *getByteSize(buffer->value.getType());
    changes.emplace_back(span.begin, bytes);
    changes.emplace_back(span.end + 1, -bytes);
  }
  llvm::sort(changes);
  int64_t live = 0, peak = 0;
  for (auto [time, change] : changes)
    peak = std::max(peak, live += change);
  return peak;
}

Arena layOut(const BufferFacts &facts, const ArenaMembers &members,
             const planning::Options &options) {
  std::vector<planning::Request> requests;
  for (const Buffer *buffer : members.buffers) {
    Span life = facts.getLifetime(*buffer);
    // An empty buffer needs a byte, if the program can see its address.
    requests.push_back(
        {life.begin, int64_t(life.end) + 1,
         std::max<uint64_t>(*getByteSize(buffer->value.getType()),
                            buffer->isAddressObserved()),
         getAlignment(buffer->value)});
  }
  planning::Packing packing = planning::pack(requests, options);
  if (!planning::isValid(requests, packing))
    llvm::reportFatalInternalError("the packer made an invalid plan");

  Arena arena{.memorySpace =
                  members.memorySpace ? debugString(members.memorySpace) : "",
              .bytes = packing.height,
              .currentPeakBytes = getCurrentPeak(facts, members),
              .lowerBound = packing.lowerBound,
              .optimal = packing.optimal,
              .fit = packing.fit};
  for (auto [buffer, request, offset] :
       llvm::zip(members.buffers, requests, packing.offsets)) {
    arena.alignment = std::lcm(arena.alignment, request.alignment);
    arena.unsharedBytes += request.size;
    arena.buffers.push_back({facts.getName(buffer->value),
                             facts.getRange(buffer->op), offset, request.size,
                             request.alignment, request.start, request.end});
  }
  for (size_t index : packing.aliveAtPeak)
    arena.buffers[index].isAliveAtPeak = true;
  return arena;
}

std::optional<MemoryPlan> planMemory(const UnitAnalysis &analysis,
                                     const FixContext &context) {
  if (!analysis.allocates())
    return std::nullopt;
  const BufferFacts &facts = analysis.getFacts();
  Operation *root = facts.unit.getRoot();
  auto name = root->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  MemoryPlan plan{name ? name.str() : "", facts.getRange(root)};

  std::vector<bool> isPlanned(facts.aliases.getBuffers().size());
  for (const ArenaMembers &members : findArenaMembers(facts)) {
    plan.arenas.push_back(layOut(facts, members, context.options.plan.packing));
    for (const Buffer *buffer : members.buffers)
      isPlanned[buffer->id] = true;
  }
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (BufferFacts::isHeapAlloc(buffer) && !isPlanned[buffer.id])
      plan.skipped.push_back({facts.getName(buffer.value),
                              facts.getRange(buffer.op),
                              getSkipReason(facts, buffer)});
  return plan;
}

} // namespace memlint
