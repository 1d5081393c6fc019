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

static std::string describeSpace(StringRef space) {
  return space.empty() ? "" : " in memory space " + makePrintable(space);
}

static void printPeak(const NamedText &file, const Arena &arena,
                      raw_ostream &os) {
  constexpr size_t maxNamed = 4;
  std::vector<const PlannedBuffer *> alive;
  for (const PlannedBuffer &buffer : arena.buffers)
    if (buffer.isAliveAtPeak)
      alive.push_back(&buffer);
  std::ranges::stable_sort(alive, std::greater(), &PlannedBuffer::bytes);
  os << "  at the peak: ";
  interleaveComma(ArrayRef(alive).take_front(maxNamed), os,
                  [&](const PlannedBuffer *buffer) {
                    os << makePrintable(buffer->name) << " ("
                       << formatBytes(buffer->bytes) << ")";
                  });
  if (alive.size() > maxNamed)
    os << " and " << alive.size() - maxNamed << " more";
  os << "\n";
  for (const Advice &advice : arena.advice)
    os << formatv("  to lower it: line {0}: {1}\n",
                  file.locate(advice.range.begin).line,
                  makePrintable(advice.message));
}

static void printArena(const NamedText &file, const Arena &arena,
                       raw_ostream &os) {
  os << formatv("  arena{0}: {1}, aligned to {2}{3}\n",
                describeSpace(arena.memorySpace), describeSize(arena.bytes),
                arena.alignment, arena.optimal ? ", optimal" : "");
  if (arena.banks.size() > 1)
    os << formatv("  banks:       {0:$[ + ]} bytes\n",
                  iterator_range(arena.banks));
  os << "  lower bound: " << describeSize(arena.lowerBound) << "\n";
  os << "  peak today:  " << describeSize(arena.currentPeakBytes) << "\n";
  os << "  unshared:    " << describeSize(arena.unsharedBytes) << "\n";
  printPeak(file, arena, os);
  os << "\n";

  const char *row = "  {0,10} {1,10} {2,6} {3,13} {4,6}  {5}\n";
  os << formatv(row, "offset", "bytes", "align", "alive", "line", "buffer");
  for (const PlannedBuffer &buffer : arena.buffers)
    os << formatv(row, buffer.offset, buffer.bytes, buffer.alignment,
                  formatv("[{0}, {1})", buffer.start, buffer.end).str(),
                  file.locate(buffer.range.begin).line,
                  makePrintable(buffer.name));
  os << "\n";
}

static void printTotal(const NamedText &file, const ProgramTotal &total,
                       raw_ostream &os) {
  auto describe = [](uint64_t bytes, StringRef unknownReason) {
    return unknownReason.empty() ? describeSize(bytes)
                                 : "unknown: " + makePrintable(unknownReason);
  };
  os << formatv("{0}: total of @{1} and its callees{2}\n",
                file.describe(total.range.begin), makePrintable(total.entry),
                describeSpace(total.memorySpace));
  os << "  as written: " << describe(total.peakBytes, total.unknownPeakReason);
  if (total.staticBytes != 0)
    os << ", with " << total.staticBytes << " in globals";
  os << "\n  planned:    " << describe(total.plannedBytes, total.unknownReason);
  if (total.budget && total.fits())
    os << ", within " << *total.budget;
  os << "\n  stack:      "
     << describe(total.stackBytes, total.unknownStackReason) << "\n\n";
}

std::string formatPlansAsText(const NamedText &file, const FilePlan &whole) {
  if (whole.functions.empty() && whole.programs.empty())
    return makePrintable(file.name) + ": no function allocates a buffer\n";
  std::string out;
  raw_string_ostream os(out);
  for (const MemoryPlan &plan : whole.functions) {
    os << file.describe(plan.range.begin) << ": @"
       << makePrintable(plan.function) << "\n";
    for (const Arena &arena : plan.arenas)
      printArena(file, arena, os);
    for (const Arena &arena : plan.applied)
      os << formatv("  applied arena {0}: {1}\n", makePrintable(arena.name),
                    describeSize(arena.bytes));
    for (const SkippedBuffer &buffer : plan.skipped)
      os << formatv(
          "  skipped {0} (line {1}): {2}\n", makePrintable(buffer.name),
          file.locate(buffer.range.begin).line, makePrintable(buffer.reason));
    if (!plan.skipped.empty() || !plan.applied.empty())
      os << "\n";
  }
  for (const ProgramTotal &total : whole.programs)
    printTotal(file, total, os);
  return StringRef(out).rtrim().str() + "\n";
}

std::string formatExcess(const NamedText &file, const ProgramTotal &total) {
  std::string place = file.describe(total.range.begin);
  std::string subject =
      formatv("@{0}{1} within {2}", makePrintable(total.entry),
              describeSpace(total.memorySpace), countOf(*total.budget, "byte"));
  if (!total.isBounded())
    return formatv("{0}: error: nothing keeps {1}: {2}\n", place, subject,
                   makePrintable(total.unknownReason));
  std::string out = formatv(
      "{0}: error: {1} for {2}; the best found takes {3}, and {4} are alive at "
      "the peak\n",
      place,
      total.lowerBound > *total.budget ? "no plan exists" : "no plan was found",
      subject, total.plannedBytes, total.lowerBound);
  for (const ProgramTotal::Holder &holder : total.atPeak)
    out += formatv("{0}: note: {1} ({2}) is alive at the peak\n",
                   file.describe(holder.range.begin),
                   makePrintable(holder.name), countOf(holder.bytes, "byte"));
  return out;
}

} // namespace memlint::cli
