#include "analyses/engine/fixing/EditGuard.h"

using namespace llvm;
using mlir::Operation;

namespace memlint {

/// The text of opaque ops, sorted, less the ops in their regions and the white
/// space and comments that follow those.
static std::vector<TextRange> findOpaqueText(const ParsedUnit &unit) {
  std::vector<TextRange> ranges;
  auto add = [&](Offset begin, Offset end) {
    StringRef text = unit.getText().slice(begin, end).trim();
    while (text.starts_with("//"))
      text = text.drop_until([](char c) { return c == '\n' || c == '\r'; })
                 .ltrim();
    auto at = static_cast<Offset>(text.data() - unit.getText().data());
    if (!text.empty())
      ranges.push_back({at, static_cast<Offset>(at + text.size())});
  };

  unit.getRoot()->walk([&](Operation *op) {
    std::optional<TextRange> whole =
        unit.isOpaque(op) ? unit.getOpRange(op) : std::nullopt;
    if (!whole)
      return;
    Offset at = whole->begin;
    for (mlir::Region &region : op->getRegions()) {
      for (Operation &child : region.getOps()) {
        if (std::optional<TextRange> range = unit.getOpRange(&child)) {
          add(at, range->begin);
          at = range->end;
        }
      }
    }
    add(at, whole->end);
  });
  sort(ranges);
  return ranges;
}

EditGuard::EditGuard(const ParsedUnit &unit)
    : text(unit.getText()), opaqueText(findOpaqueText(unit)) {}

StringRef EditGuard::findObjection(std::vector<TextEdit> &edits) const {
  stable_sort(edits, [](const TextEdit &lhs, const TextEdit &rhs) {
    return lhs.range < rhs.range;
  });
  Offset lastEnd = 0;
  bool changesText = false;
  for (const TextEdit &edit : edits) {
    TextRange range = edit.range;
    if (range.begin < lastEnd || range.end < range.begin ||
        range.end > text.size())
      return "its edits overlap, or leave the function";
    lastEnd = range.end;
    changesText |= range.slice(text) != edit.text;

    auto opaque = partition_point(
        opaqueText, [&](TextRange other) { return other.end <= range.begin; });
    if (opaque != opaqueText.end() && opaque->begin < range.end)
      return "it would edit an op of an unknown dialect";
  }
  return changesText ? "" : "it would change nothing";
}

} // namespace memlint
