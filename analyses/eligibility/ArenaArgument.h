// Checks the calls to a function whose argument 0 is to become its arena.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_ARENAARGUMENT_H
#define MEMLINT_ANALYSES_ELIGIBILITY_ARENAARGUMENT_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

/// Why one of the unit's calls to `callee` cannot give up its argument 0 for an
/// arena; or empty.
std::string findObstacleToArenaArgument(const BufferFacts &caller,
                                        llvm::StringRef callee, uint64_t bytes,
                                        uint64_t alignment);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_ARENAARGUMENT_H
