// What a function's memory map shows, with no geometry. The SVG picture and the
// editor's panel both draw this.

#ifndef MEMLINT_SERVER_MAP_SCENE_H
#define MEMLINT_SERVER_MAP_SCENE_H

#include "analyses/placing/MemoryPlan.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace memlint::map {

/// Gives the line, counted from 1, of an offset in a plan's ranges.
using GetLine = llvm::function_ref<unsigned(Offset)>;

struct Buffer {
  std::string name;
  TextRange range;
  /// Nothing if its size has no bound.
  std::optional<uint64_t> bytes;
  /// Alive during [start, end), counted in ops.
  int64_t start = 0;
  int64_t end = 0;
  /// Through its chart's arenas in order. Nothing if it is in none.
  std::optional<uint64_t> offset;
  /// Why it is in none.
  std::string reason;
  bool isAtPeak = false;
  /// It shares bytes with another buffer while both are alive.
  bool overlaps = false;
  /// Its line, size and lifetime, in words.
  std::string description;

  std::string formatSize() const;
};

/// A total, with the callees and the skipped buffers.
struct Bar {
  std::string name;
  uint64_t bytes = 0;
  std::string text;
};

/// A line across the arenas.
struct Mark {
  uint64_t offset = 0;
  /// `bank` or `budget`.
  std::string kind;
  std::string name;
};

/// All of a function's buffers in one memory space.
struct Chart {
  std::string space;
  std::string heading;
  /// Whether it fits the budget; empty if there is none.
  std::string verdict;
  bool isAlarming = false;
  /// The last is the one that the verdict is about.
  std::vector<Bar> bars;
  std::optional<uint64_t> budget;

  /// Those of the applied arenas, the planned ones, and then the skipped.
  std::vector<Buffer> buffers;
  /// The extents of the axes.
  int64_t firstTime = 0;
  int64_t lastTime = 1;
  uint64_t height = 0;
  std::vector<Mark> marks;

  /// The bytes of the buffers that it `counts` that are alive from each time
  /// on.
  std::vector<std::pair<int64_t, uint64_t>> live;
  uint64_t peakBytes = 0;
  /// Each [start, end) during which that many are.
  std::vector<std::pair<int64_t, int64_t>> peaks;

  /// Skipped buffers count only where there is no slot, since they would hide
  /// the peaks that make the arena's size.
  bool counts(const Buffer &buffer) const {
    return buffer.offset || !buffers.front().offset;
  }
};

/// One chart for each memory space that has a buffer or an arena.
std::vector<Chart> makeCharts(const MemoryPlan &plan, GetLine getLine);

} // namespace memlint::map

#endif // MEMLINT_SERVER_MAP_SCENE_H
