// Finds the functions whose arena would not fit the user's memory budget.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_BUDGET_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_BUDGET_H

#include "analyses/engine/cache/Settings.h"

namespace memlint {

class UnitAnalysis;

/// Adds an `OverBudget` finding for each such arena.
void checkBudget(const UnitAnalysis &analysis, const Settings &settings,
                 std::vector<Finding> &findings);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_BUDGET_H
