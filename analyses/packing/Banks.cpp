#include "analyses/packing/Banks.h"

#include "analyses/packing/Problem.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>

namespace memlint::packing {

namespace {

constexpr unsigned maxBanks = 4;
using Sizes = std::array<uint64_t, maxBanks>;

uint64_t sum(const Sizes &sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), uint64_t(0));
}

struct Assignment {
  std::vector<unsigned> banks;
  uint64_t weight = 0;
  uint64_t bytes = 0;
};

/// Goes through the requests in time order, and keeps the best few ways to
/// place those that are alive. A bank's size is taken to be its peak load.
class BeamSearch {
public:
  BeamSearch(std::span<const Request> requests,
             std::span<const BankConflict> conflicts, uint64_t limit);

  /// The banks start at these sizes, and grow as far as the limit allows.
  std::optional<Assignment> run(const Sizes &initial, unsigned bankCount) const;

private:
  struct Step {
    size_t request;
    /// The earlier requests that end before it, and those that it conflicts
    /// with.
    std::vector<size_t> released;
    std::vector<std::pair<size_t, uint64_t>> rivals;
  };

  struct State {
    /// By seat: one more than the bank of the request there, or 0.
    std::string seated;
    Sizes loads{}, peaks{};
    uint64_t weight = 0;
    /// The last choice, as an index into the trail, and the one to add to it.
    size_t choice = 0;
    unsigned bank = 0;
  };

  void expand(State state, const Step &step, unsigned bankCount,
              std::vector<State> &next) const;

  std::span<const Request> requests;
  uint64_t limit;
  std::vector<Step> steps;
  /// Requests that are alive together have different seats.
  std::vector<size_t> seats;
  size_t seatCount = 0;
};

BeamSearch::BeamSearch(std::span<const Request> requests,
                       std::span<const BankConflict> conflicts, uint64_t limit)
    : requests(requests), limit(limit), seats(requests.size()) {
  for (size_t index = 0; index < requests.size(); ++index)
    steps.push_back({index});
  std::ranges::stable_sort(steps, {}, [&](const Step &step) {
    return requests[step.request].start;
  });

  std::vector<size_t> positions(requests.size()), freeSeats;
  std::multimap<int64_t, size_t> alive;
  for (Step &step : steps) {
    const Request &request = requests[step.request];
    positions[step.request] = &step - steps.data();
    while (!alive.empty() && alive.begin()->first <= request.start) {
      step.released.push_back(alive.extract(alive.begin()).mapped());
      freeSeats.push_back(seats[step.released.back()]);
    }
    if (freeSeats.empty())
      freeSeats.push_back(seatCount++);
    seats[step.request] = freeSeats.back();
    freeSeats.pop_back();
    alive.emplace(request.end, step.request);
  }
  for (auto [first, second, weight] : conflicts) {
    if (positions[first] > positions[second])
      std::swap(first, second);
    steps[positions[second]].rivals.emplace_back(first, weight);
  }
}

void BeamSearch::expand(State state, const Step &step, unsigned bankCount,
                        std::vector<State> &next) const {
  for (size_t request : step.released)
    state.loads[std::exchange(state.seated[seats[request]], 0) - 1] -=
        requests[request].size;
  for (unsigned bank = 0; bank < bankCount; ++bank) {
    State child = state;
    child.bank = bank;
    child.seated[seats[step.request]] = static_cast<char>(bank + 1);
    child.loads[bank] += requests[step.request].size;
    child.peaks[bank] = std::max(child.peaks[bank], child.loads[bank]);
    for (auto [rival, weight] : step.rivals)
      if (child.seated[seats[rival]] == child.seated[seats[step.request]])
        child.weight += weight;
    if (sum(child.peaks) <= limit)
      next.push_back(std::move(child));
    // One unused bank is as good as another.
    if (state.peaks[bank] == 0)
      break;
  }
}

std::optional<Assignment> BeamSearch::run(const Sizes &initial,
                                          unsigned bankCount) const {
  constexpr size_t maxWork = 400'000, maxWidth = 64;
  size_t width =
      std::min(maxWork / (steps.size() * (4 + seatCount / 16)), maxWidth);
  if (width == 0)
    return std::nullopt;
  std::vector<std::pair<size_t, unsigned>> trail;
  std::vector<State> beam = {{std::string(seatCount, 0), {}, initial}};
  for (const Step &step : steps) {
    std::vector<State> next;
    for (State &state : beam)
      expand(std::move(state), step, bankCount, next);
    std::ranges::stable_sort(next, {}, [](const State &state) {
      return std::pair(state.weight, sum(state.peaks));
    });
    beam.clear();
    std::set<std::string> seen;
    for (State &state : next) {
      if (beam.size() == width || !seen.insert(state.seated).second)
        continue;
      trail.emplace_back(state.choice, state.bank);
      state.choice = trail.size() - 1;
      beam.push_back(std::move(state));
    }
    if (beam.empty())
      return std::nullopt;
  }

  Assignment best{std::vector<unsigned>(steps.size()), beam[0].weight,
                  sum(beam[0].peaks)};
  for (size_t choice = beam[0].choice, step = steps.size(); step-- > 0;
       choice = trail[choice].first)
    best.banks[steps[step].request] = trail[choice].second;
  return best;
}

/// A split that costs nothing has every bank full at the peak, so its sizes are
/// sums of what is alive then. The small buffers stay together.
std::set<Sizes> listInitialSizes(std::span<const Request> requests,
                                 const Packing &single) {
  std::vector<uint64_t> parts;
  parts.reserve(single.aliveAtPeak.size());
  for (size_t index : single.aliveAtPeak)
    parts.push_back(requests[index].size);
  std::ranges::sort(parts, std::greater());
  for (; parts.size() > maxBanks; parts.pop_back())
    parts[maxBanks - 1] += parts.back();

  std::set<Sizes> all = {Sizes{}};
  for (uint64_t part : parts) {
    std::set<Sizes> grown;
    for (const Sizes &sizes : all) {
      for (unsigned bank = 0; bank < maxBanks; ++bank) {
        Sizes next = sizes;
        next[bank] += part;
        std::ranges::sort(next, std::greater());
        grown.insert(next);
      }
    }
    all = std::move(grown);
  }
  all.insert(Sizes{});
  return all;
}

BankSplit packBanks(std::span<const Request> requests,
                    const std::vector<unsigned> &assigned) {
  struct Bank {
    std::vector<size_t> members;
    Packing packing;
  };
  std::vector<Bank> banks(maxBanks);
  uint64_t alignment = 1;
  for (size_t index = 0; index < requests.size(); ++index) {
    banks[requests[index].size == 0 ? 0 : assigned[index]].members.push_back(
        index);
    alignment = std::lcm(alignment, requests[index].alignment);
  }
  std::erase_if(banks, [](const Bank &bank) { return bank.members.empty(); });
  for (Bank &bank : banks) {
    std::vector<Request> own;
    own.reserve(bank.members.size());
    for (size_t index : bank.members)
      own.push_back(requests[index]);
    bank.packing = pack(own, {});
  }
  // The last bank is not padded.
  std::ranges::stable_sort(banks, {}, [&](const Bank &bank) {
    return alignUp(bank.packing.height, alignment) - bank.packing.height;
  });

  BankSplit split{{},
                  std::vector<unsigned>(requests.size()),
                  std::vector<uint64_t>(requests.size())};
  for (const auto &[members, packing] : banks) {
    for (size_t index = 0; index < members.size(); ++index) {
      split.banks[members[index]] = split.sizes.size();
      split.offsets[members[index]] = split.height + packing.offsets[index];
    }
    bool isLast = split.sizes.size() + 1 == banks.size();
    split.sizes.push_back(alignUp(packing.height, isLast ? 1 : alignment));
    split.height += split.sizes.back();
  }
  return split;
}

} // namespace

std::optional<BankSplit> splitIntoBanks(std::span<const Request> requests,
                                        std::span<const BankConflict> conflicts,
                                        const Packing &single, uint64_t limit) {
  uint64_t total = 0;
  for (const BankConflict &conflict : conflicts)
    total += conflict.weight;
  if (total == 0)
    return std::nullopt;

  // Splits that differ by less than a hundredth are as fast as each other.
  auto getPercent = [&](const Assignment &each) {
    return each.weight * 100 / total;
  };
  constexpr uint64_t maxPercentLeft = 90;
  BeamSearch search(requests, conflicts, limit);
  std::vector<Assignment> found;
  for (const Sizes &initial : listInitialSizes(requests, single)) {
    unsigned used = maxBanks - std::ranges::count(initial, 0);
    for (unsigned count = std::max(used, 2U);
         count <= (limit > single.lowerBound ? maxBanks : used); ++count) {
      std::optional<Assignment> assignment = search.run(initial, count);
      if (assignment && getPercent(*assignment) <= maxPercentLeft)
        found.push_back(*assignment);
      if (assignment && getPercent(*assignment) == 0)
        break;
    }
  }
  std::ranges::stable_sort(found, {}, [&](const Assignment &each) {
    return std::tuple(getPercent(each), each.bytes,
                      std::ranges::max(each.banks));
  });

  constexpr size_t maxAttempts = 8;
  found.resize(std::min(found.size(), maxAttempts));
  for (const Assignment &assignment : found)
    if (BankSplit split = packBanks(requests, assignment.banks);
        split.height <= limit)
      return split;
  return std::nullopt;
}

} // namespace memlint::packing
