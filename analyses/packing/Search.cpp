#include "analyses/packing/Search.h"

#include "analyses/packing/Skyline.h"

#include <array>
#include <bit>

namespace memlint::packing {
namespace {

/// Priorities are sums of logarithms, in which doubling is worth this much.
constexpr int doubling = 64;

/// In integers, since floating point may round differently on another machine.
int getScaledLog(uint64_t value) {
  int zeros = std::countl_zero(value);
  uint64_t fraction = (value << zeros) >> 57;
  return (62 - zeros) * doubling + static_cast<int>(fraction);
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, ... of Luby, Sinclair and Zuckerman. It
/// grows without end, so some attempt is long enough to finish a proof.
uint64_t getLubyTerm(uint64_t index) {
  while (!std::has_single_bit(index + 1))
    index -= std::bit_floor(index) - 1;
  return (index + 1) / 2;
}

bool haveSameSegments(const Item &a, const Item &b) {
  return a.begin == b.begin && a.end == b.end;
}

bool areTwins(const Item &a, const Item &b) {
  return haveSameSegments(a, b) && a.size == b.size &&
         a.alignment == b.alignment;
}

/// Whether a plan with `upper` resting on `lower` stays valid, and gets no
/// higher, when the two trade places.
bool canSwap(const Item &lower, const Item &upper) {
  return haveSameSegments(lower, upper) && lower.alignment == upper.alignment &&
         lower.padded % lower.alignment == 0 &&
         upper.padded % upper.alignment == 0 &&
         lower.padded - lower.size >= upper.padded - upper.size;
}

struct Decision {
  enum Kind { Place, Defer, Fill };

  Kind kind = Fill;
  /// Unused by `Fill`.
  int item = 0;
  /// The segments that it changes, and their floor before it.
  SegmentRange segments;
  uint64_t floor = 0;
  /// The segments that were read to make it.
  SegmentRange surroundings;
  /// The items that `Place` released or `Defer` deferred.
  std::vector<int> toggled;
  /// For `Defer`: why the item could not be placed.
  SegmentSet evidence;
};

} // namespace

/// One depth-first descent from the empty plan.
class Search::Attempt {
public:
  Attempt(Search &search, uint64_t capacity)
      : search(search), items(search.problem.items),
        skyline(search.problem, capacity),
        conflict{0, SegmentSet(search.problem.countSegments())} {}

  /// Nothing means that it used up `maxConflicts`.
  std::optional<Fit> run(uint64_t maxConflicts,
                         const std::function<bool(uint64_t)> &spend) {
    SegmentRange changed;
    while (!skyline.getUnplaced().empty()) {
      if (!spend(skyline.takeSteps()))
        return Fit::NotFound;
      if (skyline.survey(changed, conflict)) {
        changed = descend();
        continue;
      }
      ++search.troubles[conflict.segment];
      if (!backjump())
        return Fit::Impossible;
      if (--maxConflicts == 0)
        return std::nullopt;
      changed = {};
    }
    return Fit::Fits;
  }

  const Offsets &getOffsets() const { return skyline.getOffsets(); }

private:
  /// Makes one more decision, and returns the segments whose floors rose.
  SegmentRange descend() {
    for (const Plateau &plateau : skyline.getPlateaus()) {
      if (!plateau.isValley() || plateau.hasCandidate())
        continue;
      decisions.push_back({.segments = plateau.segments,
                           .floor = plateau.floor,
                           .surroundings = skyline.getSurroundings(plateau)});
      skyline.setFloor(plateau.segments, plateau.wall);
      return plateau.segments;
    }
    place(chooseItem(chooseSegment()));
    return decisions.back().segments;
  }

  /// The segment with the fewest ways to go on, for the trouble it has given.
  int chooseSegment() const {
    int best = 0;
    std::pair<uint64_t, uint64_t> bestRank{UINT64_MAX, UINT64_MAX};
    for (const Plateau &plateau : skyline.getPlateaus()) {
      uint64_t height = search.prefersLowValleys ? plateau.floor : 0;
      if (!plateau.isValley() || height > bestRank.first)
        continue;
      for (int at = plateau.segments.begin; at < plateau.segments.end; ++at) {
        if (skyline.countCandidates(at) == 0)
          continue;
        uint64_t alternatives =
            skyline.countCandidates(at) - 1 + skyline.canLeaveGap(at);
        if (alternatives == 0)
          return at;
        std::pair rank(height, (alternatives << 20) / search.troubles[at]);
        if (rank < bestRank) {
          bestRank = rank;
          best = at;
        }
      }
    }
    return best;
  }

  int chooseItem(int segment) const {
    constexpr int bonus = doubling * 3 / 2;
    uint64_t floor = skyline.getPlateau(segment).floor;
    std::pair best(INT32_MIN, 0);
    for (int index : skyline.getCandidates()) {
      if (segment < items[index].begin || items[index].end <= segment)
        continue;
      int merits =
          skyline.countFlushEdges(index) +
          (search.prefersLastFloors && search.lastFloors[index] == floor);
      best = std::max(best, {search.priorities[index] + merits * bonus, index});
    }
    return best.second;
  }

  void place(int index) {
    const Item &item = items[index];
    const Plateau &valley = skyline.getPlateau(item.begin);
    Decision decision{.kind = Decision::Place,
                      .item = index,
                      .segments = {item.begin, item.end},
                      .floor = valley.floor,
                      .surroundings = skyline.getSurroundings(valley)};
    // A deferred item may now rest on this one, unless that only repeats, with
    // the two swapped, the plans that were tried before it was deferred.
    for (int other : skyline.getUnplaced())
      if (skyline.isDeferred(other) && item.overlaps(items[other]) &&
          !canSwap(item, items[other]))
        decision.toggled.push_back(other);
    setDeferred(decision.toggled, false);
    search.lastFloors[index] = valley.floor;
    skyline.place(index);
    decisions.push_back(std::move(decision));
  }

  /// Turns a `Place` that was just undone into its alternative.
  void defer(Decision &decision) {
    decision.kind = Decision::Defer;
    decision.evidence = conflict.evidence;
    decision.toggled.clear();
    for (int other : skyline.getUnplaced())
      if (!skyline.isDeferred(other) &&
          areTwins(items[decision.item], items[other]))
        decision.toggled.push_back(other);
    setDeferred(decision.toggled, true);
  }

  /// Undoes decisions, up to the last placement that had a part in the
  /// conflict, and defers that item. Returns false if there is none.
  bool backjump() {
    for (; !decisions.empty(); decisions.pop_back()) {
      Decision &decision = decisions.back();
      if (decision.kind == Decision::Place)
        skyline.unplace(decision.item, decision.floor);
      else if (decision.kind == Decision::Fill)
        skyline.setFloor(decision.segments, decision.floor);
      setDeferred(decision.toggled, decision.kind == Decision::Place);

      if (!conflict.evidence.intersects(decision.segments))
        continue;
      if (decision.kind == Decision::Place) {
        defer(decision);
        return true;
      }
      conflict.evidence.insert(decision.surroundings);
      conflict.evidence.insert(decision.evidence);
    }
    return false;
  }

  void setDeferred(std::span<const int> indices, bool value) {
    for (int index : indices)
      skyline.setDeferred(index, value);
  }

  Search &search;
  std::span<const Item> items;
  Skyline skyline;
  Conflict conflict;
  std::vector<Decision> decisions;
};

Search::Search(const Problem &problem)
    : problem(problem), troubles(problem.loads.size(), 1),
      lastFloors(problem.items.size(), UINT64_MAX),
      priorities(problem.items.size()) {}

void Search::drawPreferences() {
  // Long items go low. How much size counts as well differs between attempts.
  constexpr std::array sizeTenths{1, 4, 10};
  int sizeWeight = sizeTenths[random() % sizeTenths.size()];
  for (size_t index = 0; index < priorities.size(); ++index) {
    const Item &item = problem.items[index];
    priorities[index] = getScaledLog(item.length()) +
                        getScaledLog(item.size) * sizeWeight / 10 +
                        static_cast<int>(random() % (doubling * 3 / 2));
  }
  prefersLowValleys = random() % 4 == 0;
  prefersLastFloors = random() % 2 == 0;
  for (uint64_t &trouble : troubles)
    trouble -= trouble / 2;
}

Fit Search::fit(uint64_t capacity, const std::function<bool(uint64_t)> &spend,
                Offsets &offsets) {
  // A larger problem needs more conflicts on its way to the top.
  uint64_t unit = 64 + problem.items.size() / 8;
  for (uint64_t round = 1;; ++round) {
    drawPreferences();
    Attempt attempt(*this, capacity);
    if (std::optional<Fit> fit =
            attempt.run(unit * getLubyTerm(round), spend)) {
      if (fit == Fit::Fits)
        offsets = attempt.getOffsets();
      return *fit;
    }
  }
}

} // namespace memlint::packing
