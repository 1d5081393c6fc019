#include "analyses/engine/cache/Budget.h"

#include "analyses/placing/UnitAnalysis.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint {

static Finding describeExcess(const MemoryPlan &plan, const Arena &arena,
                              uint64_t budget) {
  std::string message =
      formatv("@{0} needs an arena of {1} bytes", plan.function, arena.bytes);
  if (!arena.memorySpace.empty())
    message += " in memory space " + arena.memorySpace;
  message += formatv(", over the budget of {0}", budget);
  if (arena.lowerBound <= budget)
    message += "; the 'exact' algorithm may find a plan that fits";

  Finding finding{Code::OverBudget, plan.range, message};
  for (const PlannedBuffer &buffer : arena.buffers)
    if (buffer.isAliveAtPeak)
      finding.notes.push_back(
          {buffer.range, formatv("{0} ({1} bytes) is alive at the peak",
                                 buffer.name, buffer.bytes)});
  return finding;
}

void checkBudget(const UnitAnalysis &analysis, const Settings &settings,
                 std::vector<Finding> &findings) {
  if (!settings.memoryBudget || !analysis.allocates())
    return;
  packing::Options options;
  options.algorithm = settings.getQuickAlgorithm();
  options.capacity = settings.memoryBudget;
  std::optional<MemoryPlan> plan = planMemory(analysis, options);
  if (!plan)
    return;

  // Diagnostics never wait for a search, so under `exact` they report only what
  // no search could cure.
  bool maySearch = settings.algorithm == packing::Algorithm::Exact;
  for (const Arena &arena : plan->arenas)
    if ((maySearch ? arena.lowerBound : arena.bytes) > *settings.memoryBudget)
      findings.push_back(describeExcess(*plan, arena, *settings.memoryBudget));
}

} // namespace memlint
