#include "analyses/source/MappedText.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint {

void MappedText::append(llvm::StringRef added, TextRange origin) {
  if (added.empty())
    return;
  Offset begin = text.size();
  text += added;
  spans.push_back({{begin, static_cast<Offset>(text.size())}, origin});
}

const MappedText::Span *MappedText::findSpan(Offset offset) const {
  auto span = llvm::partition_point(
      spans, [&](const Span &span) { return span.range.end <= offset; });
  return span != spans.end() && span->range.begin <= offset ? &*span : nullptr;
}

std::optional<Offset> MappedText::mapBegin(Offset offset) const {
  const Span *span = findSpan(offset);
  if (!span)
    return std::nullopt;
  bool isCopy = span->range.size() == span->origin.size();
  return span->origin.begin + (isCopy ? offset - span->range.begin : 0);
}

std::optional<Offset> MappedText::mapEnd(Offset offset) const {
  const Span *span = findSpan(offset - 1);
  if (!span)
    return std::nullopt;
  bool isCopy = span->range.size() == span->origin.size();
  return span->origin.end - (isCopy ? span->range.end - offset : 0);
}

std::optional<TextRange> MappedText::map(TextRange range) const {
  std::optional<Offset> begin = mapBegin(range.begin);
  std::optional<Offset> end = mapEnd(range.end);
  if (!begin || !end || *end < *begin)
    return std::nullopt;
  return TextRange{*begin, *end};
}

std::optional<Offset> MappedText::findCopy(Offset origin) const {
  for (const Span &span : llvm::reverse(spans))
    if (span.range.size() == span.origin.size() &&
        span.origin.touches({origin, origin}))
      return span.range.begin + origin - span.origin.begin;
  return std::nullopt;
}

} // namespace memlint
