// Chooses a function's arenas and what goes in each, and lays them out.

#ifndef MEMLINT_ANALYSES_FIXES_ARENALAYOUT_H
#define MEMLINT_ANALYSES_FIXES_ARENALAYOUT_H

#include "analyses/buffers/BufferFacts.h"
#include "analyses/fixes/Fixes.h"

namespace memlint {

struct ArenaMembers {
  mlir::Attribute memorySpace;
  /// In source order.
  std::vector<const Buffer *> buffers;
};

/// The eligible allocs, by memory space in order of first appearance.
std::vector<ArenaMembers> findArenaMembers(const BufferFacts &facts);

/// Why the alloc is in none of those.
std::string getSkipReason(const BufferFacts &facts, const Buffer &buffer);

/// Its buffers are in the order of `members`.
Arena layOut(const BufferFacts &facts, const ArenaMembers &members,
             const planning::Options &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_ARENALAYOUT_H
