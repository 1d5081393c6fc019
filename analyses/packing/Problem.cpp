#include "analyses/packing/Problem.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace memlint::packing {

uint64_t Problem::getBound() const {
  uint64_t bound = 0;
  for (size_t segment = 0; segment < loads.size(); ++segment)
    bound = std::max(bound, loads[segment] - overhangs[segment]);
  return bound;
}

uint64_t Problem::getHeight(const Offsets &offsets) const {
  uint64_t height = 0;
  for (size_t index = 0; index < items.size(); ++index)
    height = std::max(height, offsets[index] + items[index].size);
  return height;
}

/// Builds the problem of the requests at `indices`, which are sorted by start.
static Problem buildProblem(std::span<const Request> requests,
                            std::span<const size_t> indices) {
  uint64_t granule = 0;
  for (size_t index : indices)
    granule = std::gcd(granule, requests[index].alignment);

  Problem problem;
  using Ending = std::pair<int64_t, size_t>;
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> alive;
  // Items that have ended leave this queue only when they reach its top.
  std::priority_queue<std::pair<uint64_t, size_t>> paddings;
  uint64_t load = 0;
  auto closeSegment = [&](int64_t time) {
    while (problem.items[paddings.top().second].end != 0)
      paddings.pop();
    problem.loads.push_back(load);
    problem.overhangs.push_back(paddings.top().first);
    for (; !alive.empty() && alive.top().first <= time; alive.pop()) {
      Item &item = problem.items[alive.top().second];
      item.end = problem.countSegments();
      load -= item.padded;
    }
  };

  for (size_t index : indices) {
    const Request &request = requests[index];
    if (!alive.empty() && alive.top().first <= request.start)
      closeSegment(request.start);
    uint64_t padded = alignUp(request.size, granule);
    alive.emplace(request.end, problem.items.size());
    paddings.emplace(padded - request.size, problem.items.size());
    load += padded;
    problem.items.push_back({.begin = problem.countSegments(),
                             .size = request.size,
                             .padded = padded,
                             .alignment = request.alignment,
                             .request = index});
  }
  closeSegment(INT64_MAX);
  return problem;
}

std::vector<Problem> splitIntoProblems(std::span<const Request> requests) {
  std::vector<size_t> indices;
  for (size_t index = 0; index < requests.size(); ++index)
    if (requests[index].size > 0 && requests[index].start < requests[index].end)
      indices.push_back(index);
  std::ranges::stable_sort(indices, {},
                           [&](size_t index) { return requests[index].start; });

  std::vector<Problem> problems;
  for (auto first = indices.begin(); first != indices.end();) {
    auto last = first;
    for (int64_t end = requests[*first].end;
         last != indices.end() && requests[*last].start < end; ++last)
      end = std::max(end, requests[*last].end);
    problems.push_back(buildProblem(requests, {first, last}));
    first = last;
  }
  return problems;
}

} // namespace memlint::packing
