// Adds up a file's memory, and holds it against the user's budget.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_BUDGET_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_BUDGET_H

#include "analyses/engine/cache/FileAnalysis.h"
#include "analyses/plan/Totals.h"

namespace memlint {

/// Keeps what totals need of a unit, so that they need no IR.
void recordMemory(const UnitAnalysis &analysis, const Settings &settings,
                  UnitResult &result);

/// Ranges count from the start of the file, which must be finished.
class FileTotals {
public:
  /// A unit's plan, with ranges that count from its start; or null.
  using FindPlan = std::function<const MemoryPlan *(unsigned unit)>;

  /// With no `findPlan`, nothing is planned: each figure is of the code as it
  /// is written.
  FileTotals(const FileAnalysis &file, PlanOptions options,
             FindPlan findPlan = nullptr);

  bool isEntry(unsigned unit) const;

  /// One for each memory space that the unit or its callees use.
  std::vector<ProgramTotal> get(unsigned unit) const;

  /// Those of the section's entry functions.
  std::vector<ProgramTotal> get(const Section &section) const;

private:
  void explain(unsigned unit, ProgramTotal &total) const;

  const FileAnalysis &file;
  PlanOptions options;
  FindPlan findPlan;
  Totals today;
  std::optional<Totals> planned, least;
};

/// Tells each function what the budget leaves for its arenas.
class ArenaRooms {
public:
  ArenaRooms(const FileAnalysis &file, PlanOptions options);

  PlanOptions getOptions(unsigned unit) const;

private:
  const FileAnalysis &file;
  PlanOptions options;
  std::optional<Totals> least;
  std::vector<Totals::Reasons> unbounded;
};

/// An `OverBudget` finding for each total of the unit that may pass its budget
/// both as written and as planned.
std::vector<Finding> checkBudget(const FileTotals &totals, unsigned unit,
                                 const Settings &settings);

/// The totals that `checkBudget` needs; nothing if there is no budget.
std::optional<FileTotals> getBudgetTotals(const FileAnalysis &file);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_BUDGET_H
