// The part of the memory map that shows the arenas of one memory space.

#ifndef MEMLINT_SERVER_MAP_ARENACHART_H
#define MEMLINT_SERVER_MAP_ARENACHART_H

#include "server/map/Scene.h"
#include "server/map/Svg.h"

namespace memlint::map {

constexpr double margin = 24;
/// Of a monospace character, for a font size of 1.
constexpr double characterWidth = 0.61;

/// The picture so far, which grows downward.
struct Page {
  GetLine getLine;
  double width;
  svg::Writer out;
  double y = margin;
  /// The buffers drawn so far, skipped ones included.
  size_t bufferCount = 0;

  /// Opens the group of a buffer, which an editor can focus and click.
  void openBuffer(llvm::StringRef classes, const Buffer &buffer,
                  std::vector<svg::Attribute> attributes = {});
  /// Breaks the text at spaces, so that it stays on the page.
  void addParagraph(llvm::StringRef classes, llvm::StringRef text);
};

/// Cuts text down to `length` bytes and an ellipsis, between characters.
std::string abbreviate(llvm::StringRef text, size_t length);

void drawChart(const Chart &chart, Page &page);

} // namespace memlint::map

#endif // MEMLINT_SERVER_MAP_ARENACHART_H
