// A set of sections, as bits.

#ifndef MEMLINT_ANALYSES_PLANNING_SECTIONSET_H
#define MEMLINT_ANALYSES_PLANNING_SECTIONSET_H

#include <algorithm>
#include <cstdint>
#include <vector>

namespace memlint::planning {

/// The sections [begin, end).
struct SectionRange {
  int begin = 0;
  int end = 0;
};

class SectionSet {
public:
  SectionSet() = default;
  explicit SectionSet(int sections) : words(sections / 64 + 1) {}

  void clear() { std::ranges::fill(words, 0); }
  void insert(int section) { insert({section, section + 1}); }
  void insert(SectionRange range) {
    for (int word = range.begin / 64; word * 64 < range.end; ++word)
      words[word] |= getMask(range, word);
  }
  void insert(const SectionSet &other) {
    for (size_t word = 0; word < other.words.size(); ++word)
      words[word] |= other.words[word];
  }
  bool intersects(SectionRange range) const {
    for (int word = range.begin / 64; word * 64 < range.end; ++word)
      if (words[word] & getMask(range, word))
        return true;
    return false;
  }

private:
  static uint64_t getMask(SectionRange range, int word) {
    return (UINT64_MAX << std::max(range.begin - word * 64, 0)) &
           (UINT64_MAX >> std::max(word * 64 + 64 - range.end, 0));
  }

  std::vector<uint64_t> words;
};

} // namespace memlint::planning

#endif // MEMLINT_ANALYSES_PLANNING_SECTIONSET_H
