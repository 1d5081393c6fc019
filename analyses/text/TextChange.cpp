#include "analyses/text/TextChange.h"

#include <algorithm>

using llvm::StringRef;

namespace memlint {

/// `std::mismatch` takes one byte at a time, and `==` many.
constexpr size_t stride = 256;

static size_t countCommonPrefix(StringRef lhs, StringRef rhs) {
  size_t count = 0;
  for (size_t step : {stride, size_t(1)})
    while (count + step <= std::min(lhs.size(), rhs.size()) &&
           lhs.substr(count, step) == rhs.substr(count, step))
      count += step;
  return count;
}

static size_t countCommonSuffix(StringRef lhs, StringRef rhs) {
  size_t count = 0;
  for (size_t step : {stride, size_t(1)})
    while (count + step <= std::min(lhs.size(), rhs.size()) &&
           lhs.drop_back(count).take_back(step) ==
               rhs.drop_back(count).take_back(step))
      count += step;
  return count;
}

TextChange TextChange::between(StringRef before, StringRef after) {
  size_t prefix = countCommonPrefix(before, after);
  size_t suffix = countCommonSuffix(before, after);
  size_t shorter = std::min(before.size(), after.size());
  // A line that is added or removed may start as its neighbour does.
  if (prefix + suffix > shorter) {
    size_t lineStart = before.take_front(prefix).rfind('\n') + 1;
    if (lineStart + suffix >= shorter)
      prefix = lineStart;
    suffix = shorter - prefix;
  }
  return {{Offset(prefix), Offset(before.size() - suffix)},
          Offset(after.size() - before.size())};
}

} // namespace memlint
