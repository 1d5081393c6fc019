#include "analyses/engine/cache/Budget.h"

#include "analyses/plan/ArenaLayout.h"
#include "analyses/symbolic/BufferFacts.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint {

using Holding = Footprint::Holding;
using Kind = Footprint::Kind;

void recordMemory(const UnitAnalysis &analysis, const Settings &settings,
                  UnitResult &result) {
  const BufferFacts &facts = analysis.getFacts();
  const Footprint &footprint =
      result.footprint.emplace(analysis.getFootprint());
  result.allocates = analysis.allocates() || footprint.hasAppliedArena;
  result.range = analysis.getRange(facts.getRoot());
  for (const Holding &holding : footprint.holdings)
    result.holdingRanges.push_back(
        holding.kind == Kind::Argument
            ? result.range
            : analysis.getRange(facts.timeline.getOps()[holding.op]));
  for (Holding &holding : result.footprint->holdings)
    holding.isLeaked |= holding.kind == Kind::Arena &&
                        settings.neverFreed.hasSpace(holding.memorySpace) &&
                        !freesInSpace(facts, holding.memorySpace);
  if (settings.memoryBudget.isSet() && result.allocates)
    result.plan = planMemory(analysis, settings.getQuickPlanOptions());
}

static std::vector<Totals::Function> listFunctions(const FileAnalysis &file) {
  std::vector<Totals::Function> functions;
  for (auto [index, unit] : enumerate(file.source.getUnits())) {
    const std::optional<Footprint> &footprint = file.getResult(index).footprint;
    functions.push_back({unit.symbol, &file.getRecord(index),
                         footprint ? &*footprint : nullptr});
  }
  return functions;
}

static uint64_t takeLowerBound(unsigned, const Holding &arena) {
  return arena.bytes;
}

static const Arena *findArena(const MemoryPlan *plan, StringRef space) {
  if (plan)
    for (const Arena &arena : plan->arenas)
      if (arena.memorySpace == space)
        return &arena;
  return nullptr;
}

FileTotals::FileTotals(const FileAnalysis &file, PlanOptions planOptions,
                       FindPlan find)
    : file(file), options(std::move(planOptions)), findPlan(std::move(find)),
      today(file.getGraph(), listFunctions(file)) {
  if (!findPlan)
    return;
  auto sizeArena = [find = findPlan](unsigned unit, const Holding &holding) {
    const Arena *arena = findArena(find(unit), holding.memorySpace);
    return arena ? arena->bytes : holding.bytes;
  };
  planned.emplace(file.getGraph(), listFunctions(file), sizeArena,
                  options.mode);
  if (options.budget.isSet())
    least.emplace(file.getGraph(), listFunctions(file), takeLowerBound,
                  options.mode);
}

bool FileTotals::isEntry(unsigned unit) const {
  return options.entry.empty() ? today.isEntry(unit)
                               : file.getUnit(unit).symbol == options.entry;
}

void FileTotals::explain(unsigned root, ProgramTotal &total) const {
  for (auto [unit, holding, bytes] :
       (planned ? *planned : today).explain(root, total.memorySpace)) {
    const UnitResult &result = file.getResult(unit);
    Offset begin = file.getUnit(unit).range.begin;
    const Arena *arena = holding->kind == Kind::Arena
                             ? findArena(findPlan(unit), total.memorySpace)
                             : nullptr;
    if (arena) {
      for (const PlannedBuffer &buffer : arena->buffers)
        if (buffer.isAliveAtPeak)
          total.atPeak.push_back(
              {buffer.name, buffer.range.shifted(begin), buffer.bytes});
    } else if (bytes != 0) {
      size_t index = holding - result.footprint->holdings.data();
      total.atPeak.push_back(
          {holding->kind == Kind::Call ? "the memory of @" + holding->callee
                                       : holding->name,
           result.holdingRanges[index].shifted(begin), bytes});
    }
  }
  std::ranges::stable_sort(total.atPeak, std::greater(),
                           &ProgramTotal::Holder::bytes);
}

std::vector<ProgramTotal> FileTotals::get(unsigned unit) const {
  std::map<std::string, Total> after, atLeast;
  if (planned)
    after = planned->get(unit);
  if (least)
    atLeast = least->get(unit);
  std::vector<ProgramTotal> totals;
  for (const auto &[space, now] : today.get(unit)) {
    const Total &plan = planned ? after[space] : now;
    ProgramTotal &total = totals.emplace_back(ProgramTotal{
        .entry = file.getUnit(unit).symbol.str(),
        .range =
            file.getResult(unit).range.shifted(file.getUnit(unit).range.begin),
        .memorySpace = space,
        .peakBytes = now.bytes,
        .plannedBytes = plan.bytes,
        .lowerBound = atLeast[space].bytes,
        .staticBytes = now.staticBytes,
        .stackBytes = now.stackBytes,
        .unknownReason = plan.unknownReason,
        .unknownPeakReason = now.unknownReason,
        .unknownStackReason = now.unknownStackReason,
        .budget = options.budget.get(space)});
    if (total.budget && !total.fits())
      explain(unit, total);
  }
  return totals;
}

std::vector<ProgramTotal> FileTotals::get(const Section &section) const {
  std::vector<ProgramTotal> totals;
  for (unsigned unit = section.firstUnit; unit < section.endUnit; ++unit)
    if (isEntry(unit))
      append_range(totals, get(unit));
  return totals;
}

ArenaRooms::ArenaRooms(const FileAnalysis &file, PlanOptions planOptions)
    : file(file), options(std::move(planOptions)) {
  if (!options.budget.isSet())
    return;
  least.emplace(file.getGraph(), listFunctions(file), takeLowerBound,
                options.mode);
  options.sharers =
      count_if(seq(file.source.getUnits().size()),
               [&](size_t unit) { return file.getResult(unit).allocates; });
  unbounded = least->findUnbounded(options.entry);
}

PlanOptions ArenaRooms::getOptions(unsigned unit) const {
  PlanOptions narrowed = options;
  const std::optional<Footprint> &footprint = file.getResult(unit).footprint;
  // What a kernel has in a memory space of its own is never freed.
  if (!file.getResult(unit).hostOnlyLeaks.empty() && file.isDeviceCode(unit))
    for (const Holding &holding : footprint->holdings)
      if (!holding.memorySpace.empty())
        narrowed.neverFreed.memorySpaces.push_back(holding.memorySpace);
  if (!least || !footprint)
    return narrowed;
  for (const auto &[space, reason] : unbounded[unit])
    if (options.budget.get(space))
      narrowed.unboundedTotals[space] = reason;
  for (const Holding &holding : footprint->holdings)
    if (holding.kind == Kind::Arena)
      if (std::optional<uint64_t> all = options.budget.get(holding.memorySpace))
        narrowed.budget.bySpace[holding.memorySpace] =
            *all -
            std::min(*all, least->getBesideArena(unit, holding.memorySpace));
  return narrowed;
}

static Finding describeExcess(const ProgramTotal &total) {
  std::string space =
      total.memorySpace.empty() ? "" : " in memory space " + total.memorySpace;
  if (!total.isBounded())
    return {Code::OverBudget, total.range,
            formatv("@{0} may pass the budget of {1} bytes{2}: {3}",
                    total.entry, *total.budget, space, total.unknownReason)};
  Finding finding{
      Code::OverBudget, total.range,
      formatv(
          "@{0} needs {1} bytes{2} even when planned, over the budget of {3}",
          total.entry, total.plannedBytes, space, *total.budget)};
  if (total.lowerBound <= *total.budget)
    finding.message += "; the 'exact' algorithm may find a plan that fits";
  for (const ProgramTotal::Holder &holder : total.atPeak)
    finding.notes.push_back(
        {holder.range, formatv("{0} ({1} bytes) is alive at the peak",
                               holder.name, holder.bytes)});
  return finding;
}

std::optional<FileTotals> getBudgetTotals(const FileAnalysis &file) {
  if (!file.settings.memoryBudget.isSet())
    return std::nullopt;
  return FileTotals(file, file.settings.getPlanOptions(), [&](unsigned unit) {
    const std::optional<MemoryPlan> &plan = file.getResult(unit).plan;
    return plan ? &*plan : nullptr;
  });
}

std::vector<Finding> checkBudget(const FileTotals &totals, unsigned unit,
                                 const Settings &settings) {
  std::vector<Finding> findings;
  if (!totals.isEntry(unit))
    return findings;
  // Diagnostics never wait for a search, so under `exact` they report only what
  // no search could cure.
  bool maySearch = settings.algorithm == packing::Algorithm::Exact;
  for (const ProgramTotal &total : totals.get(unit)) {
    if (!total.budget || total.fits() ||
        (total.unknownPeakReason.empty() && total.peakBytes <= *total.budget) ||
        (maySearch && total.isBounded() && total.lowerBound <= *total.budget))
      continue;
    findings.push_back(describeExcess(total));
  }
  return findings;
}

} // namespace memlint
