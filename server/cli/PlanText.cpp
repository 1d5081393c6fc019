#include "analyses/model/Sizes.h"
#include "server/cli/Formats.h"
#include "server/cli/Terminal.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::cli {

static std::string describeSize(uint64_t bytes) {
  constexpr uint64_t kibibyte = 1024;
  return countOf(bytes, "byte") +
         (bytes < kibibyte ? "" : " (" + formatBytes(bytes) + ")");
}

static std::string describeSpace(const Arena &arena) {
  return arena.memorySpace.empty()
             ? ""
             : " in memory space " + makePrintable(arena.memorySpace);
}

static void printArena(const NamedText &file, const Arena &arena,
                       raw_ostream &os) {
  os << formatv("  arena{0}: {1}, aligned to {2}{3}\n", describeSpace(arena),
                describeSize(arena.bytes), arena.alignment,
                arena.optimal ? ", optimal" : "");
  os << "  lower bound: " << describeSize(arena.lowerBound) << "\n";
  os << "  peak today:  " << describeSize(arena.currentPeakBytes) << "\n";
  os << "  unshared:    " << describeSize(arena.unsharedBytes) << "\n\n";

  const char *row = "  {0,10} {1,10} {2,6} {3,13} {4,6}  {5}\n";
  os << formatv(row, "offset", "bytes", "align", "alive", "line", "buffer");
  for (const PlannedBuffer &buffer : arena.buffers)
    os << formatv(row, buffer.offset, buffer.bytes, buffer.alignment,
                  formatv("[{0}, {1})", buffer.start, buffer.end).str(),
                  file.locate(buffer.range.begin).line,
                  makePrintable(buffer.name));
  os << "\n";
}

std::string formatPlansAsText(const NamedText &file,
                              ArrayRef<MemoryPlan> plans) {
  if (plans.empty())
    return makePrintable(file.name) + ": no function allocates a buffer\n";
  std::string out;
  raw_string_ostream os(out);
  for (const MemoryPlan &plan : plans) {
    os << file.describe(plan.range.begin) << ": @"
       << makePrintable(plan.function) << "\n";
    for (const Arena &arena : plan.arenas)
      printArena(file, arena, os);
    for (const SkippedBuffer &buffer : plan.skipped)
      os << formatv(
          "  skipped {0} (line {1}): {2}\n", makePrintable(buffer.name),
          file.locate(buffer.range.begin).line, makePrintable(buffer.reason));
    if (!plan.skipped.empty())
      os << "\n";
  }
  return StringRef(out).rtrim().str() + "\n";
}

std::string formatExcess(const NamedText &file, const MemoryPlan &plan,
                         uint64_t capacity) {
  std::string out;
  for (const Arena &arena : plan.arenas) {
    if (arena.fit == packing::Fit::Fits)
      continue;
    out += formatv("{0}: error: {1} for @{2}{3} within {4}; the best found "
                   "takes {5}, and {6} are alive at the peak\n",
                   file.describe(plan.range.begin),
                   arena.fit == packing::Fit::Impossible ? "no plan exists"
                                                         : "no plan was found",
                   makePrintable(plan.function), describeSpace(arena),
                   countOf(capacity, "byte"), arena.bytes, arena.lowerBound);
    for (const PlannedBuffer &buffer : arena.buffers)
      if (buffer.isAliveAtPeak)
        out +=
            formatv("{0}: note: {1} ({2}) is alive at the peak\n",
                    file.describe(buffer.range.begin),
                    makePrintable(buffer.name), countOf(buffer.bytes, "byte"));
  }
  return out;
}

} // namespace memlint::cli
