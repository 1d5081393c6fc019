// What one function holds in memory and when, and what it calls meanwhile. It
// keeps no IR and knows nothing of callees' sizes, so it can be cached.
// Totals.h adds footprints up along the calls.

#ifndef MEMLINT_ANALYSES_PLAN_FOOTPRINT_H
#define MEMLINT_ANALYSES_PLAN_FOOTPRINT_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

class ArenaEligibility;

struct Footprint {
  enum class Kind : uint8_t {
    Heap,
    Stack,
    /// An uninitialized global. It counts once, however many functions get it.
    Static,
    /// An arena that the caller passes. It counts only in an entry function.
    Argument,
    /// What `arena` would make of the holdings that are `isPlanned`.
    Arena,
    /// A callee at work.
    Call,
    /// A new buffer that a callee has returned.
    Result,
  };

  struct Holding {
    Kind kind = Kind::Heap;
    /// Its op, and when it is held, as times of the function's `Timeline`. Both
    /// ends count.
    unsigned op = 0, begin = 0, end = 0;
    /// The value with its `%`, or the global with its `@`.
    std::string name;
    /// As MLIR prints it; empty for the default memory space.
    std::string memorySpace;
    /// Of one instance. For an arena, its lower bound.
    uint64_t bytes = 0;
    /// How many instances may be held at once.
    uint64_t count = 1;
    /// Why `bytes` or `count` has no bound; or empty.
    std::string unknownReason;
    bool isPlanned = false;
    /// It may still be held, and not as a result, when the function returns.
    bool isLeaked = false;
    /// For an arena: argument 0 could hold it.
    bool hasArgument = false;
    /// The function's results that may be this buffer.
    std::vector<unsigned> returnedAs;

    /// For a call or a result: the callee's symbol path.
    std::string callee;
    /// For a result: which one. For a call: those that we lose sight of.
    std::vector<unsigned> results;
    /// For a call: how often it may run, and from when what it leaks is held.
    std::optional<uint64_t> runs;
    unsigned leaksFrom = 0;
  };

  /// It is a function with a body.
  bool isFunction = false;
  bool hasAppliedArena = false;
  /// The time of its last op.
  unsigned end = 0;
  std::vector<Holding> holdings;
};

Footprint measureFootprint(const ArenaEligibility &eligibility);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_FOOTPRINT_H
