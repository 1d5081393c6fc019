#include "analyses/text/MappedText.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint {

void MappedText::append(llvm::StringRef added, TextRange origin) {
  if (added.empty())
    return;
  Offset begin = text.size();
  text += added;
  spans.push_back({{begin, static_cast<Offset>(text.size())}, origin});
}

void MappedText::appendSlice(const MappedText &source, TextRange range) {
  Offset shift = text.size() - range.begin;
  text += range.slice(source.text);
  auto span = llvm::partition_point(source.spans, [&](const Span &each) {
    return each.range.end <= range.begin;
  });
  for (; span != source.spans.end() && span->range.begin < range.end; ++span) {
    TextRange part{std::max(span->range.begin, range.begin),
                   std::min(span->range.end, range.end)};
    if (std::optional<TextRange> origin = source.map(part))
      spans.push_back({part.shifted(shift), *origin});
  }
}

MappedText MappedText::withEdits(llvm::ArrayRef<TextEdit> edits) const {
  auto ordered = llvm::to_vector(llvm::make_pointer_range(edits));
  llvm::stable_sort(ordered, [](const TextEdit *lhs, const TextEdit *rhs) {
    return lhs->range < rhs->range;
  });
  MappedText result;
  Offset copied = 0;
  for (const TextEdit *edit : ordered) {
    if (copied < edit->range.begin)
      result.appendSlice(*this, {copied, edit->range.begin});
    std::optional<TextRange> origin = map(edit->range);
    if (std::optional<Offset> end = mapEnd(edit->range.end); !origin && end)
      origin = {*end, *end};
    if (origin)
      result.append(edit->text, *origin);
    else
      result.append(edit->text);
    copied = std::max(copied, edit->range.end);
  }
  if (copied < text.size())
    result.appendSlice(*this, {copied, static_cast<Offset>(text.size())});
  return result;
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
