#include "server/map/MemoryMap.h"

#include "server/map/ArenaChart.h"
#include "server/map/Style.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using llvm::formatv;

namespace memlint {
namespace map {

std::string abbreviate(llvm::StringRef text, size_t length) {
  if (text.size() <= length)
    return text.str();
  while (length > 0 && (text[length] & 0xC0) == 0x80)
    --length;
  return text.take_front(length).str() + "…";
}

void Page::openBuffer(llvm::StringRef classes, llvm::StringRef name,
                      TextRange range, llvm::StringRef description,
                      std::vector<svg::Attribute> attributes) {
  unsigned line = getLine(range.begin);
  std::string label = formatv("{0}, line {1}: {2}", name, line, description);
  attributes.insert(attributes.begin(), {{"class", classes},
                                         {"data-buffer", bufferCount++},
                                         {"data-name", name},
                                         {"data-line", line},
                                         {"data-end-line", getLine(range.end)},
                                         {"role", "button"},
                                         {"tabindex", -1},
                                         {"aria-label", label}});
  out.open("g", attributes);
  out.add("title", {}, label);
}

/// Breaks the text at spaces, so that it stays on the page.
static void drawParagraph(llvm::StringRef text, Page &page) {
  constexpr double letterWidth = 7;
  auto lineLength =
      static_cast<size_t>((page.width - 2 * margin) / letterWidth);
  while (!text.empty()) {
    size_t end =
        text.size() <= lineLength ? text.size() : text.rfind(' ', lineLength);
    page.out.addText("muted", margin, page.y + 12,
                     abbreviate(text.take_front(end), lineLength));
    page.y += 18;
    text = text.substr(end).ltrim();
  }
}

/// Each reason once, with its buffers below it.
static void drawSkipped(llvm::ArrayRef<SkippedBuffer> skipped, Page &page) {
  if (skipped.empty())
    return;
  page.out.addText("strong", margin, page.y + 12,
                   formatv("Not in the plan: {0:N} buffer{1}", skipped.size(),
                           skipped.size() == 1 ? "" : "s")
                       .str());
  page.y += 22;

  std::map<llvm::StringRef, std::vector<size_t>> byReason;
  for (size_t index = 0; index < skipped.size(); ++index)
    byReason[skipped[index].reason].push_back(index);
  size_t firstNumber = page.bufferCount;
  for (size_t first = 0; first < skipped.size(); ++first) {
    const std::vector<size_t> &indices = byReason[skipped[first].reason];
    if (indices.front() != first)
      continue;
    llvm::StringRef reason = skipped[first].reason;
    drawParagraph(reason.take_front().upper() + reason.substr(1).str(), page);
    double x = margin;
    for (size_t index : indices) {
      const SkippedBuffer &buffer = skipped[index];
      std::string label = abbreviate(buffer.name, 40);
      double width = 12 * characterWidth * label.size() + 12;
      if (x + width > page.width - margin) {
        x = margin;
        page.y += 24;
      }
      page.bufferCount = firstNumber + index;
      page.openBuffer("skipped", buffer.name, buffer.range,
                      "not planned: " + buffer.reason);
      page.out.addRect("chip", x, page.y + 2, width, 19);
      page.out.addText("code label", x + width / 2, page.y + 11.5, label);
      page.out.close();
      x += width + 6;
    }
    page.y += 30;
  }
  page.bufferCount = firstNumber + skipped.size();
  page.y += 6;
}

static void drawPlan(const MemoryPlan &plan, Page &page) {
  page.out.open("g", {{"class", "function"},
                      {"data-name", plan.function},
                      {"data-line", page.getLine(plan.range.begin)}});
  page.out.addText(
      "code title", margin, page.y + 14,
      "@" + abbreviate(plan.function, static_cast<size_t>(page.width / 12)));
  page.y += 24;
  for (const Arena &arena : plan.arenas)
    drawArena(arena, page);
  drawSkipped(plan.skipped, page);
  page.out.close();
}

} // namespace map

std::string drawMemoryMap(llvm::ArrayRef<MemoryPlan> plans,
                          llvm::function_ref<unsigned(Offset)> getLine,
                          double width) {
  using namespace map;
  // The legend needs the least. A narrower panel scales the picture down.
  Page page{getLine, std::clamp(width, 740.0, 4000.0)};
  for (const MemoryPlan &plan : plans) {
    if (&plan != plans.begin()) {
      page.out.addLine("grid", 0, page.y, page.width, page.y);
      page.y += margin;
    }
    drawPlan(plan, page);
  }
  if (plans.empty()) {
    drawParagraph("No function allocates a buffer.", page);
    page.y += margin;
  }

  svg::Writer out;
  out.open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                   {"class", "memory-map"},
                   {"viewBox", "0 0 " + svg::formatNumber(page.width) + " " +
                                   svg::formatNumber(page.y)},
                   {"width", page.width},
                   {"height", page.y},
                   {"role", "group"},
                   {"aria-label", "Memory map"}});
  out.add("style", {}, styleSheet);
  out.addRect("paper", 0, 0, page.width, page.y);
  out.append(page.out);
  out.close();
  return out.take();
}

} // namespace memlint
