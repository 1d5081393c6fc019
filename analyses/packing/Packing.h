// Places buffers with known lifetimes in one arena. No MLIR in here.

#ifndef MEMLINT_ANALYSES_PACKING_PACKING_H
#define MEMLINT_ANALYSES_PACKING_PACKING_H

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace memlint::packing {

/// A buffer that is alive during the half-open interval [start, end).
struct Request {
  int64_t start = 0;
  int64_t end = 0;
  uint64_t size = 0;
  uint64_t alignment = 1;
};

enum class Algorithm { Auto, Trivial, BestFit, Exact };

struct Progress {
  uint64_t steps = 0;
  uint64_t stepLimit = 0;
  uint64_t bestHeight = 0;
  uint64_t lowerBound = 0;
};

struct Packing;

struct Options {
  Algorithm algorithm = Algorithm::Auto;
  std::optional<uint64_t> capacity;
  /// What `Exact` may spend. A step takes about a nanosecond.
  uint64_t stepLimit = 20'000'000'000;
  /// Called now and then during a search. Returning false ends the search,
  /// which keeps its best plan.
  std::function<bool(const Progress &)> onProgress;
  /// If set, `pack` hands its arguments to this, with `delegate` cleared. An
  /// editor can so apply the very plan that an earlier search found.
  std::function<Packing(std::span<const Request>, const Options &)> delegate;
};

enum class Fit { Fits, Impossible, NotFound };

struct Packing {
  /// One for each request, in order.
  std::vector<uint64_t> offsets;
  /// The highest end, not rounded up.
  uint64_t height = 0;
  /// The peak of live bytes.
  uint64_t lowerBound = 0;
  /// Set only when it is proved that no plan is lower.
  bool optimal = false;
  /// How the plan compares with the capacity; `Fits` if there is none.
  Fit fit = Fit::Fits;
  /// The requests that are alive at the peak.
  std::vector<size_t> aliveAtPeak;
};

/// The same input always gives the same plan. `Trivial` keeps the order of the
/// requests. Their sizes and alignments must sum to less than 2^62.
Packing pack(std::span<const Request> requests, const Options &options);

/// Checks alignment, overlap and height, with no code shared with the packers.
bool isValid(std::span<const Request> requests, const Packing &packing);

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_PACKING_H
