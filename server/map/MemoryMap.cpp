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

void Page::openBuffer(llvm::StringRef classes, const Buffer &buffer,
                      std::vector<svg::Attribute> attributes) {
  std::string label = buffer.name + ", " + buffer.description;
  attributes.insert(attributes.begin(),
                    {{"class", classes},
                     {"data-buffer", bufferCount++},
                     {"data-name", buffer.name},
                     {"data-line", getLine(buffer.range.begin)},
                     {"data-end-line", getLine(buffer.range.end)},
                     {"role", "button"},
                     {"tabindex", -1},
                     {"aria-label", label}});
  out.open("g", attributes);
  out.add("title", {}, label);
}

void Page::addParagraph(llvm::StringRef classes, llvm::StringRef text) {
  constexpr double letterWidth = 7;
  auto lineLength = static_cast<size_t>((width - 2 * margin) / letterWidth);
  while (!text.empty()) {
    size_t end =
        text.size() <= lineLength ? text.size() : text.rfind(' ', lineLength);
    out.addText(classes, margin, y + 12,
                abbreviate(text.take_front(end), lineLength));
    y += 18;
    text = text.substr(end).ltrim();
  }
}

static void drawPeakList(const Chart &chart, Page &page) {
  if (chart.peaks.empty())
    return;
  int64_t time = chart.peaks[0].first;
  std::vector<const Buffer *> alive;
  for (const Buffer &buffer : chart.buffers)
    if (buffer.isAtPeak && buffer.start <= time && time < buffer.end)
      alive.push_back(&buffer);
  std::ranges::stable_sort(alive, std::greater(), &Buffer::bytes);
  constexpr size_t maxListed = 20;
  std::string text = formatv("At op {0}, the {1}peak: ", time,
                             chart.peaks.size() > 1 ? "first " : "");
  for (const Buffer *buffer : llvm::ArrayRef(alive).take_front(maxListed))
    text += formatv("{0}{1} ({2})", buffer == alive[0] ? "" : ", ",
                    buffer->name, buffer->formatSize());
  if (alive.size() > maxListed)
    text += formatv(" and {0} more", alive.size() - maxListed);
  page.addParagraph("muted", text);
  page.y += 12;
}

/// Each reason once, with its buffers below it.
static void drawSkipped(const Chart &chart, Page &page) {
  llvm::ArrayRef<Buffer> skipped =
      llvm::ArrayRef(chart.buffers).drop_while([](const Buffer &buffer) {
        return buffer.offset.has_value();
      });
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
    page.addParagraph("muted",
                      reason.take_front().upper() + reason.substr(1).str());
    double x = margin;
    for (size_t index : indices) {
      const Buffer &buffer = skipped[index];
      std::string label =
          abbreviate(buffer.name, 40) + ", " + buffer.formatSize();
      double width = 12 * characterWidth * label.size() + 12;
      if (x + width > page.width - margin) {
        x = margin;
        page.y += 24;
      }
      page.bufferCount = firstNumber + index;
      page.openBuffer("skipped", buffer);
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
  for (const Chart &chart : makeCharts(plan, page.getLine)) {
    drawChart(chart, page);
    drawPeakList(chart, page);
    drawSkipped(chart, page);
  }
  page.out.close();
}

} // namespace map

std::string drawMemoryMap(llvm::ArrayRef<MemoryPlan> plans,
                          llvm::function_ref<unsigned(Offset)> getLine,
                          double width) {
  using namespace map;
  // The legend needs the least.
  Page page{getLine, std::clamp(width, 740.0, 4000.0)};
  for (const MemoryPlan &plan : plans) {
    if (&plan != plans.begin()) {
      page.out.addLine("grid", 0, page.y, page.width, page.y);
      page.y += margin;
    }
    drawPlan(plan, page);
  }
  if (plans.empty()) {
    page.addParagraph("muted", "No function allocates a buffer.");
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
