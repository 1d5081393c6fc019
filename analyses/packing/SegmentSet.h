// A set of segments, as bits.

#ifndef MEMLINT_ANALYSES_PACKING_SEGMENTSET_H
#define MEMLINT_ANALYSES_PACKING_SEGMENTSET_H

#include <algorithm>
#include <cstdint>
#include <vector>

namespace memlint::packing {

/// The segments [begin, end).
struct SegmentRange {
  int begin = 0;
  int end = 0;
};

class SegmentSet {
public:
  SegmentSet() = default;
  explicit SegmentSet(int segments) : words(segments / 64 + 1) {}

  void clear() { std::ranges::fill(words, 0); }
  void insert(int segment) { insert({segment, segment + 1}); }
  void insert(SegmentRange range) {
    for (int word = range.begin / 64; word * 64 < range.end; ++word)
      words[word] |= getMask(range, word);
  }
  void insert(const SegmentSet &other) {
    for (size_t word = 0; word < other.words.size(); ++word)
      words[word] |= other.words[word];
  }
  bool intersects(SegmentRange range) const {
    for (int word = range.begin / 64; word * 64 < range.end; ++word)
      if (words[word] & getMask(range, word))
        return true;
    return false;
  }

private:
  static uint64_t getMask(SegmentRange range, int word) {
    return (UINT64_MAX << std::max(range.begin - word * 64, 0)) &
           (UINT64_MAX >> std::max(word * 64 + 64 - range.end, 0));
  }

  std::vector<uint64_t> words;
};

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_SEGMENTSET_H
