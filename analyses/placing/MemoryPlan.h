// Where a function's buffers would go in its arenas. Plain data, which `plan`,
// the code lens, the memory map and the `arena` fix all read.

#ifndef MEMLINT_ANALYSES_PLACING_MEMORYPLAN_H
#define MEMLINT_ANALYSES_PLACING_MEMORYPLAN_H

#include "analyses/plan/PlanOptions.h"
#include "analyses/text/Text.h"

#include <string>
#include <vector>

namespace memlint {

class UnitAnalysis;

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

/// A change that would lower a peak.
struct Advice {
  TextRange range;
  std::string message;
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
  /// The sizes of its allocations. Offsets count through them in order.
  std::vector<uint64_t> banks;
  std::vector<Advice> advice;
  /// For an arena that is applied already: its value, with the `%`.
  std::string name;
};

struct SkippedBuffer {
  std::string name;
  TextRange range;
  std::string reason;
  std::string memorySpace;
  /// The most that it takes; nothing if that has no bound.
  std::optional<uint64_t> bytes;
  /// Allocated during [start, end), counted in the function's ops.
  int64_t start = 0;
  int64_t end = 0;
  /// It is the alloc of one of the plan's `applied` arenas.
  bool isArena = false;
};

/// All that is alive together in one memory space along a function's calls:
/// heap buffers, arenas and uninitialized globals.
struct ProgramTotal {
  struct Holder {
    /// Such as `%a` or `@global`.
    std::string name;
    TextRange range;
    uint64_t bytes = 0;
  };

  /// The function, without its `@`, and the name of its op.
  std::string entry;
  TextRange range;
  std::string memorySpace;
  /// As the code is written, and with every function's `arena` applied. If the
  /// total is not bounded, they are only the part that is known.
  uint64_t peakBytes = 0;
  uint64_t plannedBytes = 0;
  /// No plan takes less. It is set only under a budget.
  uint64_t lowerBound = 0;
  /// The part of `peakBytes` that is in globals.
  uint64_t staticBytes = 0;
  uint64_t stackBytes = 0;
  /// Why `plannedBytes`, `peakBytes` or `stackBytes` has no bound; or empty. An
  /// arena can give a bound to a leak in a loop.
  std::string unknownReason;
  std::string unknownPeakReason;
  std::string unknownStackReason;
  std::optional<uint64_t> budget;
  /// What makes `plannedBytes`, the largest first, if it passes the budget.
  std::vector<Holder> atPeak;

  bool isBounded() const { return unknownReason.empty(); }
  bool fits() const {
    return isBounded() && (!budget || plannedBytes <= *budget);
  }
};

struct MemoryPlan {
  /// Without its `@`.
  std::string function;
  /// The name of the function's op, on its first line.
  TextRange range;
  std::vector<Arena> arenas;
  std::vector<SkippedBuffer> skipped;
  /// The arenas that it has already, in any mode, with their views as buffers.
  std::vector<Arena> applied;
  /// Of this function and its callees, for each memory space. Only the engine
  /// knows the callees, so `planMemory` leaves it empty.
  std::vector<ProgramTotal> totals;
};

struct FilePlan {
  std::vector<MemoryPlan> functions;
  /// For each entry function and memory space, in text order.
  std::vector<ProgramTotal> programs;
  /// The functions whose planning crashed or ran out of time.
  std::vector<std::string> failures;
};

/// The plan that `arena` would apply. Nothing if the unit allocates nothing
/// and has no arena.
std::optional<MemoryPlan> planMemory(const UnitAnalysis &analysis,
                                     const PlanOptions &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLACING_MEMORYPLAN_H
