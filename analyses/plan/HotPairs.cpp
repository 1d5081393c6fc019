#include "analyses/plan/HotPairs.h"

#include "analyses/ops/Elementwise.h"
#include "analyses/plan/TripCounts.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

/// Below this, a split would save less than its second malloc costs.
constexpr uint64_t minTrips = 4096;
constexpr uint64_t maxTrips = uint64_t(1) << 36;
/// A loop that only streams gets a run-time check and loses little.
constexpr uint64_t accumulatorFactor = 8;
constexpr size_t maxPairs = 1 << 16;

namespace {
/// An innermost loop, or a structured op.
struct Kernel {
  uint64_t trips = 0;
  llvm::SmallSetVector<size_t, 4> read, written;
};
} // namespace

static llvm::MapVector<const void *, Kernel>
findKernels(const BufferFacts &facts, const ArenaLayout &layout) {
  DenseMap<Value, SmallVector<size_t, 1>> slots;
  for (auto [index, slot] : llvm::enumerate(layout.slots))
    slots[slot.buffer->value].push_back(index);

  TripCounts trips;
  llvm::MapVector<const void *, Kernel> kernels;
  for (auto [time, op] : llvm::enumerate(facts.timeline.getOps())) {
    for (const Effect &effect : facts.model.getEffects(op)) {
      if (effect.kind != Effect::Read && effect.kind != Effect::Write)
        continue;
      auto found = slots.find(facts.model.stripViews(effect.value));
      if (found == slots.end())
        continue;
      const Loop *loop = facts.timeline.getLoop(op->getBlock());
      std::optional<uint64_t> own = countIterations(op, guessedTripCount);
      Kernel &kernel = kernels[own ? static_cast<const void *>(op) : loop];
      kernel.trips =
          llvm::SaturatingMultiply(trips.estimate(loop), own.value_or(1));
      const size_t *slot = llvm::partition_point(
          llvm::drop_end(found->second), [&, now = int64_t(time)](size_t each) {
            return layout.requests[each].end <= now;
          });
      (effect.kind == Effect::Read ? kernel.read : kernel.written)
          .insert(*slot);
    }
  }
  return kernels;
}

std::vector<packing::BankConflict> findHotPairs(const BufferFacts &facts,
                                                const ArenaLayout &layout) {
  std::vector<packing::BankConflict> pairs;
  uint64_t total = 0;
  for (const auto &[key, kernel] : findKernels(facts, layout)) {
    if (kernel.trips < minTrips ||
        pairs.size() + kernel.read.size() * kernel.written.size() > maxPairs)
      continue;
    for (size_t output : kernel.written) {
      uint64_t weight = std::min(kernel.trips, maxTrips) *
                        (kernel.read.contains(output) ? accumulatorFactor : 1);
      for (size_t input : kernel.read) {
        const packing::Request &from = layout.requests[input],
                               &to = layout.requests[output];
        if (input == output || from.end <= to.start || to.end <= from.start)
          continue;
        pairs.push_back({input, output, weight});
        total += weight;
      }
    }
  }
  // No bytes are spent on what takes next to no time.
  std::erase_if(pairs, [&](const packing::BankConflict &pair) {
    return pair.weight < total / 4096;
  });
  return pairs;
}

} // namespace memlint
