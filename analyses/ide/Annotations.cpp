#include "analyses/ide/Annotations.h"

#include "analyses/engine/Document.h"
#include "analyses/model/Sizes.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/symbolic/BufferFacts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <unordered_map>

using llvm::formatv;

namespace memlint::ide {

/// Past this many, a hint counts its buffers instead of naming them.
constexpr size_t maxNamesInHint = 3;

/// Null if the buffer lives on in a way that the text does not show.
static mlir::Operation *findLastUse(const BufferFacts &facts,
                                    const Buffer &buffer) {
  if (buffer.storage != Storage::Heap || buffer.reach.returned ||
      facts.findUntimedUse(buffer) || facts.isLoopCarried(buffer))
    return nullptr;
  mlir::Operation *last = buffer.reach.lastUse.op;
  if (!last || last == buffer.op)
    return nullptr;
  // The next iteration uses it again, so it dies with the loop.
  Time end = facts.getLifetime(buffer).end;
  for (mlir::Operation *op = last; op != facts.timeline.getRoot();
       op = op->getParentOp())
    if (facts.timeline.getSpan(op).end >= end)
      return facts.timeline.getSpan(op).end == end ? op : nullptr;
  return nullptr;
}

static void addHints(const UnitAnalysis &analysis, Offset unitBegin,
                     TextRange range, std::vector<InlayHint> &hints) {
  const BufferFacts &facts = analysis.getFacts();
  auto findPosition = [&](mlir::Operation *op) -> std::optional<Offset> {
    auto found = op ? analysis.getUnit().getOpRange(op) : std::nullopt;
    if (!found ||
        !range.touches(TextRange{found->end, found->end}.shifted(unitBegin)))
      return std::nullopt;
    return unitBegin + found->end;
  };
  std::map<Offset, llvm::SmallVector<std::string>> lastUses;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (facts.model.isScratch(buffer.value))
      continue;
    bool isAlloc =
        BufferFacts::isHeapAlloc(buffer) || buffer.storage == Storage::Stack;
    if (auto position = findPosition(isAlloc ? buffer.op : nullptr))
      if (std::optional<uint64_t> bytes = getByteSize(buffer.value))
        hints.push_back(
            {*position, InlayHint::Kind::Size, formatBytes(*bytes)});
    if (auto position = findPosition(findLastUse(facts, buffer)))
      lastUses[*position].push_back(facts.getName(buffer.value));
  }
  for (const auto &[position, names] : lastUses)
    hints.push_back(
        {position, InlayHint::Kind::LastUse,
         "last use of " + (names.size() > maxNamesInHint
                               ? formatv("{0} buffers", names.size()).str()
                               : llvm::join(names, ", "))});
}

std::vector<InlayHint> getInlayHints(Document &document, TextRange range) {
  const SourceFile &file = document.getSource();
  llvm::ArrayRef<Unit> units = file.getUnits();
  std::vector<InlayHint> hints;
  for (const Unit &unit : llvm::make_range(
           llvm::partition_point(
               units,
               [&](const Unit &unit) { return unit.range.end < range.begin; }),
           units.end())) {
    if (unit.range.begin > range.end)
      break;
    // A global may be huge, and has no value to put a hint on.
    if (unit.kind != UnitKind::Ops || unit.opName.ends_with("global"))
      continue;
    if (auto analysis = document.getAnalysis(unit))
      addHints(*analysis, unit.range.begin, range, hints);
  }
  llvm::stable_sort(hints, [](const InlayHint &lhs, const InlayHint &rhs) {
    return lhs.position < rhs.position;
  });
  return hints;
}

static MemoryLens makeLens(const MemoryPlan &plan, ArenaMode mode) {
  size_t planned = 0, slots = 0;
  bool wouldChange = false;
  for (const Arena &arena : plan.arenas) {
    llvm::DenseSet<Offset> allocs;
    for (const PlannedBuffer &buffer : arena.buffers)
      allocs.insert(buffer.range.begin);
    planned += allocs.size();
    wouldChange |= arena.buffers.size() > 1 || mode != ArenaMode::Allocate;
  }
  for (const Arena &arena : plan.applied)
    slots += arena.buffers.size();
  size_t skipped = llvm::count_if(
      plan.skipped, [](const SkippedBuffer &each) { return !each.isArena; });
  size_t count = planned + slots + skipped;
  MemoryLens lens{plan.range,
                  formatv("{0} buffer{1}", count, count == 1 ? "" : "s"),
                  wouldChange ? "Apply arena plan" : ""};
  if (count == 0)
    lens.summary = "an arena for its callees";
  else if (skipped == count)
    lens.summary += ", none eligible for an arena";
  else if (skipped != 0)
    lens.summary += formatv(" ({0} skipped)", skipped);
  else if (planned == 0)
    lens.summary += " in an arena";
  return lens;
}

static void addTotals(MemoryLens &lens, llvm::ArrayRef<ProgramTotal> totals) {
  uint64_t peak = 0, planned = 0;
  bool isPeakKnown = true, isPlanKnown = true, fits = true;
  for (const ProgramTotal &total : totals) {
    peak = llvm::SaturatingAdd(peak, total.peakBytes);
    planned = llvm::SaturatingAdd(planned, total.plannedBytes);
    isPeakKnown &= total.unknownPeakReason.empty();
    isPlanKnown &= total.isBounded();
    fits &= !total.budget || total.plannedBytes <= *total.budget;
  }
  lens.summary += ", peak " + (isPeakKnown ? formatBytes(peak) : "unknown");
  if (isPlanKnown && (!lens.applyTitle.empty() || planned != peak))
    lens.summary += ", planned " + formatBytes(planned);
  if (!fits) {
    lens.summary += " (over budget)";
    lens.applyTitle.clear();
  }
}

/// By revision, with no totals, and with ranges that count from the start of
/// the unit.
struct MemoryLenses::Cache : std::unordered_map<uint64_t, MemoryLens> {};

MemoryLenses::MemoryLenses() : cache(std::make_unique<Cache>()) {}
MemoryLenses::~MemoryLenses() = default;

std::vector<MemoryLens> MemoryLenses::get(Document &document) {
  Cache previous = std::exchange(*cache, {});
  std::vector<MemoryLens> lenses;
  for (const Unit &unit : document.getSource().getUnits()) {
    if (!document.allocates(unit))
      continue;
    uint64_t revision = document.getRevision(unit);
    cache->insert(previous.extract(revision));
    if (!cache->contains(revision)) {
      std::optional<MemoryPlan> plan = document.getPlan(unit);
      if (!plan)
        continue;
      MemoryLens lens = makeLens(*plan, document.getSettings().arenaMode);
      lens.range = {lens.range.begin - unit.range.begin,
                    lens.range.end - unit.range.begin};
      cache->emplace(revision, std::move(lens));
    }
    lenses.push_back(cache->at(revision));
    lenses.back().range = lenses.back().range.shifted(unit.range.begin);
    addTotals(lenses.back(), document.getTotals(unit));
  }
  return lenses;
}

} // namespace memlint::ide
