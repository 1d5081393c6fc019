#include "analyses/eligibility/Allocators.h"

#include "mlir/IR/Matchers.h"

namespace memlint {

/// A declaration says that a buffer is new, and not who made it.
static Allocator getKnownAllocator(const BufferFacts &facts,
                                   const Buffer &buffer) {
  bool isGuess = facts.model.isDeclared(buffer.op) ||
                 !facts.getPresumed(buffer).empty() ||
                 buffer.visibility != Visibility::Program;
  return buffer.storage != Storage::Heap || isGuess ? Allocator::Other
                                                    : buffer.allocator;
}

std::vector<MismatchedFree> findMismatchedFrees(const BufferFacts &facts) {
  std::vector<MismatchedFree> mismatches;
  for (const Group &group : facts.aliases.getGroups()) {
    bool hasDeviceBuffer = llvm::any_of(group.buffers, [](const Buffer *each) {
      return each->allocator != Allocator::MemRef;
    });
    for (const FreeSite *free : group.frees) {
      bool isOnHost = hasRole(free->op, Role::Dealloc, Role::DeallocList);
      if (isOnHost ? !hasDeviceBuffer : !hasRole(free->op, Role::DeviceDealloc))
        continue;
      llvm::SmallVector<const Buffer *> origins =
          facts.aliases.getOrigins(free->value);
      if (origins.empty())
        continue;
      Allocator allocator = getKnownAllocator(facts, *origins[0]);
      for (const Buffer *origin : origins)
        allocator = combine(allocator, getKnownAllocator(facts, *origin));
      // An entry of a list may have a condition that never holds.
      bool mayNotFree =
          hasRole(free->op, Role::DeallocList) &&
          llvm::none_of(llvm::zip(getDeallocList(free->op).memrefs,
                                  getDeallocList(free->op).conditions),
                        [&](auto entry) {
                          return std::get<0>(entry) == free->value &&
                                 matchPattern(std::get<1>(entry),
                                              mlir::m_One());
                        });
      if (allocator != Allocator::Other && !mayNotFree &&
          isOnHost != (allocator == Allocator::MemRef))
        mismatches.push_back({free, origins[0], allocator});
    }
  }
  return mismatches;
}

} // namespace memlint
