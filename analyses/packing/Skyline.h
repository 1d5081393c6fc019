// A partial plan that is built from the bottom up, and the tests that show
// when it cannot be completed.
//
// Each segment has a floor, below which everything is decided. Segments with
// one floor form a plateau, as far as unplaced items link them, and a plateau
// with no lower neighbour is a valley. A candidate is an unplaced item that
// lies within a valley and so can rest on its floor. A deferred item is known
// to have an unplaced item below it, and is no candidate.

#ifndef MEMLINT_ANALYSES_PACKING_SKYLINE_H
#define MEMLINT_ANALYSES_PACKING_SKYLINE_H

#include "analyses/packing/Problem.h"
#include "analyses/packing/SegmentSet.h"

#include <utility>

namespace memlint::packing {

struct Plateau {
  SegmentRange segments;
  uint64_t floor = 0;
  /// The floor of its lower neighbour, or UINT64_MAX if it has none.
  uint64_t wall = 0;
  /// The padded size of its smallest candidate, or UINT64_MAX if it has none.
  uint64_t smallest = UINT64_MAX;

  bool isValley() const { return wall > floor; }
  bool hasCandidate() const { return smallest != UINT64_MAX; }
};

/// Why a partial plan cannot be completed.
struct Conflict {
  /// Where the room ran out.
  int segment = 0;
  /// The argument holds for every partial plan that is the same on these.
  SegmentSet evidence;
};

class Skyline {
public:
  Skyline(const Problem &problem, uint64_t capacity);

  /// Rests a candidate on the floor.
  void place(int item);
  void unplace(int item, uint64_t floor);
  void setFloor(SegmentRange segments, uint64_t floor);
  void setDeferred(int item, bool value) { deferred[item] = value; }

  /// Finds the plateaus and candidates after a change to the floors of
  /// `changed`. Returns false, and fills in `conflict`, if no plan can follow.
  bool survey(SegmentRange changed, Conflict &conflict);
  /// The work done since the last call.
  uint64_t takeSteps() { return std::exchange(steps, 0); }

  std::span<const int> getUnplaced() const {
    return std::span(byState).first(unplacedCount);
  }
  bool isDeferred(int item) const { return deferred[item]; }
  const Offsets &getOffsets() const { return offsets; }

  /// These describe the last survey. Finished segments are in no plateau.
  std::span<const Plateau> getPlateaus() const { return plateaus; }
  const Plateau &getPlateau(int segment) const {
    return plateaus[plateauOf[segment]];
  }
  std::span<const int> getCandidates() const { return candidates; }
  int countCandidates(int segment) const { return candidateCounts[segment]; }
  /// Whether a segment of a valley has room to leave its floor empty.
  bool canLeaveGap(int segment) const;
  /// A plateau and the neighbours that it is linked to.
  SegmentRange getSurroundings(const Plateau &plateau) const;
  /// How many sides and top corners of a candidate would be flush with the
  /// walls of its valley, from 0 to 4.
  int countFlushEdges(int item) const;

private:
  void findPlateaus();
  bool findCandidates(Conflict &conflict);
  bool checkValleys(Conflict &conflict) const;
  bool checkLoads(SegmentRange changed, Conflict &conflict);
  void explainOverload(int segment, uint64_t level, Conflict &conflict) const;
  bool failInValley(int segment, Conflict &conflict) const;

  const Problem &problem;
  uint64_t capacity;
  uint64_t steps = 0;

  /// For each segment. `links` counts the unplaced items that cover both it
  /// and the one before, and has a last entry of 0.
  std::vector<uint64_t> floors, remaining;
  std::vector<int> links;

  /// The unplaced items, then the placed ones, latest first.
  std::vector<int> byState;
  size_t unplacedCount;
  std::vector<char> deferred;
  Offsets offsets;

  std::vector<Plateau> plateaus;
  std::vector<int> plateauOf, candidates, candidateCounts;

  /// Scratch for `checkLoads`.
  std::vector<std::vector<int>> heldUpBy;
  std::vector<int> supports;
  std::vector<uint64_t> loads, overhangs;
};

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_SKYLINE_H
