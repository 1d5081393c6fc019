// Everything that a user can choose about how a file is checked and fixed.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_SETTINGS_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_SETTINGS_H

#include "analyses/ops/Declarations.h"
#include "analyses/parse/MlirRelease.h"
#include "analyses/placing/MemoryPlan.h"
#include "analyses/text/Finding.h"

#include <map>
#include <optional>

namespace memlint {

enum class Profile { Default, Strict };

struct Settings {
  Profile profile = Profile::Default;
  /// Overrides the profile. An entry with no severity turns its rule off.
  std::map<Code, std::optional<Severity>> severities;
  Declarations declarations;
  NeverFreed neverFreed;
  /// A spelling that none of these accepts is an error.
  MlirReleases mlirVersion;
  packing::Algorithm algorithm = packing::Algorithm::Auto;
  ArenaMode arenaMode = ArenaMode::Allocate;
  /// An entry function that needs more gets `over-budget`.
  MemoryBudget memoryBudget;
  Banks banks = Banks::Auto;
  /// The only entry function, without its `@`; or empty for all.
  std::string entry;
  /// Allows `elevate` on a buffer that escapes.
  bool unsafeFixes = false;

  /// Nothing if the rule is off.
  std::optional<Severity> getSeverity(Code code) const;
  /// Whether the rule's severity is a warning or an error.
  bool isProblem(Code code) const;
  /// What to plan with on a keystroke: `Auto` in place of `Exact`.
  packing::Algorithm getQuickAlgorithm() const;
  PlanOptions getPlanOptions() const;
  /// For sizes alone, on a keystroke.
  PlanOptions getQuickPlanOptions() const;

  bool operator==(const Settings &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_SETTINGS_H
