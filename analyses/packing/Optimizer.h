// Lowers a plan by searching at one height after another, within a limit of
// steps.

#ifndef MEMLINT_ANALYSES_PACKING_OPTIMIZER_H
#define MEMLINT_ANALYSES_PACKING_OPTIMIZER_H

#include "analyses/packing/Search.h"

namespace memlint::packing {

class Optimizer {
public:
  /// Improves `plans`, which has one for each problem, in place. `bound` is a
  /// height that no plan can go below. `totalSteps` is for progress reports.
  Optimizer(std::span<const Problem> problems, std::span<Offsets> plans,
            uint64_t bound, uint64_t totalSteps, const Options &options);

  /// Spends about `limit` steps at most on a plan of at most `target` bytes.
  Fit reach(uint64_t target, uint64_t limit);
  /// Spends about `limit` steps at most on closing the gap to the bound.
  void minimize(uint64_t limit);

  /// Rises as searches prove heights impossible.
  uint64_t getBound() const { return bound; }

private:
  uint64_t getHeight() const;
  void reportProgress();

  std::span<const Problem> problems;
  std::span<Offsets> plans;
  const Options &options;
  std::vector<uint64_t> heights;
  std::vector<std::optional<Search>> searches;
  uint64_t bound;
  uint64_t totalSteps;
  uint64_t steps = 0;
  uint64_t lastReport = 0;
  bool isCancelled = false;
};

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_OPTIMIZER_H
