#include "analyses/packing/Packing.h"

#include "analyses/packing/Heuristics.h"
#include "analyses/packing/Optimizer.h"

#include <algorithm>

namespace memlint::packing {

static void findPeak(std::span<const Request> requests, Packing &packing) {
  std::vector<std::pair<int64_t, int64_t>> changes;
  for (const Request &request : requests) {
    if (request.start >= request.end)
      continue;
    changes.emplace_back(request.start, request.size);
    changes.emplace_back(request.end, -static_cast<int64_t>(request.size));
  }
  std::ranges::sort(changes);

  uint64_t live = 0;
  int64_t peakTime = 0;
  for (auto [time, change] : changes) {
    live += change;
    if (live > packing.lowerBound) {
      packing.lowerBound = live;
      peakTime = time;
    }
  }
  for (size_t index = 0; index < requests.size(); ++index)
    if (requests[index].start <= peakTime && peakTime < requests[index].end)
      packing.aliveAtPeak.push_back(index);
}

static void packTrivially(std::span<const Request> requests, Packing &packing) {
  uint64_t top = 0;
  for (size_t index = 0; index < requests.size(); ++index) {
    packing.offsets[index] = alignUp(top, requests[index].alignment);
    top = packing.offsets[index] + requests[index].size;
  }
}

/// The problem's items in the order of their requests, with no reuse.
static Offsets stackInRequestOrder(const Problem &problem) {
  std::vector<std::pair<size_t, size_t>> order;
  order.reserve(problem.items.size());
  for (const Item &item : problem.items)
    order.emplace_back(item.request, order.size());
  std::ranges::sort(order);

  Offsets offsets(order.size());
  uint64_t top = 0;
  for (auto [request, index] : order) {
    offsets[index] = alignUp(top, problem.items[index].alignment);
    top = offsets[index] + problem.items[index].size;
  }
  return offsets;
}

static Offsets packQuickly(const Problem &problem, uint64_t goal) {
  Offsets best = stackInRequestOrder(problem);
  if (problem.getHeight(best) <= goal)
    return best;
  Offsets bestFit = packBestFit(problem);
  if (problem.getHeight(bestFit) < problem.getHeight(best))
    best = std::move(bestFit);
  improveByFirstFit(problem, goal, best);
  return best;
}

/// Improves the plans as far as the algorithm's steps go, and returns the
/// bound that is proved by then.
static uint64_t search(std::span<const Problem> problems,
                       std::span<Offsets> plans, uint64_t bound,
                       const Options &options) {
  // About as long as it takes to parse the buffers' code, and some
  // milliseconds at most.
  uint64_t quickSteps = 0;
  for (const Problem &problem : problems)
    quickSteps += 40'000 * problem.items.size();
  quickSteps = std::min<uint64_t>(quickSteps, 10'000'000);
  // A capacity asks only for a plan that fits, but a small problem should
  // still come out optimal.
  uint64_t polishSteps = options.capacity ? 10 * quickSteps : 0;

  Optimizer optimizer(problems, plans, bound,
                      quickSteps + options.stepLimit + polishSteps, options);
  optimizer.minimize(quickSteps);
  if (options.algorithm == Algorithm::Auto)
    return optimizer.getBound();
  if (options.capacity)
    optimizer.reach(*options.capacity, options.stepLimit);
  optimizer.minimize(options.capacity ? polishSteps : options.stepLimit);
  return optimizer.getBound();
}

Packing pack(std::span<const Request> requests, const Options &options) {
  if (options.delegate) {
    Options direct = options;
    direct.delegate = nullptr;
    return options.delegate(requests, direct);
  }

  Packing packing;
  packing.offsets.resize(requests.size());
  findPeak(requests, packing);

  std::vector<Problem> problems = splitIntoProblems(requests);
  uint64_t bound = 0;
  for (const Request &request : requests)
    bound = std::max(bound, request.size);
  for (const Problem &problem : problems)
    bound = std::max(bound, problem.getBound());

  if (options.algorithm == Algorithm::Trivial) {
    packTrivially(requests, packing);
  } else {
    bool isBestFit = options.algorithm == Algorithm::BestFit;
    std::vector<Offsets> plans;
    plans.reserve(problems.size());
    for (const Problem &problem : problems)
      plans.push_back(isBestFit ? packBestFit(problem)
                                : packQuickly(problem, bound));
    if (!isBestFit)
      bound = search(problems, plans, bound, options);
    for (size_t part = 0; part < problems.size(); ++part)
      for (size_t index = 0; index < plans[part].size(); ++index)
        packing.offsets[problems[part].items[index].request] =
            plans[part][index];
  }

  for (size_t index = 0; index < requests.size(); ++index)
    packing.height =
        std::max(packing.height, packing.offsets[index] + requests[index].size);
  packing.optimal = packing.height == bound;
  if (options.capacity && packing.height > *options.capacity)
    packing.fit = bound > *options.capacity ? Fit::Impossible : Fit::NotFound;
  return packing;
}

} // namespace memlint::packing
