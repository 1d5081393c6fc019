#include "server/map/Scene.h"

#include "analyses/model/Sizes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using llvm::formatv;
using llvm::SaturatingAdd;

namespace memlint::map {

std::string Buffer::formatSize() const {
  return bytes ? formatBytes(*bytes) : "unknown size";
}

static std::string countOf(size_t count, llvm::StringRef noun) {
  return formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

/// Stacks the arena on those that the chart has.
static void addArena(const Arena &arena, Chart &chart) {
  uint64_t base = chart.height;
  for (const PlannedBuffer &buffer : arena.buffers) {
    uint64_t offset = SaturatingAdd(base, buffer.offset);
    chart.buffers.push_back({buffer.name, buffer.range, buffer.bytes,
                             buffer.start, buffer.end, offset});
    chart.height = std::max(chart.height, SaturatingAdd(offset, buffer.bytes));
  }
  chart.height = std::max(chart.height, SaturatingAdd(base, arena.bytes));
  for (uint64_t bank : arena.banks) {
    base = SaturatingAdd(base, bank);
    std::string name = arena.name.empty() ? "planned bank" : arena.name;
    chart.marks.push_back({base, "bank", name + ", " + formatBytes(bank)});
  }
}

static void findOverlaps(Chart &chart) {
  std::vector<Buffer *> slots, alive;
  for (Buffer &buffer : chart.buffers)
    if (buffer.offset && buffer.bytes != 0U && buffer.start < buffer.end)
      slots.push_back(&buffer);
  std::ranges::sort(slots, {}, &Buffer::start);
  for (Buffer *slot : slots) {
    std::erase_if(alive,
                  [&](Buffer *each) { return each->end <= slot->start; });
    for (Buffer *other : alive)
      if (*slot->offset < *other->offset + *other->bytes &&
          *other->offset < *slot->offset + *slot->bytes)
        slot->overlaps = other->overlaps = true;
    alive.push_back(slot);
  }
}

static void findPeaks(Chart &chart) {
  // Modulo 2^64.
  std::map<int64_t, uint64_t> changes;
  for (const Buffer &buffer : chart.buffers) {
    if (!chart.counts(buffer))
      continue;
    uint64_t bytes = buffer.bytes.value_or(0);
    changes[buffer.start] += bytes;
    changes[buffer.end] -= bytes;
  }
  if (changes.empty())
    return;
  chart.firstTime = changes.begin()->first;
  chart.lastTime = std::max(changes.rbegin()->first, chart.firstTime + 1);
  uint64_t live = 0;
  for (auto [time, change] : changes) {
    chart.live.emplace_back(time, live += change);
    chart.peakBytes = std::max(chart.peakBytes, live);
  }
  for (auto [now, next] : llvm::zip(chart.live, llvm::drop_begin(chart.live)))
    if (now.second == chart.peakBytes && chart.peakBytes != 0)
      chart.peaks.emplace_back(now.first, next.first);
  for (Buffer &buffer : chart.buffers) {
    auto peak = llvm::partition_point(
        chart.peaks, [&](auto each) { return each.second <= buffer.start; });
    buffer.isAtPeak = chart.counts(buffer) && peak != chart.peaks.end() &&
                      peak->first < buffer.end;
  }
}

static std::string describe(const Buffer &buffer, GetLine getLine) {
  std::string text = formatv("line {0}: {1}", getLine(buffer.range.begin),
                             buffer.formatSize());
  if (buffer.offset)
    text += formatv(" at offset {0:N}", *buffer.offset);
  text += formatv(", alive from op {0} to op {1}", buffer.start,
                  std::max(buffer.start, buffer.end - 1));
  if (buffer.isAtPeak)
    text += ", including the peak";
  if (buffer.overlaps)
    text += "; it overlaps another slot";
  return buffer.offset ? text : text + "; not planned: " + buffer.reason;
}

static std::string describeSaving(uint64_t before, uint64_t after) {
  if (before == 0 || before == after)
    return "no change";
  double ratio = static_cast<double>(after) / before;
  // Rounding must not turn a large saving into all of it.
  if (ratio < 1)
    return formatv("{0:P1} less", std::min(1 - ratio, 0.999));
  return formatv("{0:P1} more", ratio - 1);
}

static void addBars(const ProgramTotal &total, bool hasPlan, Chart &chart) {
  auto show = [](uint64_t bytes, bool isKnown) {
    return (isKnown ? "" : "at least ") + formatBytes(bytes);
  };
  bool isPeakKnown = total.unknownPeakReason.empty();
  chart.bars.push_back(
      {"Peak now", total.peakBytes, show(total.peakBytes, isPeakKnown)});
  if (!hasPlan && total.plannedBytes == total.peakBytes)
    return;
  std::string text = show(total.plannedBytes, total.isBounded());
  if (isPeakKnown && total.isBounded())
    text += " · " + describeSaving(total.peakBytes, total.plannedBytes);
  chart.bars.push_back({"Planned", total.plannedBytes, text});
}

static void addVerdict(const ProgramTotal &total, Chart &chart) {
  chart.budget = total.budget;
  if (!total.budget) {
    if (!total.isBounded())
      chart.verdict = "The total has no bound: " + total.unknownReason;
    return;
  }
  uint64_t budget = *total.budget, planned = total.plannedBytes;
  std::string name = "the budget of " + formatBytes(budget);
  chart.isAlarming = !total.fits();
  if (planned > budget)
    chart.verdict = (total.isBounded() ? "" : "At least ") +
                    formatBytes(planned - budget) + " over " + name;
  else if (!total.isBounded())
    chart.verdict = "It may not fit " + name + ": " + total.unknownReason;
  else
    chart.verdict =
        formatv("Fits {0}{1}, with {2} to spare", name,
                total.peakBytes > budget || !total.unknownPeakReason.empty()
                    ? " once planned"
                    : "",
                formatBytes(budget - planned));

  // What is alive beside the arenas takes its share of the budget.
  uint64_t beside = planned - std::min(planned, chart.height);
  uint64_t room = budget - std::min(budget, beside);
  // A line far above them would leave the buffers no height.
  if (room == 0 || room / 2 > chart.height)
    return;
  chart.marks.push_back(
      {room, "budget",
       (beside == 0 ? "budget, " : "budget leaves ") + formatBytes(room)});
  chart.height = std::max(chart.height, room);
}

static Chart makeChart(const MemoryPlan &plan, llvm::StringRef space,
                       GetLine getLine) {
  Chart chart{space.str()};
  auto isHere = [&](const auto &each) { return each.memorySpace == space; };
  std::vector<std::string> parts;
  uint64_t appliedBytes = 0;
  size_t outside = 0;
  for (const Arena &arena : llvm::make_filter_range(plan.applied, isHere)) {
    addArena(arena, chart);
    appliedBytes = SaturatingAdd(appliedBytes, arena.bytes);
    outside += llvm::count_if(arena.buffers, [&](const PlannedBuffer &slot) {
      return SaturatingAdd(slot.offset, slot.bytes) > arena.bytes;
    });
  }
  if (!chart.marks.empty())
    parts.push_back(formatv("{0} in {1} of {2}",
                            countOf(chart.buffers.size(), "buffer"),
                            countOf(chart.marks.size(), "applied arena"),
                            formatBytes(appliedBytes)));
  if (outside != 0)
    parts.push_back(countOf(outside, "buffer") + " past the end");
  auto planned = llvm::make_filter_range(plan.arenas, isHere);
  for (const Arena &arena : planned) {
    addArena(arena, chart);
    parts.push_back(formatv(
        "{0} planned in {1}, {2}", countOf(arena.buffers.size(), "buffer"),
        formatBytes(arena.bytes),
        arena.optimal ? "optimal"
                      : formatBytes(arena.bytes - arena.lowerBound) +
                            " above the lower bound"));
  }
  // The heading says all that there is to say of a single allocation.
  if (chart.marks.size() == 1)
    chart.marks.clear();
  size_t slots = chart.buffers.size();
  for (const SkippedBuffer &each :
       llvm::make_filter_range(plan.skipped, isHere))
    if (!each.isArena)
      chart.buffers.push_back({each.name, each.range, each.bytes, each.start,
                               each.end, std::nullopt, each.reason});
  if (chart.buffers.size() > slots)
    parts.push_back(countOf(chart.buffers.size() - slots, "buffer") +
                    " skipped");
  chart.heading = llvm::join(parts, " · ");

  if (auto total = llvm::find_if(plan.totals, isHere);
      total != plan.totals.end()) {
    addBars(*total, !planned.empty(), chart);
    addVerdict(*total, chart);
  }
  findOverlaps(chart);
  findPeaks(chart);
  for (Buffer &buffer : chart.buffers)
    buffer.description = describe(buffer, getLine);
  return chart;
}

std::vector<Chart> makeCharts(const MemoryPlan &plan, GetLine getLine) {
  llvm::SetVector<llvm::StringRef> spaces;
  for (const Arena &arena :
       llvm::concat<const Arena>(plan.applied, plan.arenas))
    spaces.insert(arena.memorySpace);
  for (const SkippedBuffer &buffer : plan.skipped)
    spaces.insert(buffer.memorySpace);
  std::vector<Chart> charts;
  for (llvm::StringRef space : spaces)
    charts.push_back(makeChart(plan, space, getLine));
  return charts;
}

} // namespace memlint::map
