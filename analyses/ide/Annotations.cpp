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
      if (std::optional<uint64_t> bytes = getByteSize(buffer.value.getType()))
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
  size_t planned = 0;
  uint64_t peakBytes = 0, arenaBytes = 0;
  bool fits = true, wouldChange = false;
  for (const Arena &arena : plan.arenas) {
    planned += arena.buffers.size();
    peakBytes += arena.currentPeakBytes;
    arenaBytes += arena.bytes;
    fits &= arena.fit == packing::Fit::Fits;
    wouldChange |= arena.buffers.size() > 1 || mode != ArenaMode::Allocate;
  }
  size_t count = planned + plan.skipped.size();
  MemoryLens lens{plan.range,
                  formatv("{0} buffer{1}", count, count == 1 ? "" : "s")};
  if (planned == 0) {
    lens.summary += ", none eligible for an arena";
    return lens;
  }
  if (!plan.skipped.empty())
    lens.summary += formatv(" ({0} skipped)", plan.skipped.size());
  lens.summary += formatv(", peak {0}, arena {1}", formatBytes(peakBytes),
                          formatBytes(arenaBytes));
  if (!fits)
    lens.summary += " (over budget)";
  else if (wouldChange)
    lens.applyTitle = "Apply arena plan";
  return lens;
}

/// By revision, with ranges that count from the start of the unit.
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
  }
  return lenses;
}

} // namespace memlint::ide
