// What a user can ask of the planner.

#ifndef MEMLINT_ANALYSES_PLAN_PLANOPTIONS_H
#define MEMLINT_ANALYSES_PLAN_PLANOPTIONS_H

#include "analyses/packing/Packing.h"
#include "analyses/plan/NeverFreed.h"

#include <map>
#include <string>

namespace memlint {

enum class ArenaMode { Allocate, Arg, Global };

/// Whether to split an arena, so that LLVM can tell its slots apart.
enum class Banks {
  /// Only where that costs no bytes.
  Auto,
  Single,
  /// Wherever the budget allows.
  Fast,
};

/// The most heap bytes that may be alive together in each memory space.
struct MemoryBudget {
  MemoryBudget() = default;
  MemoryBudget(uint64_t bytes) : ofEachSpace(bytes) {}

  /// For a space that `bySpace` lacks.
  std::optional<uint64_t> ofEachSpace;
  /// As MLIR prints it, but a number may lack its type. Empty for the default.
  std::map<std::string, uint64_t> bySpace;

  std::optional<uint64_t> get(const std::string &space) const {
    auto found = bySpace.find(space);
    if (found == bySpace.end())
      found = bySpace.find(space.substr(0, space.find(" : i")));
    return found == bySpace.end() ? ofEachSpace : found->second;
  }
  bool isSet() const { return ofEachSpace || !bySpace.empty(); }
  bool operator==(const MemoryBudget &) const = default;
};

struct PlanOptions {
  /// Its capacity is ignored.
  packing::Options packing;
  ArenaMode mode = ArenaMode::Allocate;
  Banks banks = Banks::Auto;
  /// The engine narrows it, for each function, to what its arenas may take.
  MemoryBudget budget;
  /// How many arenas share the bytes that the budget has to spare.
  unsigned sharers = 1;
  /// The only entry function, without its `@`; or empty for all.
  std::string entry;
  /// Whether to work out what would lower each peak.
  bool advises = true;
  NeverFreed neverFreed;
  /// By memory space with a budget: why a total that the function is part of
  /// has no bound. The engine sets it for each function.
  std::map<std::string, std::string> unboundedTotals;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_PLANOPTIONS_H
