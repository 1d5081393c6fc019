// Which leaks the user has said are normal.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_INTENDEDLEAKS_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_INTENDEDLEAKS_H

#include "analyses/engine/cache/Settings.h"

namespace memlint {

/// The ranges of the unit's leaks that `neverFreed` covers, sorted.
std::vector<TextRange> findIntendedLeaks(const UnitAnalysis &analysis,
                                         const NeverFreed &neverFreed);

/// Likewise, those that are none if the unit runs in a kernel.
std::vector<TextRange> findHostOnlyLeaks(const UnitAnalysis &analysis);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_INTENDEDLEAKS_H
