#include "analyses/packing/Optimizer.h"

#include <algorithm>

namespace memlint::packing {

/// A generous guess at the steps for placing every item once.
static uint64_t estimateDescent(const Problem &problem) {
  uint64_t stepsPerItem = 0;
  for (const Item &item : problem.items)
    stepsPerItem += 32 + item.length();
  return stepsPerItem * problem.items.size();
}

Optimizer::Optimizer(std::span<const Problem> problems,
                     std::span<Offsets> plans, uint64_t bound,
                     uint64_t totalSteps, const Options &options)
    : problems(problems), plans(plans), options(options),
      searches(problems.size()), bound(bound), totalSteps(totalSteps) {
  for (size_t index = 0; index < problems.size(); ++index)
    heights.push_back(problems[index].getHeight(plans[index]));
}

uint64_t Optimizer::getHeight() const {
  uint64_t height = bound;
  for (uint64_t problemHeight : heights)
    height = std::max(height, problemHeight);
  return height;
}

void Optimizer::reportProgress() {
  constexpr uint64_t stepsPerReport = 1 << 24;
  if (!options.onProgress || steps - lastReport < stepsPerReport)
    return;
  lastReport = steps;
  isCancelled = !options.onProgress(
      {std::min(steps, totalSteps), totalSteps, getHeight(), bound});
}

Fit Optimizer::reach(uint64_t target, uint64_t limit) {
  if (target < bound)
    return Fit::Impossible;
  uint64_t start = steps;
  auto spend = [&](uint64_t work) {
    steps += work;
    if (!isCancelled)
      reportProgress();
    return !isCancelled && steps - start < limit;
  };
  for (size_t index = 0; index < problems.size(); ++index) {
    if (heights[index] <= target)
      continue;
    if (!searches[index])
      searches[index].emplace(problems[index]);
    Fit fit = searches[index]->fit(target, spend, plans[index]);
    if (fit == Fit::Impossible)
      bound = target + 1;
    if (fit != Fit::Fits)
      return fit;
    heights[index] = problems[index].getHeight(plans[index]);
  }
  return Fit::Fits;
}

void Optimizer::minimize(uint64_t limit) {
  uint64_t start = steps;
  auto canGoOn = [&] {
    return !isCancelled && steps - start < limit && bound < getHeight();
  };
  uint64_t slice = 1 << 14;
  for (size_t index = 0; index < problems.size(); ++index)
    if (heights[index] > bound)
      slice += estimateDescent(problems[index]);
  if (slice / 8 > limit)
    return;

  // Nobody knows which heights are easy. The bound often is, since it prunes
  // hardest, and one byte below the best plan is where optimality is proved.
  for (; canGoOn(); slice = std::min(2 * slice, limit)) {
    for (int shift : {1, 0, 3, 63}) {
      while (canGoOn()) {
        uint64_t highest = getHeight() - 1;
        uint64_t target = highest - ((highest - bound) >> shift);
        Fit fit = reach(target, std::min(slice, limit - (steps - start)));
        if (fit != Fit::Fits)
          break;
      }
    }
  }
}

} // namespace memlint::packing
