#include "server/map/ArenaChart.h"

#include "analyses/model/Sizes.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <map>

using llvm::formatv;

namespace memlint::map {
namespace {

constexpr double plotLeft = 112;

std::string describeSaving(const Arena &arena) {
  if (arena.currentPeakBytes == 0 || arena.bytes == arena.currentPeakBytes)
    return "no change";
  double ratio = static_cast<double>(arena.bytes) / arena.currentPeakBytes;
  // Rounding must not turn a large saving into all of it.
  if (ratio < 1)
    return formatv("{0:P1} less", std::min(1 - ratio, 0.999));
  return formatv("{0:P1} more", ratio - 1);
}

std::string describeQuality(const Arena &arena) {
  if (arena.optimal)
    return "optimal";
  return formatBytes(arena.bytes - arena.lowerBound) + " above the lower bound";
}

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
  ArenaChart(const Arena &arena, Page &page)
      : arena(arena), page(page), out(page.out),
        plotRight(page.width - margin) {
    for (const PlannedBuffer &buffer : arena.buffers) {
      changes[buffer.start] += buffer.bytes;
      changes[buffer.end] -= buffer.bytes;
    }
    if (!changes.empty()) {
      firstTime = changes.begin()->first;
      duration = std::max<int64_t>(changes.rbegin()->first - firstTime, 1);
    }
  }

  void draw() {
    out.open("g", {{"class", "arena"}});
    drawHeading();
    drawComparison();
    drawLiveBytes();
    drawSlots();
    drawTimeAxis();
    drawLegend();
    out.close();
  }

private:
  double getX(int64_t time) const {
    return plotLeft + (plotRight - plotLeft) * (time - firstTime) / duration;
  }

  void drawHeading() {
    size_t count = arena.buffers.size();
    std::string heading =
        formatv("{0:N} buffer{1} in one arena, aligned to {2}", count,
                count == 1 ? "" : "s", arena.alignment);
    if (!arena.memorySpace.empty())
      heading += ", in memory space " + abbreviate(arena.memorySpace, 40);
    out.addText("muted", margin, page.y + 12, heading);
    if (arena.fit != packing::Fit::Fits)
      out.addText("warning strong end", plotRight, page.y + 12,
                  arena.fit == packing::Fit::Impossible
                      ? "No plan fits the capacity"
                      : "No plan was found that fits the capacity");
    page.y += 26;
  }

  void drawComparison() {
    auto drawBar = [&](llvm::StringRef classes, llvm::StringRef name,
                       uint64_t bytes, const std::string &remark) {
      constexpr double roomForRemark = 384;
      double longest = plotRight - plotLeft - roomForRemark;
      auto most = std::max<uint64_t>({arena.bytes, arena.currentPeakBytes, 1});
      double width = std::max(longest * bytes / most, 1.0);
      out.addText("end", plotLeft - 8, page.y + 11, name);
      out.addRect(classes, plotLeft, page.y, width, 14);
      out.addText(remark.empty() ? "muted" : "strong", plotLeft + width + 8,
                  page.y + 11, formatBytes(bytes) + remark);
      page.y += 20;
    };
    drawBar("today", "Peak today", arena.currentPeakBytes, "");
    drawBar(
        "planned", "Planned", arena.bytes,
        formatv(" · {0} · {1}", describeSaving(arena), describeQuality(arena)));
    page.y += 18;
  }

  /// In a band of its own, since over many buffers it would hide them.
  void drawLiveBytes() {
    Band band{page.y, 56, arena.lowerBound};
    std::string path = formatv("M{0} {1}", svg::formatNumber(plotLeft),
                               svg::formatNumber(band.getBottom()));
    uint64_t live = 0;
    for (auto [time, change] : changes) {
      live += change;
      path += formatv("H{0}V{1}", svg::formatNumber(getX(time)),
                      svg::formatNumber(band.getY(live)));
    }
    out.add("path", {{"class", "live"}, {"d", path}});
    out.addLine("bound", plotLeft, band.top, plotRight, band.top);
    out.addText("muted end", plotLeft - 8, band.top + 4,
                formatBytes(arena.lowerBound));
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
    Band band{page.y, std::clamp(24.0 * arena.buffers.size(), 120.0, 340.0),
              arena.bytes};
    uint64_t step = std::bit_ceil(arena.bytes / 6 + 1);
    for (uint64_t offset = 0;
         band.getY(offset) > band.top + 14 && offset < arena.bytes;
         offset += step)
      drawOffsetTick(band, offset);
    drawOffsetTick(band, arena.bytes);
    drawAxisName("Offset", band);

    for (const PlannedBuffer &buffer : arena.buffers)
      drawSlot(buffer, band);
    double boundY = band.getY(arena.lowerBound);
    out.addLine("bound", plotLeft, boundY, plotRight, boundY);
    page.y = band.getBottom();
  }

  void drawOffsetTick(const Band &band, uint64_t offset) {
    double y = band.getY(offset);
    out.addLine(offset == 0 ? "axis" : "grid", plotLeft, y, plotRight, y);
    out.addText("muted end", plotLeft - 8, y + 4,
                offset == 0 ? "0" : formatBytes(offset));
  }

  void drawSlot(const PlannedBuffer &buffer, const Band &band) {
    page.openBuffer(
        buffer.isAliveAtPeak ? "buffer peak" : "buffer", buffer.name,
        buffer.range,
        formatv("{0} at offset {1:N}, alive from op {2} to op {3}{4}",
                formatBytes(buffer.bytes), buffer.offset, buffer.start,
                std::max(buffer.start, buffer.end - 1),
                buffer.isAliveAtPeak ? ", including the peak" : "")
            .str(),
        {{"data-offset", buffer.offset},
         {"data-bytes", buffer.bytes},
         {"data-start", buffer.start},
         {"data-end", buffer.end}});

    // Even the smallest buffer can be seen and clicked.
    double x = getX(buffer.start);
    double bottom = band.getY(buffer.offset);
    double width = std::max(getX(buffer.end) - x, 0.5);
    double height =
        std::max(bottom - band.getY(buffer.offset + buffer.bytes), 1.0);
    out.addRect(std::min(width, height) < 4 ? "slot small" : "slot", x,
                bottom - height, width, height);
    drawLabel(buffer.name, x + width / 2, bottom - height / 2, width, height);
    out.close();
  }

  /// As large as fits, and upright if that makes it larger.
  void drawLabel(llvm::StringRef name, double x, double y, double width,
                 double height) {
    std::string label = abbreviate(name, 24);
    auto getFontSize = [&](double along, double across) {
      return std::min(
          {along / (characterWidth * (label.size() + 1)), 0.85 * across, 11.0});
    };
    constexpr double legible = 7;
    double size = getFontSize(width, height);
    bool isUpright = size < legible && getFontSize(height, width) > size;
    if (isUpright)
      size = getFontSize(height, width);
    if (size < 1)
      return;
    std::vector<svg::Attribute> attributes{
        {"class", size < legible ? "code label fine" : "code label"},
        {"font-size", size},
        {"x", isUpright ? -y : x},
        {"y", isUpright ? x : y}};
    if (isUpright)
      attributes.emplace_back("transform", "rotate(-90)");
    out.add("text", attributes, label);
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
    out.addLine("bound", x, page.y + 6, x + 18, page.y + 6);
    drawName("Lower bound, " + formatBytes(arena.lowerBound), 0);
    out.addText("muted end", plotRight, page.y + 10, "Time, in ops");
    page.y += 36;
  }

  const Arena &arena;
  Page &page;
  svg::Writer &out;
  double plotRight;
  /// By how much the live bytes change at each time, modulo 2^64.
  std::map<int64_t, uint64_t> changes;
  int64_t firstTime = 0;
  int64_t duration = 1;
};

} // namespace

void drawArena(const Arena &arena, Page &page) {
  ArenaChart(arena, page).draw();
}

} // namespace memlint::map
