#include "server/map/MemoryMap.h"

#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace memlint {
namespace {

using testing::HasSubstr;
using testing::Not;

MemoryPlan makePlan() {
  Arena arena{.bytes = 4096,
              .alignment = 16,
              .currentPeakBytes = 8192,
              .lowerBound = 4096,
              .optimal = true};
  arena.buffers = {{"%a", {20, 35}, 0, 4096, 16, 0, 5, true},
                   {"%b", {40, 45}, 1024, 2048, 16, 5, 10, false}};
  return {"f", {10, 15}, {arena}, {}};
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
  EXPECT_THAT(draw(plan), HasSubstr("4 KiB · 50.0% less · optimal"));
  plan.arenas[0].bytes = 10240;
  plan.arenas[0].optimal = false;
  plan.arenas[0].fit = packing::Fit::NotFound;
  EXPECT_THAT(draw(plan),
              HasSubstr("25.0% more · 6 KiB above the lower bound"));
  EXPECT_THAT(draw(plan), HasSubstr("No plan was found"));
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
