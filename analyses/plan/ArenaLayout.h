// Chooses a function's arenas and what goes in each, and lays them out.

#ifndef MEMLINT_ANALYSES_PLAN_ARENALAYOUT_H
#define MEMLINT_ANALYSES_PLAN_ARENALAYOUT_H

#include "analyses/eligibility/ArenaEligibility.h"
#include "analyses/plan/PlanOptions.h"

namespace memlint {

struct ArenaMembers {
  mlir::Attribute memorySpace;
  /// In source order.
  std::vector<const Buffer *> buffers;
};

/// The eligible allocs, by memory space in order of first appearance.
std::vector<ArenaMembers> findArenaMembers(const ArenaEligibility &eligibility);

/// Why the alloc is in none of those.
std::string getSkipReason(const ArenaEligibility &eligibility,
                          const Buffer &buffer);

/// A member, or the part of its life that begins where it is overwritten.
struct Slot {
  const Buffer *buffer;
  /// Null for the first part.
  mlir::Operation *overwrite = nullptr;
  unsigned bank = 0;
};

struct ArenaLayout {
  /// In the order of the members, and then of time.
  std::vector<Slot> slots;
  /// One for each slot, as the packing's offsets are.
  std::vector<packing::Request> requests;
  /// Its offsets count through the banks in order.
  packing::Packing packing;
  std::vector<uint64_t> banks;
  uint64_t alignment = 1;
};

ArenaLayout layOut(const BufferFacts &facts, const ArenaMembers &members,
                   const PlanOptions &options);

uint64_t getPeak(llvm::ArrayRef<packing::Request> requests);

/// The peak of the members' live bytes, which no layout can go below.
uint64_t getLowerBound(const BufferFacts &facts, const ArenaMembers &members);

/// The op in the entry block that comes before every member.
mlir::Operation *findArenaStart(const BufferFacts &facts,
                                const ArenaMembers &members);

/// As MLIR prints it; empty for the default memory space.
std::string getSpaceName(mlir::Attribute memorySpace);

/// Whether the function frees a buffer in the space, as `getSpaceName` gives it
/// or as a memref's type spells it.
bool freesInSpace(const BufferFacts &facts, llvm::StringRef space);

/// The peak of the members today, each held from its alloc to its free.
uint64_t getCurrentPeak(const BufferFacts &facts, const ArenaMembers &members);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_ARENALAYOUT_H
