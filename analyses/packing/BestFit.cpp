#include "analyses/packing/Heuristics.h"

#include <map>
#include <queue>
#include <set>

namespace memlint::packing {
namespace {

/// The free space of a heap: holes, and everything from `top` upward.
class FreeList {
public:
  uint64_t allocate(uint64_t size, uint64_t alignment) {
    auto hole = findHole(size, alignment);
    uint64_t begin = top;
    uint64_t offset = alignUp(begin, alignment);
    if (hole == bySize.end()) {
      top = offset + size;
    } else {
      begin = hole->second;
      offset = alignUp(begin, alignment);
      uint64_t end = begin + hole->first;
      removeHole(begin, end);
      addHole(offset + size, end);
    }
    addHole(begin, offset);
    return offset;
  }

  void release(uint64_t begin, uint64_t end) {
    if (auto above = ends.find(end); above != ends.end()) {
      end = above->second;
      removeHole(above->first, end);
    }
    auto next = ends.lower_bound(begin);
    if (next != ends.begin() && std::prev(next)->second == begin) {
      auto [holeBegin, holeEnd] = *std::prev(next);
      removeHole(holeBegin, holeEnd);
      begin = holeBegin;
    }
    if (end == top)
      top = begin;
    else
      addHole(begin, end);
  }

private:
  /// Pairs of size and offset.
  using Holes = std::set<std::pair<uint64_t, uint64_t>>;

  Holes::iterator findHole(uint64_t size, uint64_t alignment) {
    // Trying every misaligned hole would be quadratic, so after a few we go
    // on to those that are large enough wherever they start.
    constexpr int maxMisaligned = 16;
    auto hole = bySize.lower_bound({size, 0});
    for (int tries = 0; tries < maxMisaligned; ++tries, ++hole)
      if (hole == bySize.end() ||
          alignUp(hole->second, alignment) + size <= hole->second + hole->first)
        return hole;
    return bySize.lower_bound({size + alignment - 1, 0});
  }

  void addHole(uint64_t begin, uint64_t end) {
    if (begin == end)
      return;
    ends.emplace(begin, end);
    bySize.emplace(end - begin, begin);
  }

  void removeHole(uint64_t begin, uint64_t end) {
    ends.erase(begin);
    bySize.erase({end - begin, begin});
  }

  std::map<uint64_t, uint64_t> ends;
  Holes bySize;
  uint64_t top = 0;
};

} // namespace

Offsets packBestFit(const Problem &problem) {
  Offsets offsets;
  FreeList heap;
  using Ending = std::pair<int, size_t>;
  std::priority_queue<Ending, std::vector<Ending>, std::greater<>> alive;
  for (const Item &item : problem.items) {
    for (; !alive.empty() && alive.top().first <= item.begin; alive.pop()) {
      size_t dead = alive.top().second;
      heap.release(offsets[dead], offsets[dead] + problem.items[dead].padded);
    }
    alive.emplace(item.end, offsets.size());
    offsets.push_back(heap.allocate(item.padded, item.alignment));
  }
  return offsets;
}

} // namespace memlint::packing
