#include "server/map/ArenaChart.h"

#include "analyses/model/Sizes.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>

using llvm::formatv;

namespace memlint::map {
namespace {

constexpr double plotLeft = 112;

/// The smallest of 1, 2, 5, 10, 20, ... that is at least `least`.
int64_t getRoundStep(int64_t least) {
  for (int64_t power = 1;; power *= 10)
    for (int64_t factor : {1, 2, 5})
      if (factor * power >= least)
        return factor * power;
}

/// Maps bytes to a band of the page, with zero at its bottom.
struct Band {
  double top;
  double height;
  uint64_t bytes;

  double getBottom() const { return top + height; }
  double getY(uint64_t offset) const {
    return getBottom() - height * offset / std::max<uint64_t>(bytes, 1);
  }
};

class ArenaChart {
public:
  ArenaChart(const Chart &chart, Page &page)
      : chart(chart), page(page), out(page.out), plotRight(page.width - margin),
        firstTime(chart.firstTime), duration(chart.lastTime - firstTime) {}

  void draw() {
    out.open("g", {{"class", "arena"}});
    page.addParagraph(chart.isAlarming ? "warning strong" : "strong",
                      chart.verdict);
    page.addParagraph("muted",
                      chart.heading + (chart.space.empty()
                                           ? ""
                                           : " · memory space " + chart.space));
    page.y += 8;
    drawTotals();
    if (chart.height != 0 || llvm::any_of(chart.buffers, isSlot)) {
      drawLiveBytes();
      drawSlots();
      drawTimeAxis();
      drawLegend();
    }
    out.close();
  }

private:
  static bool isSlot(const Buffer &buffer) { return buffer.offset.has_value(); }

  double getX(int64_t time) const {
    return plotLeft + (plotRight - plotLeft) * (time - firstTime) / duration;
  }

  void drawTotals() {
    constexpr double roomForText = 200;
    double longest = plotRight - plotLeft - roomForText;
    uint64_t most = std::max<uint64_t>(chart.budget.value_or(0), 1);
    for (const Bar &bar : chart.bars)
      most = std::max(most, bar.bytes);
    double top = page.y;
    for (const Bar &bar : chart.bars) {
      bool isLast = &bar == &chart.bars.back();
      out.addText("end", plotLeft - 8, page.y + 11, bar.name);
      out.addRect(isLast ? "planned" : "today", plotLeft, page.y,
                  std::max(longest * bar.bytes / most, 1.0), 14);
      out.addText(isLast ? "strong" : "muted", plotLeft + longest + 8,
                  page.y + 11, bar.text);
      page.y += 20;
    }
    if (chart.budget) {
      double x = plotLeft + longest * *chart.budget / most;
      out.addLine("budget", x, top - 3, x, page.y - 3);
    }
    page.y += 18;
  }

  /// In a band of its own, since over many buffers it would hide them.
  void drawLiveBytes() {
    Band band{page.y, 56, chart.peakBytes};
    std::string path = formatv("M{0} {1}", svg::formatNumber(plotLeft),
                               svg::formatNumber(band.getBottom()));
    for (auto [time, live] : chart.live)
      path += formatv("H{0}V{1}", svg::formatNumber(getX(time)),
                      svg::formatNumber(band.getY(live)));
    out.add("path", {{"class", "live"}, {"d", path}});
    for (auto [start, end] : chart.peaks)
      out.add("path",
              {{"class", "summit"},
               {"d", formatv("M{0} {1}l-5 -9h10z",
                             svg::formatNumber((getX(start) + getX(end)) / 2),
                             svg::formatNumber(band.top))
                         .str()}});
    out.addText("muted end", plotLeft - 8, band.top + 4,
                formatBytes(chart.peakBytes));
    out.addText("muted end", plotLeft - 8, band.getBottom() + 4, "0");
    drawAxisName("Live", band);
    page.y = band.getBottom() + 24;
  }

  void drawAxisName(llvm::StringRef name, const Band &band) {
    out.add("text",
            {{"class", "muted middle"},
             {"transform", "rotate(-90)"},
             {"x", -band.top - band.height / 2},
             {"y", margin + 9}},
            name);
  }

  void drawSlots() {
    Band band{page.y, std::clamp(24.0 * chart.buffers.size(), 120.0, 340.0),
              chart.height};
    uint64_t step = std::bit_ceil(chart.height / 6 + 1);
    for (uint64_t offset = 0;
         band.getY(offset) > band.top + 14 && offset < chart.height;
         offset += step)
      drawOffsetTick(band, offset);
    drawOffsetTick(band, chart.height);
    drawAxisName("Offset", band);

    for (const Buffer &buffer : llvm::make_filter_range(chart.buffers, isSlot))
      drawSlot(buffer, band);
    for (const Mark &mark : chart.marks) {
      double y = band.getY(mark.offset);
      out.addLine(mark.kind, plotLeft, y, plotRight, y);
      out.addText("end", plotRight - 4, y - 4, abbreviate(mark.name, 60));
    }
    page.y = band.getBottom();
  }

  void drawOffsetTick(const Band &band, uint64_t offset) {
    double y = band.getY(offset);
    out.addLine(offset == 0 ? "axis" : "grid", plotLeft, y, plotRight, y);
    out.addText("muted end", plotLeft - 8, y + 4,
                offset == 0 ? "0" : formatBytes(offset));
  }

  void drawSlot(const Buffer &buffer, const Band &band) {
    uint64_t offset = buffer.offset.value_or(0),
             bytes = buffer.bytes.value_or(0);
    page.openBuffer(buffer.overlaps   ? "buffer overlap"
                    : buffer.isAtPeak ? "buffer peak"
                                      : "buffer",
                    buffer,
                    {{"data-offset", offset},
                     {"data-bytes", bytes},
                     {"data-start", buffer.start},
                     {"data-end", buffer.end}});

    // Even the smallest buffer can be seen and clicked.
    double x = getX(buffer.start);
    double bottom = band.getY(offset);
    double width = std::max(getX(buffer.end) - x, 0.5);
    double height = std::max(bottom - band.getY(offset + bytes), 1.0);
    out.addRect(std::min(width, height) < 4 ? "slot small" : "slot", x,
                bottom - height, width, height);
    drawLabel(buffer.name, x + width / 2, bottom - height / 2, width, height);
    out.close();
  }

  /// If it fits, lying or upright.
  void drawLabel(llvm::StringRef name, double x, double y, double width,
                 double height) {
    std::string label = abbreviate(name, 24);
    constexpr double fontSize = 11;
    auto fits = [&](double along, double across) {
      return along >= fontSize * characterWidth * (label.size() + 1) &&
             across >= fontSize + 2;
    };
    if (fits(width, height))
      out.addText("code label", x, y, label);
    else if (fits(height, width))
      out.add("text",
              {{"class", "code label"},
               {"x", -y},
               {"y", x},
               {"transform", "rotate(-90)"}},
              label);
  }

  void drawTimeAxis() {
    int64_t step = getRoundStep(duration / 12 + 1);
    for (int64_t time = (firstTime + step - 1) / step * step;
         time <= firstTime + duration; time += step) {
      out.addLine("axis", getX(time), page.y, getX(time), page.y + 4);
      out.addText("muted middle", getX(time), page.y + 18,
                  formatv("{0:N}", time).str());
    }
    page.y += 34;
  }

  void drawLegend() {
    double x = plotLeft;
    auto drawName = [&](llvm::StringRef name, double width) {
      out.addText("muted", x + 24, page.y + 10, name);
      x += width;
    };
    out.addRect("slot", x, page.y, 18, 11);
    drawName("Buffer", 88);
    out.addRect("slot peak", x, page.y, 18, 11);
    drawName("Alive at the peak", 152);
    out.addRect("live", x, page.y, 18, 11);
    drawName("Live bytes", 112);
    if (llvm::any_of(chart.buffers, std::mem_fn(&Buffer::overlaps))) {
      out.addRect("slot overlap", x, page.y, 18, 11);
      drawName("Overlapping", 0);
    }
    out.addText("muted end", plotRight, page.y + 10, "Time, in ops");
    page.y += 36;
  }

  const Chart &chart;
  Page &page;
  svg::Writer &out;
  double plotRight;
  int64_t firstTime;
  int64_t duration;
};

} // namespace

void drawChart(const Chart &chart, Page &page) {
  ArenaChart(chart, page).draw();
}

} // namespace memlint::map
