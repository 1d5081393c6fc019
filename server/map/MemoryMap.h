// Draws memory plans as SVG, for `plan --format svg` and editors that show one.
//
// The picture has no script, and takes its colours from VS Code's theme
// variables where they exist. A page that embeds it can rely on these:
//
//   svg.memory-map     the root
//   g.function         one for each plan
//   g.arena            one for each memory space
//   g.buffer           one for each buffer in an arena, applied or planned
//   g.skipped          one for each skipped buffer, after its g.arena, by
//   reason
//
// All but g.arena have `data-name` and `data-line`. Buffers, skipped or not,
// also have `data-end-line` and an `aria-label`, can take the focus, and stand
// out when given the class `current`. Their `data-buffer` counts from 0 through
// the buffers of `makeCharts`.

#ifndef MEMLINT_SERVER_MAP_MEMORYMAP_H
#define MEMLINT_SERVER_MAP_MEMORYMAP_H

#include "analyses/placing/MemoryPlan.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace memlint {

constexpr double defaultMapWidth = 960;

/// One picture, with the plans one below the other. `getLine` gives the line,
/// counted from 1, of an offset in the plans' ranges. `width` is in pixels.
std::string drawMemoryMap(llvm::ArrayRef<MemoryPlan> plans,
                          llvm::function_ref<unsigned(Offset)> getLine,
                          double width = defaultMapWidth);

} // namespace memlint

#endif // MEMLINT_SERVER_MAP_MEMORYMAP_H
