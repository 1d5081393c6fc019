#include "server/map/MemoryMap.h"

#include "server/map/Scene.h"
#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace memlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

MemoryPlan makePlan() {
  Arena arena{.bytes = 4096,
              .alignment = 16,
              .currentPeakBytes = 8192,
              .lowerBound = 4096,
              .optimal = true};
  arena.buffers = {{"%a", {20, 35}, 0, 4096, 16, 0, 5, true},
                   {"%b", {40, 45}, 1024, 2048, 16, 5, 10, false}};
  MemoryPlan plan{"f", {10, 15}, {arena}, {}};
  plan.totals = {{.peakBytes = 8192, .plannedBytes = 4096}};
  return plan;
}

map::Chart makeChart(const MemoryPlan &plan) {
  return map::makeCharts(plan, [](Offset) { return 1; }).at(0);
}

/// Lines are ten bytes long.
std::string draw(llvm::ArrayRef<MemoryPlan> plans) {
  return drawMemoryMap(plans, [](Offset offset) { return offset / 10; });
}

TEST(MemoryMap, PlacesBuffersByTimeAndOffset) {
  std::string svg = draw(makePlan());
  EXPECT_THAT(svg,
              HasSubstr(R"(class="buffer peak" data-buffer="0" )"
                        R"(data-name="%a" data-line="2" data-end-line="3")"));
  EXPECT_THAT(svg, HasSubstr(R"(x="112" y="212" width="412" height="120")"));
  EXPECT_THAT(svg, HasSubstr(R"(x="524" y="242" width="412" height="60")"));
  EXPECT_THAT(svg, HasSubstr(R"(d="M112 188H112V132H524V160H936V188")"));
}

TEST(MemoryMap, ComparesThePlanWithToday) {
  MemoryPlan plan = makePlan();
  EXPECT_THAT(draw(plan), HasSubstr("4 KiB · 50.0% less"));
  plan.totals[0].plannedBytes = plan.arenas[0].bytes = 10240;
  plan.arenas[0].optimal = false;
  EXPECT_THAT(draw(plan), HasSubstr("25.0% more"));
  EXPECT_THAT(draw(plan), HasSubstr("6 KiB above the lower bound"));
}

TEST(MemoryMap, SaysWhetherItFits) {
  MemoryPlan plan = makePlan();
  ProgramTotal &total = plan.totals[0];
  auto judge = [&](uint64_t budget) {
    total.budget = budget;
    return makeChart(plan).verdict;
  };
  EXPECT_EQ(judge(9216), "Fits the budget of 9 KiB, with 5 KiB to spare");
  EXPECT_EQ(judge(4096),
            "Fits the budget of 4 KiB once planned, with 0 B to spare");
  EXPECT_EQ(judge(3072), "1 KiB over the budget of 3 KiB");
  EXPECT_EQ(makeChart(plan).marks.at(0).offset, 3072U);
  total.plannedBytes += 1024;
  EXPECT_EQ(makeChart(plan).marks.at(0).name, "budget leaves 2 KiB");
  total.unknownReason = "of a loop";
  EXPECT_EQ(judge(9216), "It may not fit the budget of 9 KiB: of a loop");
}

TEST(MemoryMap, FindsEveryPeakOfTheArenaAndSizesSkippedBuffers) {
  MemoryPlan plan = makePlan();
  plan.skipped = {{.name = "%s", .bytes = 2048, .start = 7, .end = 9}};
  plan.arenas[0].buffers.push_back({"%c", {}, 3072, 2048, 16, 6, 8});
  map::Chart chart = makeChart(plan);
  EXPECT_THAT(chart.peaks, ElementsAre(Pair(0, 5), Pair(6, 8)));
  EXPECT_TRUE(chart.buffers[1].isAtPeak);
  EXPECT_THAT(draw(plan), HasSubstr(">%s, 2 KiB<"));
}

TEST(MemoryMap, MarksSlotsThatOverlapInAnAppliedArena) {
  MemoryPlan plan = makePlan();
  plan.applied = std::exchange(plan.arenas, {});
  EXPECT_THAT(draw(plan), Not(HasSubstr("buffer overlap")));
  plan.applied[0].buffers[1].start = 4;
  EXPECT_EQ(llvm::StringRef(draw(plan)).count("buffer overlap"), 2U);
}

TEST(MemoryMap, DoesNotGrowAnAppliedArenaToHoldASlotPastItsEnd) {
  MemoryPlan plan = makePlan();
  plan.applied = std::exchange(plan.arenas, {});
  EXPECT_THAT(draw(plan), Not(HasSubstr("past the end")));
  plan.applied[0].bytes = 64;
  plan.applied[0].banks = {64};
  plan.applied[0].buffers = {{"%v", {}, 16, 320, 1, 0, 1}};
  EXPECT_THAT(draw(plan), HasSubstr("arena of 64 B · 1 buffer past the end"));
}

TEST(MemoryMap, NumbersSkippedBuffersInOrderAndGroupsThemByReason) {
  MemoryPlan plan = makePlan();
  plan.skipped = {{"%x", {}, "one"}, {"%y", {}, "two"}, {"%z", {}, "one"}};
  std::string svg = draw({plan, makePlan()});
  EXPECT_EQ(llvm::StringRef(svg).count(">One</text>"), 1u);
  EXPECT_THAT(svg, HasSubstr(R"(data-buffer="3" data-name="%y")"));
  EXPECT_THAT(svg, HasSubstr(R"(data-buffer="4" data-name="%z")"));
  EXPECT_THAT(svg, HasSubstr(R"(data-buffer="5" data-name="%a")"));
}

TEST(MemoryMap, KeepsNamesAsText) {
  std::string name = "\"><script>&\x01\xFF\uFFFF";
  MemoryPlan plan = makePlan();
  plan.function = plan.arenas[0].memorySpace = name;
  plan.arenas[0].buffers[0].name = name;
  plan.skipped = {{name, {}, name}};
  std::string svg = draw(plan);
  EXPECT_THAT(svg,
              HasSubstr("&quot;&gt;&lt;script&gt;&amp;\uFFFD\uFFFD\uFFFD"));
  for (const char *raw : {"<script", "\x01", "\uFFFF"})
    EXPECT_THAT(svg, Not(HasSubstr(raw)));
  EXPECT_TRUE(llvm::json::isUTF8(svg));
}

TEST(MemoryMap, DrawsNothingAndEmptyBuffers) {
  EXPECT_THAT(draw({}), HasSubstr("No function allocates"));
  MemoryPlan plan{"f", {}, {Arena{.buffers = {{"%empty"}}}}, {}};
  EXPECT_THAT(draw(plan), HasSubstr(R"(data-name="%empty")"));
  EXPECT_THAT(draw(plan),
              Not(testing::ContainsRegex("[^a-z](nan|inf|INF)[^a-z]")));
}

} // namespace
} // namespace memlint
