// The queries of `Document` about plans and totals.

#include "analyses/engine/Document.h"
#include "analyses/engine/fixing/Proposer.h"

using namespace llvm;

namespace memlint {

static MemoryPlan placePlan(MemoryPlan plan, const Unit &unit) {
  auto place = [&](auto &placed) {
    placed.range = placed.range.shifted(unit.range.begin);
  };
  place(plan);
  for (Arena &arena : concat<Arena>(plan.arenas, plan.applied)) {
    for_each(arena.buffers, place);
    for_each(arena.advice, place);
  }
  for_each(plan.skipped, place);
  return plan;
}

static const MemoryPlan *findQuickPlan(FileAnalysis &file, unsigned unit) {
  std::optional<MemoryPlan> &plan = file.getResult(unit).plan;
  if (!plan)
    plan = Proposer(file, {file.settings.getQuickPlanOptions()}).plan(unit);
  return plan ? &*plan : nullptr;
}

std::optional<MemoryPlan> Document::getPlan(const Unit &unit) {
  const MemoryPlan *plan = findQuickPlan(getUpToDate(), getIndex(unit));
  return plan ? std::optional(placePlan(*plan, unit)) : std::nullopt;
}

std::optional<MemoryPlan> Document::getPlan(const Unit &unit,
                                            const PlanOptions &options) {
  FileAnalysis &file = getUpToDate();
  unsigned index = getIndex(unit);
  std::optional<MemoryPlan> plan = Proposer(file, {options}).plan(index);
  if (!plan)
    return plan;
  plan->totals = FileTotals(file, options, [&](unsigned other) {
                   return other == index ? &*plan
                          : file.getUnit(other).section == unit.section
                              ? findQuickPlan(file, other)
                              : nullptr;
                 }).get(index);
  return placePlan(std::move(*plan), unit);
}

FilePlan Document::planFile(const PlanOptions &options) {
  FileAnalysis &file = getUpToDate();
  FilePlan whole;
  Proposer proposer(file, {options});
  std::map<unsigned, MemoryPlan> plans;
  for (auto [index, unit] : enumerate(source.getUnits())) {
    if (std::optional<MemoryPlan> plan = proposer.plan(index))
      plans.emplace(index, std::move(*plan));
    else if (allocates(unit))
      whole.failures.push_back(unit.symbol.str());
  }
  FileTotals sums(file, options, [&](unsigned unit) {
    auto found = plans.find(unit);
    return found == plans.end() ? nullptr : &found->second;
  });
  for (const Section &section : source.getSections())
    append_range(whole.programs, sums.get(section));
  for (const auto &[index, plan] : plans)
    whole.functions.emplace_back(placePlan(plan, file.getUnit(index))).totals =
        sums.get(index);
  return whole;
}

std::vector<ProgramTotal> Document::getPeaks(const Section &section) {
  FileAnalysis &file = getUpToDate();
  if (!peaks)
    peaks = std::make_unique<FileTotals>(file, settings.getPlanOptions());
  return peaks->get(section);
}

std::vector<ProgramTotal> Document::getTotals(const Unit &unit) {
  FileAnalysis &file = getUpToDate();
  if (!totals)
    totals = std::make_unique<FileTotals>(
        file, settings.getPlanOptions(),
        [&file](unsigned index) { return findQuickPlan(file, index); });
  return totals->get(getIndex(unit));
}

} // namespace memlint
