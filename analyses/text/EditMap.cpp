#include "analyses/text/EditMap.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace memlint {

// Differences of offsets wrap round, and come right when they are added back.

EditMap::EditMap(ArrayRef<TextEdit> edits) {
  Offset growth = 0;
  for (const TextEdit &edit : edits) {
    Offset begin = edit.range.begin + growth;
    auto end = static_cast<Offset>(begin + edit.text.size());
    changes.push_back({edit.range, {begin, end}});
    growth = end - edit.range.end;
  }
}

std::optional<size_t> EditMap::findWriter(Offset after) const {
  auto next = partition_point(
      changes, [&](const Change &change) { return change.after.end <= after; });
  if (next == changes.end() || after < next->after.begin)
    return std::nullopt;
  return next - changes.begin();
}

bool EditMap::isReplaced(Offset before) const {
  auto next = partition_point(changes, [&](const Change &change) {
    return change.before.end <= before;
  });
  return next != changes.end() && next->before.begin <= before;
}

Offset EditMap::mapBack(Offset after) const {
  auto next = partition_point(
      changes, [&](const Change &change) { return change.after.end <= after; });
  if (next != changes.end() && next->after.begin <= after)
    return next->before.begin;
  if (next == changes.begin())
    return after;
  return after - next[-1].after.end + next[-1].before.end;
}

TextRange EditMap::mapBack(TextRange after) const {
  Offset begin = mapBack(after.begin);
  if (after.size() == 0)
    return {begin, begin};
  std::optional<size_t> writer = findWriter(after.end - 1);
  return {begin,
          writer ? changes[*writer].before.end : mapBack(after.end - 1) + 1};
}

EditMap EditMap::then(const EditMap &next) const {
  // Sweeps the text in the middle, where both sets of changes have a place.
  EditMap both;
  ArrayRef<Change> first = changes, second = next.changes;
  Offset toBefore = 0, toAfter = 0;
  constexpr Offset never = std::numeric_limits<Offset>::max();
  auto getFirstBegin = [&] {
    return first.empty() ? never : first[0].after.begin;
  };
  auto getSecondBegin = [&] {
    return second.empty() ? never : second[0].before.begin;
  };

  while (!first.empty() || !second.empty()) {
    Offset end = std::min(getFirstBegin(), getSecondBegin());
    Change merged{{end + toBefore}, {end + toAfter}};
    while (std::min(getFirstBegin(), getSecondBegin()) <= end) {
      if (getFirstBegin() <= end) {
        const Change &change = first.consume_front();
        end = std::max(end, change.after.end);
        toBefore = change.before.end - change.after.end;
      } else {
        const Change &change = second.consume_front();
        end = std::max(end, change.before.end);
        toAfter = change.after.end - change.before.end;
      }
    }
    merged.before.end = end + toBefore;
    merged.after.end = end + toAfter;
    both.changes.push_back(merged);
  }
  return both;
}

} // namespace memlint
