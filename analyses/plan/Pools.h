// Recognises the arenas that a function already has.

#ifndef MEMLINT_ANALYSES_PLAN_POOLS_H
#define MEMLINT_ANALYSES_PLAN_POOLS_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

/// Marks the op that makes an arena whose slots may all be in callees. Its
/// value is the alignment that they need.
constexpr llvm::StringLiteral arenaMark = "memlint.arena";

/// Whether the value is marked, or is only cut into slots and freed.
bool isPool(mlir::Value value);

struct PoolSlot {
  mlir::Operation *view;
  uint64_t offset;
  uint64_t bytes;
  Span lifetime;
};

/// The views of a pool whose places and sizes are known, in time order.
std::vector<PoolSlot> findSlots(const BufferFacts &facts, mlir::Value pool);

/// Its size, or else the end of its highest slot.
uint64_t getPoolBytes(const BufferFacts &facts, mlir::Value pool);

/// What its alloc or global gives it, or else what its slots need.
uint64_t getPoolAlignment(const BufferFacts &facts, mlir::Value pool);

/// Whether the buffer is an alloc, a global or argument 0, and a pool.
bool isAppliedArena(const Buffer &buffer);

/// Argument 0, if it is the kind of memref that can be an arena in this space.
mlir::Value findArenaArgument(const BufferFacts &facts, mlir::Attribute space);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_POOLS_H
