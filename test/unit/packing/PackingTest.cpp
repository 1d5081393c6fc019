#include "analyses/packing/Packing.h"
#include "analyses/packing/Search.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace memlint::packing {
namespace {

using Requests = std::vector<Request>;
using testing::ElementsAre;

Packing packChecked(const Requests &requests, const Options &options) {
  Packing packing = pack(requests, options);
  EXPECT_TRUE(isValid(requests, packing));
  return packing;
}

/// Few distinct values, so that twins, ties and padding are common.
Requests makeRandom(unsigned seed, unsigned count, unsigned times) {
  std::minstd_rand random(seed * 7919 + 1);
  unsigned sizes = 2 + random() % 12;
  uint64_t granule = 1 + random() % 3;
  unsigned alignments = 1 + random() % 4;
  Requests requests(count);
  for (Request &request : requests) {
    request.start = random() % times;
    request.end = request.start + 1 + random() % 4;
    request.size = 1 + random() % sizes;
    request.alignment = granule * (1 + random() % alignments);
  }
  return requests;
}

/// An arena of `height` bytes that is always full: again and again, some
/// neighbours are freed and their bytes are cut up anew.
Requests makeTiling(unsigned seed, size_t count, uint64_t height) {
  std::minstd_rand random(seed);
  Requests done;
  Requests alive(16, {0, 0, height / 16});
  int64_t time = 1;
  for (; done.size() + alive.size() < count; ++time) {
    auto first = alive.begin() + random() % (alive.size() - 1);
    uint64_t bytes = first[0].size + first[1].size;
    uint64_t cut = 1 + random() % (bytes - 1);
    for (int side : {0, 1}) {
      done.push_back({first[side].start, time, first[side].size});
      first[side] = {time, 0, side == 0 ? cut : bytes - cut};
    }
  }
  for (const Request &request : alive)
    done.push_back({request.start, time, request.size});
  return done;
}

/// Stacks the requests in every order. One of them is the order by offset of a
/// lowest plan, and gives a plan that is as low.
void stackInEveryOrder(const Requests &requests, std::vector<uint64_t> &tops,
                       uint64_t lastOffset, uint64_t height, uint64_t &best) {
  if (std::ranges::count(tops, 0) == 0)
    best = height;
  for (size_t next = 0; next < requests.size(); ++next) {
    if (tops[next] != 0)
      continue;
    const Request &request = requests[next];
    uint64_t offset = 0;
    for (size_t other = 0; other < requests.size(); ++other)
      if (requests[other].start < request.end &&
          request.start < requests[other].end)
        offset = std::max(offset, tops[other]);
    while (offset % request.alignment != 0)
      ++offset;
    uint64_t newHeight = std::max(height, offset + request.size);
    if (offset < lastOffset || newHeight >= best)
      continue;
    tops[next] = offset + request.size;
    stackInEveryOrder(requests, tops, offset, newHeight, best);
    tops[next] = 0;
  }
}

uint64_t findLowestByBruteForce(const Requests &requests) {
  std::vector<uint64_t> tops(requests.size());
  uint64_t best = UINT64_MAX;
  stackInEveryOrder(requests, tops, 0, 0, best);
  return best;
}

TEST(Packing, TrivialKeepsTheOrderAndAligns) {
  Packing packing =
      packChecked({{2, 3, 12, 4}, {0, 1, 12, 16}}, {Algorithm::Trivial});
  EXPECT_THAT(packing.offsets, ElementsAre(0, 16));
  EXPECT_EQ(packing.height, 28u);
  EXPECT_EQ(packing.lowerBound, 12u);
  EXPECT_FALSE(packing.optimal);
}

TEST(Packing, BestFitTakesTheSmallestHole) {
  Packing packing = packChecked(
      {{0, 1, 30}, {0, 9, 1}, {0, 1, 10}, {0, 9, 1}, {1, 9, 8}, {1, 9, 25}},
      {Algorithm::BestFit});
  EXPECT_THAT(packing.offsets, ElementsAre(0, 30, 31, 41, 31, 0));
}

TEST(Packing, NamesWhatIsAliveAtThePeak) {
  Packing packing =
      packChecked({{0, 2, 5}, {1, 4, 5}, {2, 3, 7}, {3, 5, 6}}, {});
  EXPECT_EQ(packing.lowerBound, 12u);
  EXPECT_THAT(packing.aliveAtPeak, ElementsAre(1, 2));
}

TEST(Packing, TakesNothingAndEmptyRequests) {
  for (Algorithm algorithm : {Algorithm::Auto, Algorithm::Trivial,
                              Algorithm::BestFit, Algorithm::Exact}) {
    EXPECT_EQ(packChecked({}, {algorithm}).height, 0u);
    EXPECT_EQ(packChecked({{0, 3, 0, 16}}, {algorithm}).height, 0u);
    EXPECT_EQ(packChecked({{2, 2, 8, 16}}, {algorithm}).height, 8u);
  }
}

TEST(Packing, TakesSizesNearTheLimit) {
  Requests requests = makeTiling(1, 60, 1024);
  for (Request &request : requests)
    request.size <<= 48;
  EXPECT_EQ(packChecked(requests, {Algorithm::Exact}).height, 1ULL << 58);
}

TEST(Packing, PutsTheMostPaddingOnTop) {
  Packing packing =
      packChecked({{0, 1, 65, 64}, {0, 1, 60, 64}, {0, 1, 640, 64}}, {});
  EXPECT_EQ(packing.height, 64u + 640 + 65);
  EXPECT_TRUE(packing.optimal);
}

TEST(Packing, AutoIsNeverWorseThanTheSimplePackers) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Requests requests = makeRandom(seed, 1 + seed % 20, 1 + seed % 13);
    uint64_t height = packChecked(requests, {}).height;
    EXPECT_LE(height, packChecked(requests, {Algorithm::Trivial}).height);
    EXPECT_LE(height, packChecked(requests, {Algorithm::BestFit}).height);
  }
}

TEST(Packing, AutoStaysValidInAFragmentedArena) {
  Requests requests = makeRandom(3, 3000, 3);
  for (size_t index = 0; index < requests.size(); ++index)
    requests[index].alignment = index % 2 ? 16 : 64;
  EXPECT_LE(packChecked(requests, {}).height,
            packChecked(requests, {Algorithm::BestFit}).height);
}

TEST(Packing, ExactAgreesWithBruteForce) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Requests requests = makeRandom(seed, 2 + seed % 7, 1 + seed % 9);
    uint64_t lowest = findLowestByBruteForce(requests);
    Packing packing = packChecked(requests, {Algorithm::Exact});
    EXPECT_EQ(packing.height, lowest);
    EXPECT_TRUE(packing.optimal);
    EXPECT_EQ(packChecked(requests, {Algorithm::Exact, lowest}).fit, Fit::Fits);
    EXPECT_EQ(packChecked(requests, {Algorithm::Exact, lowest - 1}).fit,
              Fit::Impossible);
  }
}

/// With no heuristic in front, a rule that prunes too much cannot hide.
TEST(Search, FindsTheLowestPlanByItself) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Requests requests = makeRandom(seed, 4 + seed % 5, 1 + seed % 11);
    uint64_t lowest = findLowestByBruteForce(requests);
    for (const Problem &problem : splitIntoProblems(requests)) {
      Offsets offsets;
      auto spend = [](uint64_t) { return true; };
      ASSERT_EQ(Search(problem).fit(lowest, spend, offsets), Fit::Fits);
      EXPECT_LE(problem.getHeight(offsets), lowest);
    }
  }
}

TEST(Packing, ExactFillsAnArenaThatHeuristicsCannot) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    SCOPED_TRACE(seed);
    Requests requests = makeTiling(seed, 120, 4096);
    EXPECT_EQ(packChecked(requests, {Algorithm::BestFit, 4096}).fit,
              Fit::NotFound);
    Packing packing = packChecked(requests, {Algorithm::Exact, 4096});
    EXPECT_EQ(packing.height, 4096u);
    EXPECT_TRUE(packing.optimal);
    EXPECT_EQ(pack(requests, {Algorithm::Exact, 4096}).offsets,
              packing.offsets);
  }
}

/// Mixed alignments put the bound out of reach, and a proof as well.
Requests makeHard() {
  Requests requests = makeTiling(5, 60, 4096);
  for (size_t index = 0; index < requests.size(); ++index)
    requests[index].alignment = index % 4 ? 1 : 7;
  return requests;
}

TEST(Packing, ClaimsNoProofAtTheStepLimit) {
  Packing packing = packChecked(
      makeHard(),
      {.algorithm = Algorithm::Exact, .capacity = 4110, .stepLimit = 1000});
  EXPECT_EQ(packing.fit, Fit::NotFound);
  EXPECT_FALSE(packing.optimal);
}

TEST(Packing, ACancelledSearchKeepsItsBestPlan) {
  std::vector<Progress> reports;
  Options options{Algorithm::Exact};
  options.onProgress = [&](const Progress &progress) {
    reports.push_back(progress);
    return reports.size() < 2;
  };
  Packing packing = packChecked(makeHard(), options);
  ASSERT_EQ(reports.size(), 2u);
  EXPECT_LT(reports[0].steps, reports[1].steps);
  EXPECT_LT(reports[1].steps, reports[1].stepLimit);
  EXPECT_EQ(packing.height, reports[1].bestHeight);
  EXPECT_FALSE(packing.optimal);
}

TEST(Packing, ADelegateStandsInForThePacker) {
  Options options;
  options.delegate = [](std::span<const Request> requests, Options direct) {
    direct.algorithm = Algorithm::Trivial;
    return pack(requests, direct);
  };
  EXPECT_EQ(packChecked({{0, 1, 8}, {1, 2, 8}}, options).height, 16u);
}

TEST(IsValid, RejectsEachKindOfBadPlan) {
  Requests requests{{0, 2, 8, 4}, {1, 3, 8, 4}, {2, 4, 20, 4}};
  EXPECT_TRUE(isValid(requests, {{0, 20, 0}, 28}));
  EXPECT_FALSE(isValid(requests, {{0, 16, 0}, 24})) << "overlap from below";
  EXPECT_FALSE(isValid(requests, {{0, 4, 12}, 32})) << "overlap from above";
  EXPECT_FALSE(isValid(requests, {{0, 8, 0}, 20})) << "one within another";
  EXPECT_FALSE(isValid(requests, {{0, 22, 0}, 30})) << "alignment";
  EXPECT_FALSE(isValid(requests, {{0, 20, 0}, 27})) << "height";
  EXPECT_FALSE(isValid(requests, {{0, 20}, 28})) << "count";
  EXPECT_FALSE(isValid(requests, {{0, UINT64_MAX - 3, 0}, 20})) << "overflow";
}

} // namespace
} // namespace memlint::packing
