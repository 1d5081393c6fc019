// Decides whether a problem fits a capacity.
//
// Some lowest plan has every item resting on the floor or on another item, so
// the search builds only those. It picks a candidate and either rests it on the
// floor or defers it. A valley whose items are all deferred is filled up to its
// wall. After a conflict it goes straight back to the last decision that
// touched the evidence, and now and then it starts again with new preferences.

#ifndef MEMLINT_ANALYSES_PACKING_SEARCH_H
#define MEMLINT_ANALYSES_PACKING_SEARCH_H

#include "analyses/packing/Problem.h"

#include <random>

namespace memlint::packing {

class Search {
public:
  explicit Search(const Problem &problem);

  /// `spend` hears of the work as it is done, and returns false to stop. Writes
  /// to `offsets` only if the problem fits.
  Fit fit(uint64_t capacity, const std::function<bool(uint64_t steps)> &spend,
          Offsets &offsets);

private:
  class Attempt;

  void drawPreferences();

  const Problem &problem;
  /// Its sequence is fixed by the C++ standard, so plans repeat everywhere.
  std::minstd_rand random;
  /// For each segment, a count of its recent conflicts.
  std::vector<uint64_t> troubles;
  /// For each item, the floor that it last rested on.
  std::vector<uint64_t> lastFloors;

  /// What the current attempt prefers.
  std::vector<int> priorities;
  bool prefersLowValleys = false;
  bool prefersLastFloors = false;
};

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_SEARCH_H
