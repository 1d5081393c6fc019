// Where a function's buffers would go in its arenas. Plain data, which `plan`,
// the code lens, the memory map and the `arena` fix all read.

#ifndef MEMLINT_ANALYSES_PLACING_MEMORYPLAN_H
#define MEMLINT_ANALYSES_PLACING_MEMORYPLAN_H

#include "analyses/packing/Packing.h"
#include "analyses/text/Text.h"

#include <string>
#include <vector>

namespace memlint {

class UnitAnalysis;

enum class ArenaMode { Allocate, Arg, Global };

struct PlanOptions {
  packing::Options packing;
  ArenaMode mode = ArenaMode::Allocate;
};

struct PlannedBuffer {
  /// With its `%`.
  std::string name;
  /// The alloc op.
  TextRange range;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  uint64_t alignment = 1;
  /// Alive during [start, end), counted in the function's ops.
  int64_t start = 0;
  int64_t end = 0;
  bool isAliveAtPeak = false;
};

struct Arena {
  /// As MLIR prints it; empty for the default memory space.
  std::string memorySpace;
  uint64_t bytes = 0;
  uint64_t alignment = 1;
  /// The sum of the buffers' sizes.
  uint64_t unsharedBytes = 0;
  /// The peak of these buffers today, each held from its alloc to its free.
  uint64_t currentPeakBytes = 0;
  uint64_t lowerBound = 0;
  bool optimal = false;
  packing::Fit fit = packing::Fit::Fits;
  /// In source order.
  std::vector<PlannedBuffer> buffers;
};

struct SkippedBuffer {
  std::string name;
  TextRange range;
  std::string reason;
};

struct MemoryPlan {
  /// Without its `@`.
  std::string function;
  /// The name of the function's op, on its first line.
  TextRange range;
  std::vector<Arena> arenas;
  std::vector<SkippedBuffer> skipped;
};

/// The plan that `arena` would apply. Nothing if the unit allocates nothing.
std::optional<MemoryPlan> planMemory(const UnitAnalysis &analysis,
                                     const packing::Options &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLACING_MEMORYPLAN_H
