#include "analyses/plan/PeakAdvice.h"

#include "analyses/eligibility/Reuse.h"
#include "analyses/ops/Elementwise.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

/// The op that fills the buffer from a constant, if nothing else writes it.
static Operation *findConstantWriter(const BufferFacts &facts,
                                     const Buffer &buffer) {
  Operation *first = buffer.reach.firstUse.op;
  if (!first || getOverwrittenOperand(first) != buffer.value ||
      !getConstantSource(first))
    return nullptr;
  for (Value alias : facts.aliases.getAliases(buffer.value))
    for (Operation *user : alias.getUsers())
      if (user != first && facts.model.hasEffect(user, Effect::Write, alias))
        return nullptr;
  return first;
}

static std::optional<PeakAdvice> adviseFolding(const BufferFacts &facts,
                                               const ArenaLayout &layout) {
  std::vector<packing::Request> requests = layout.requests;
  for (auto [slot, request] : llvm::zip(layout.slots, requests))
    if (findConstantWriter(facts, *slot.buffer))
      request.size = 0;
  const Buffer *largest = nullptr;
  uint64_t bytes = 0, peak = getPeak(requests);
  for (size_t index : layout.packing.aliveAtPeak) {
    if (requests[index].size == 0 && layout.requests[index].size > bytes) {
      bytes = layout.requests[index].size;
      largest = layout.slots[index].buffer;
    }
  }
  if (!largest || peak == layout.packing.lowerBound)
    return std::nullopt;
  Operation *writer = largest->reach.firstUse.op;
  return PeakAdvice{
      writer,
      llvm::formatv("{0} computes {1} ({2} bytes) from the constant {3} "
                    "on every call; folding such ops at compile time "
                    "would lower the peak to {4} bytes",
                    quote(writer), facts.getName(largest->value), bytes,
                    Attribute(getConstantSource(writer)), peak)};
}

static std::optional<PeakAdvice>
adviseInPlace(const ArenaEligibility &eligibility, const ArenaLayout &layout) {
  std::vector<packing::Request> requests = layout.requests;
  DenseMap<const Buffer *, size_t> firstSlots;
  for (auto [index, slot] : llvm::enumerate(layout.slots))
    firstSlots.try_emplace(slot.buffer, index);
  Operation *atPeak = nullptr;
  for (const Reuse &reuse : findReuses(eligibility)) {
    auto output = firstSlots.find(reuse.output);
    if (output == firstSlots.end() || !firstSlots.contains(reuse.input))
      continue;
    // During the op, the output takes no bytes of its own.
    requests[output->second].start =
        eligibility.facts.timeline.getSpan(reuse.op).end + 1;
    if (!atPeak ||
        llvm::binary_search(layout.packing.aliveAtPeak, output->second))
      atPeak = reuse.op;
  }
  uint64_t peak = getPeak(requests);
  if (peak == layout.packing.lowerBound)
    return std::nullopt;
  return PeakAdvice{
      atPeak, llvm::formatv("{0} can write into its input; the fix "
                            "'in-place' would lower the peak to {1} bytes",
                            quote(atPeak), peak)};
}

std::vector<PeakAdvice> adviseOnPeak(const ArenaEligibility &eligibility,
                                     const ArenaLayout &layout) {
  std::vector<PeakAdvice> advice;
  for (const auto &each : {adviseFolding(eligibility.facts, layout),
                           adviseInPlace(eligibility, layout)})
    if (each)
      advice.push_back(*each);
  return advice;
}

} // namespace memlint
