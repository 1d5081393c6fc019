// The part of the memory map that shows one arena.

#ifndef MEMLINT_SERVER_MAP_ARENACHART_H
#define MEMLINT_SERVER_MAP_ARENACHART_H

#include "analyses/placing/MemoryPlan.h"
#include "server/map/Svg.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace memlint::map {

constexpr double margin = 24;
/// Of a monospace character, for a font size of 1.
constexpr double characterWidth = 0.61;

/// The picture so far, which grows downward.
struct Page {
  llvm::function_ref<unsigned(Offset)> getLine;
  double width;
  svg::Writer out;
  double y = margin;
  /// The buffers drawn so far, skipped ones included.
  size_t bufferCount = 0;

  /// Opens the group of a buffer, which an editor can focus and click.
  void openBuffer(llvm::StringRef classes, llvm::StringRef name,
                  TextRange range, llvm::StringRef description,
                  std::vector<svg::Attribute> attributes = {});
};

/// Cuts text down to `length` bytes and an ellipsis, between characters.
std::string abbreviate(llvm::StringRef text, size_t length);

void drawArena(const Arena &arena, Page &page);

} // namespace memlint::map

#endif // MEMLINT_SERVER_MAP_ARENACHART_H
