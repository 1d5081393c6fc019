#include "analyses/packing/Heuristics.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace memlint::packing {
namespace {

struct Extent {
  uint64_t begin;
  uint64_t end;
};

/// Sorted extents. Those that touch are merged, so a tightly packed stack of
/// any number of items is one extent.
using ExtentSet = std::vector<Extent>;

void insert(ExtentSet &set, Extent extent) {
  auto first = std::ranges::lower_bound(set, extent.begin, {}, &Extent::end);
  if (first == set.end() || first->begin > extent.end) {
    set.insert(first, extent);
    return;
  }
  auto last = first + 1;
  while (last != set.end() && last->begin <= extent.end)
    ++last;
  *first = {std::min(first->begin, extent.begin),
            std::max((last - 1)->end, extent.end)};
  set.erase(first + 1, last);
}

/// The bytes in use over time, as a segment tree over the segments. What an
/// item must avoid is the union of O(log n) extent sets.
class Occupancy {
public:
  explicit Occupancy(int segments)
      : leaves(static_cast<int>(std::bit_ceil<unsigned>(segments))),
        nodes(2 * static_cast<size_t>(leaves)) {}

  uint64_t place(const Item &item) {
    inside.clear();
    across.clear();
    collectNodes(item, 1, 0, leaves);
    obstacles.clear();
    for (Node *node : inside)
      if (!node->anywhere.empty())
        obstacles.emplace_back(node->anywhere);
    for (Node *node : across)
      if (!node->throughout.empty())
        obstacles.emplace_back(node->throughout);

    uint64_t offset = findLowestGap(item);
    Extent extent{offset, offset + item.padded};
    for (Node *node : inside) {
      insert(node->throughout, extent);
      insert(node->anywhere, extent);
    }
    for (Node *node : across)
      insert(node->anywhere, extent);
    return offset;
  }

private:
  struct Node {
    /// Of items that cover this node's segments, but not all of its parent's.
    ExtentSet throughout;
    /// The union of `throughout` here and in all nodes below.
    ExtentSet anywhere;
  };

  void collectNodes(const Item &item, int node, int begin, int end) {
    if (item.begin <= begin && end <= item.end) {
      inside.push_back(&nodes[node]);
      return;
    }
    across.push_back(&nodes[node]);
    int middle = (begin + end) / 2;
    if (item.begin < middle)
      collectNodes(item, 2 * node, begin, middle);
    if (middle < item.end)
      collectNodes(item, 2 * node + 1, middle, end);
  }

  uint64_t findLowestGap(const Item &item) {
    // An item that has climbed over this many extents goes on top of them all,
    // which keeps a badly fragmented arena from taking quadratic time.
    constexpr int maxClimbs = 512;
    uint64_t offset = 0;
    int climbs = 0;
    for (bool moved = true; moved;) {
      moved = false;
      for (std::span<const Extent> &rest : obstacles) {
        if (!rest.empty() && rest.front().end <= offset)
          rest = {std::ranges::upper_bound(rest, offset, {}, &Extent::end),
                  rest.end()};
        while (!rest.empty() && rest.front().begin < offset + item.padded) {
          if (++climbs > maxClimbs)
            rest = rest.last(1);
          offset = std::max(offset, alignUp(rest.front().end, item.alignment));
          rest = rest.subspan(1);
          moved = true;
        }
      }
    }
    return offset;
  }

  int leaves;
  std::vector<Node> nodes;
  /// The nodes that the item being placed covers in whole, and in part.
  std::vector<Node *> inside, across;
  std::vector<std::span<const Extent>> obstacles;
};

template <typename Key>
std::vector<int> sortDescending(const Problem &problem, Key key) {
  std::vector<int> order(problem.items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](int index) {
    return key(problem.items[index]);
  });
  return order;
}

Offsets packFirstFit(const Problem &problem, std::span<const int> order) {
  Offsets offsets(problem.items.size());
  Occupancy occupancy(problem.countSegments());
  for (int index : order)
    offsets[index] = occupancy.place(problem.items[index]);
  return offsets;
}

} // namespace

void improveByFirstFit(const Problem &problem, uint64_t goal, Offsets &best) {
  uint64_t height = problem.getHeight(best);
  auto tryOrder = [&](auto key) {
    if (height <= goal)
      return;
    Offsets offsets = packFirstFit(problem, sortDescending(problem, key));
    if (uint64_t newHeight = problem.getHeight(offsets); newHeight < height) {
      height = newHeight;
      best = std::move(offsets);
    }
  };
  // Among equals, items with padding come last, to end up on top.
  tryOrder([](const Item &item) {
    return std::tuple(item.padded, item.length(), item.size);
  });
  tryOrder([](const Item &item) {
    return std::tuple(item.alignment, item.length(), item.size == item.padded,
                      item.size);
  });
  tryOrder([](const Item &item) {
    return static_cast<double>(item.size) * item.length();
  });
}

} // namespace memlint::packing
