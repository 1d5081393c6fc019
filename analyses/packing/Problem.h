// Requests in the form that the packers work on.
//
// Only the largest sets of buffers that are alive together constrain a plan.
// Each such set is a segment, and each buffer covers a run of segments.

#ifndef MEMLINT_ANALYSES_PACKING_PROBLEM_H
#define MEMLINT_ANALYSES_PACKING_PROBLEM_H

#include "analyses/packing/Packing.h"

namespace memlint::packing {

inline uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

struct Item {
  /// Covers the segments [begin, end).
  int begin = 0;
  int end = 0;
  uint64_t size = 0;
  /// The size rounded up to the alignment that all items share. No other item
  /// can start in the difference.
  uint64_t padded = 0;
  uint64_t alignment = 1;
  /// The index of its request.
  size_t request = 0;

  int length() const { return end - begin; }
  bool overlaps(const Item &other) const {
    return begin < other.end && other.begin < end;
  }
};

/// One for each item of a problem.
using Offsets = std::vector<uint64_t>;

/// Items that are linked by their lifetimes, and overlap no others.
struct Problem {
  /// In the order in which their lifetimes start.
  std::vector<Item> items;
  /// For each segment, the sum of its items' padded sizes.
  std::vector<uint64_t> loads;
  /// For each segment, the most padding of any of its items. The topmost
  /// item's padding does not count towards the height.
  std::vector<uint64_t> overhangs;

  int countSegments() const { return static_cast<int>(loads.size()); }
  /// No plan is lower than this.
  uint64_t getBound() const;
  uint64_t getHeight(const Offsets &offsets) const;
};

/// Splits the requests at the times when none is alive. Requests with no size
/// or no lifetime are left out.
std::vector<Problem> splitIntoProblems(std::span<const Request> requests);

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_PROBLEM_H
