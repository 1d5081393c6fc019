// Finds the buffers that should not share an allocation. LLVM knows that two
// allocations never overlap, and does not know it of two slots, so it keeps no
// accumulator in a register if the loop reads from the same allocation.

#ifndef MEMLINT_ANALYSES_PLAN_HOTPAIRS_H
#define MEMLINT_ANALYSES_PLAN_HOTPAIRS_H

#include "analyses/packing/Banks.h"
#include "analyses/plan/ArenaLayout.h"

namespace memlint {

/// Each pair is a hot loop's output and one of its inputs, weighed by the trip
/// count. They are indices into the layout's slots.
std::vector<packing::BankConflict> findHotPairs(const BufferFacts &facts,
                                                const ArenaLayout &layout);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_HOTPAIRS_H
