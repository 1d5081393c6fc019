#include "analyses/engine/Budget.h"

#include "analyses/buffers/UnitAnalysis.h"
#include "analyses/fixes/Fixes.h"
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
  FixContext context;
  context.options.plan.packing.algorithm = settings.getQuickAlgorithm();
  context.options.plan.packing.capacity = settings.memoryBudget;
  std::optional<MemoryPlan> plan = planMemory(analysis, context);
  if (!plan)
    return;

  // Diagnostics never wait for a search, so under `exact` they report only what
  // no search could cure.
  bool maySearch = settings.algorithm == planning::Algorithm::Exact;
  for (const Arena &arena : plan->arenas)
    if ((maySearch ? arena.lowerBound : arena.bytes) > *settings.memoryBudget)
      findings.push_back(describeExcess(*plan, arena, *settings.memoryBudget));
}

} // namespace memlint
