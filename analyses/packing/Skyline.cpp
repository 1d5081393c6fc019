#include "analyses/packing/Skyline.h"

#include <numeric>

namespace memlint::packing {

Skyline::Skyline(const Problem &problem, uint64_t capacity)
    : problem(problem), capacity(capacity), floors(problem.loads.size()),
      remaining(problem.loads), links(floors.size() + 1),
      byState(problem.items.size()), unplacedCount(byState.size()),
      deferred(byState.size()), offsets(byState.size()),
      plateauOf(floors.size()), candidateCounts(links.size()),
      heldUpBy(floors.size()), loads(floors.size()), overhangs(floors.size()) {
  std::iota(byState.begin(), byState.end(), 0);
  for (const Item &item : problem.items) {
    ++links[item.begin + 1];
    --links[item.end];
  }
  std::partial_sum(links.begin(), links.end(), links.begin());
}

void Skyline::place(int index) {
  std::swap(*std::ranges::find(byState, index), byState[--unplacedCount]);
  const Item item = problem.items[index];
  offsets[index] = alignUp(floors[item.begin], item.alignment);
  setFloor({item.begin, item.end}, offsets[index] + item.padded);
  for (int segment = item.begin; segment < item.end; ++segment) {
    remaining[segment] -= item.padded;
    links[segment] -= segment > item.begin;
  }
}

void Skyline::unplace(int index, uint64_t floor) {
  ++unplacedCount;
  const Item item = problem.items[index];
  setFloor({item.begin, item.end}, floor);
  for (int segment = item.begin; segment < item.end; ++segment) {
    remaining[segment] += item.padded;
    links[segment] += segment > item.begin;
  }
}

void Skyline::setFloor(SegmentRange segments, uint64_t floor) {
  std::fill(floors.begin() + segments.begin, floors.begin() + segments.end,
            floor);
}

bool Skyline::survey(SegmentRange changed, Conflict &conflict) {
  // Weighted so that a step takes about as long in any problem.
  steps += 200 + 8 * (unplacedCount + floors.size());
  findPlateaus();
  return findCandidates(conflict) && checkValleys(conflict) &&
         checkLoads(changed, conflict);
}

bool Skyline::canLeaveGap(int segment) const {
  // What comes next here then rests on a candidate elsewhere in the valley, or
  // on an item that reaches over a wall.
  const Plateau &valley = getPlateau(segment);
  uint64_t gap = std::min(valley.wall - valley.floor, valley.smallest);
  return gap <= capacity && valley.floor + gap + remaining[segment] <=
                                capacity + problem.overhangs[segment];
}

SegmentRange Skyline::getSurroundings(const Plateau &plateau) const {
  auto [begin, end] = plateau.segments;
  return {begin - (links[begin] > 0), end + (links[end] > 0)};
}

int Skyline::countFlushEdges(int index) const {
  const Item &item = problem.items[index];
  const Plateau &valley = getPlateau(item.begin);
  uint64_t top = alignUp(valley.floor, item.alignment) + item.padded;
  int edges = 0;
  if (item.begin == valley.segments.begin)
    edges += 1 + (links[item.begin] > 0 && floors[item.begin - 1] == top);
  if (item.end == valley.segments.end)
    edges += 1 + (links[item.end] > 0 && floors[item.end] == top);
  return edges;
}

void Skyline::findPlateaus() {
  plateaus.clear();
  for (int begin = 0, end = 0; begin < problem.countSegments(); begin = end) {
    end = begin + 1;
    if (remaining[begin] == 0)
      continue;
    while (links[end] > 0 && floors[end] == floors[begin])
      ++end;
    std::fill(plateauOf.begin() + begin, plateauOf.begin() + end,
              plateaus.size());
    uint64_t left = links[begin] > 0 ? floors[begin - 1] : UINT64_MAX;
    uint64_t right = links[end] > 0 ? floors[end] : UINT64_MAX;
    plateaus.push_back({{begin, end}, floors[begin], std::min(left, right)});
  }
}

bool Skyline::findCandidates(Conflict &conflict) {
  candidates.clear();
  std::ranges::fill(candidateCounts, 0);
  for (int index : getUnplaced()) {
    const Item &item = problem.items[index];
    Plateau &plateau = plateaus[plateauOf[item.begin]];
    if (item.end > plateau.segments.end || !plateau.isValley() ||
        deferred[index])
      continue;
    if (plateau.floor + item.alignment + item.size > capacity &&
        alignUp(plateau.floor, item.alignment) + item.size > capacity)
      return failInValley(item.begin, conflict);
    candidates.push_back(index);
    ++candidateCounts[item.begin];
    --candidateCounts[item.end];
    plateau.smallest = std::min(plateau.smallest, item.padded);
  }
  std::partial_sum(candidateCounts.begin(), candidateCounts.end(),
                   candidateCounts.begin());
  return true;
}

bool Skyline::checkValleys(Conflict &conflict) const {
  for (const Plateau &plateau : plateaus) {
    if (!plateau.isValley())
      continue;
    auto [begin, end] = plateau.segments;
    for (int segment = begin; segment < end; ++segment)
      if (candidateCounts[segment] == 0 && !canLeaveGap(segment))
        return failInValley(segment, conflict);
    if (plateau.hasCandidate())
      continue;
    // This valley will stay empty up to its wall. If an item fits in there,
    // moving it down gives a plan that is as good and was tried before.
    for (int index : getUnplaced()) {
      const Item &item = problem.items[index];
      if (begin <= item.begin && item.end <= end &&
          alignUp(plateau.floor, item.alignment) + item.padded <= plateau.wall)
        return failInValley(item.begin, conflict);
    }
  }
  return true;
}

bool Skyline::failInValley(int segment, Conflict &conflict) const {
  conflict.segment = segment;
  conflict.evidence.clear();
  conflict.evidence.insert(getSurroundings(getPlateau(segment)));
  return false;
}

/// An item cannot lie below the highest floor that it covers. So in each
/// segment, and for each level, the items held up to that level must fit above.
bool Skyline::checkLoads(SegmentRange changed, Conflict &conflict) {
  if (changed.begin == changed.end)
    return true;
  int begin = changed.begin;
  int end = changed.end;
  for (int index : getUnplaced()) {
    const Item &item = problem.items[index];
    if (item.begin < changed.end && changed.begin < item.end) {
      begin = std::min(begin, item.begin);
      end = std::max(end, item.end);
    }
  }

  for (int support : supports)
    heldUpBy[support].clear();
  supports.clear();
  for (int index : getUnplaced()) {
    const Item &item = problem.items[index];
    if (item.end <= begin || end <= item.begin)
      continue;
    auto covered =
        std::ranges::subrange(plateaus.begin() + plateauOf[item.begin],
                              plateaus.begin() + plateauOf[item.end - 1] + 1);
    int support = std::ranges::max_element(covered, {}, &Plateau::floor) -
                  plateaus.begin();
    if (heldUpBy[support].empty())
      supports.push_back(support);
    heldUpBy[support].push_back(index);
    steps += 16 + 2 * covered.size();
  }
  std::ranges::sort(supports, std::greater<>(), [&](int support) {
    return std::pair(plateaus[support].floor, support);
  });

  std::fill(loads.begin() + begin, loads.begin() + end, 0);
  std::fill(overhangs.begin() + begin, overhangs.begin() + end, 0);
  for (int support : supports) {
    SegmentRange loaded{end, begin};
    for (int index : heldUpBy[support]) {
      const Item item = problem.items[index];
      int first = std::max(begin, item.begin);
      int last = std::min(end, item.end);
      loaded = {std::min(loaded.begin, first), std::max(loaded.end, last)};
      for (int segment = first; segment < last; ++segment)
        loads[segment] += item.padded;
      steps += (last - first) / 2;
      if (uint64_t padding = item.padded - item.size) {
        for (int segment = first; segment < last; ++segment)
          overhangs[segment] = std::max(overhangs[segment], padding);
        steps += last - first;
      }
    }
    steps += loaded.end - loaded.begin;
    uint64_t floor = plateaus[support].floor;
    for (int segment = loaded.begin; segment < loaded.end; ++segment) {
      uint64_t load = loads[segment] - overhangs[segment];
      if (load > 0 && floor + load > capacity) {
        explainOverload(segment, load > capacity ? 0 : capacity - load + 1,
                        conflict);
        return false;
      }
    }
  }
  return true;
}

/// The evidence is the segment and, for each of its items, the nearest floor
/// that holds the item up to `level`.
void Skyline::explainOverload(int segment, uint64_t level,
                              Conflict &conflict) const {
  conflict.segment = segment;
  conflict.evidence.clear();
  conflict.evidence.insert(segment);
  int left = segment;
  while (left >= 0 && floors[left] < level)
    --left;
  int right = segment;
  while (right < problem.countSegments() && floors[right] < level)
    ++right;
  for (int index : getUnplaced()) {
    const Item &item = problem.items[index];
    if (segment < item.begin || item.end <= segment)
      continue;
    bool reachesLeft = item.begin <= left;
    if (right < item.end && (!reachesLeft || right - segment < segment - left))
      conflict.evidence.insert(right);
    else if (reachesLeft)
      conflict.evidence.insert(left);
  }
}

} // namespace memlint::packing
