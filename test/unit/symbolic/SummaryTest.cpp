#include "analyses/model/CallSummary.h"
#include "test/unit/checks/AnalysedModule.h"

using testing::ElementsAre;
using testing::IsEmpty;

namespace memlint {
namespace {

using Result = CallSummary::Result;

CallSummary summarise(llvm::StringRef source) {
  CallSummary summary;
  inspectLast(source,
              [&](const BufferFacts &facts) { summary = *facts.getSummary(); });
  return summary;
}

/// For a function whose only tested argument has this value.
bool holds(const InputCondition &condition, int64_t value) {
  unsigned target = condition.root;
  while (target > 1) {
    const InputCondition::Test &test = condition.tests[target - 2];
    target = value <= test.threshold ? test.ifTrue : test.ifFalse;
  }
  return target == 1;
}

TEST(Summary, KeepsReadsAndWritesApart) {
  CallSummary summary = summarise(R"(
    func.func private @copy(%from: memref<i8>, %to: memref<i8>) {
      memref.copy %from, %to : memref<i8> to memref<i8>
      return
    }
    func.func @f(%from: memref<i8>, %to: memref<i8>, %c: i1) {
      scf.if %c {
        func.call @copy(%from, %to) : (memref<i8>, memref<i8>) -> ()
      }
      return
    })");
  ASSERT_EQ(summary.arguments.size(), 3U);
  EXPECT_TRUE(holds(summary.arguments[0].readIf, 1));
  EXPECT_FALSE(holds(summary.arguments[0].readIf, 0));
  EXPECT_FALSE(holds(summary.arguments[0].writtenIf, 1));
  EXPECT_FALSE(holds(summary.arguments[1].readIf, 1));
  EXPECT_TRUE(holds(summary.arguments[1].writtenIf, 1));
}

TEST(Summary, TiesAFreshResultToTheFreeOfItsArgument) {
  CallSummary summary = summarise(R"(
    func.func @f(%a: memref<i8>, %n: index) -> memref<i8> {
      %c8 = arith.constant 8 : index
      %grows = arith.cmpi sgt, %n, %c8 : index
      %r = scf.if %grows -> memref<i8> {
        memref.dealloc %a : memref<i8>
        %new = memref.alloc() : memref<i8>
        scf.yield %new : memref<i8>
      } else {
        scf.yield %a : memref<i8>
      }
      return %r : memref<i8>
    })");
  ASSERT_EQ(summary.outcomes.size(), 2U);
  for (const CallSummary::Outcome &outcome : summary.outcomes) {
    bool isFresh = outcome.results[0].kind == Result::Fresh;
    EXPECT_EQ(outcome.freed.size(), isFresh ? 1U : 0U);
    EXPECT_EQ(holds(outcome.possibleIf, 9), isFresh);
    EXPECT_EQ(holds(outcome.possibleIf, 8), !isFresh);
  }
}

TEST(Summary, SettlesThroughRecursion) {
  CallSummary summary = summarise(R"(
    func.func @f(%a: memref<i8>, %more: memref<i1>) {
      %c = memref.load %more[] : memref<i1>
      scf.if %c {
        func.call @f(%a, %more) : (memref<i8>, memref<i1>) -> ()
      } else {
        memref.dealloc %a : memref<i8>
      }
      return
    })");
  ASSERT_EQ(summary.outcomes.size(), 1U);
  EXPECT_THAT(summary.outcomes[0].freed, ElementsAre(0));
  EXPECT_THAT(summary.outcomes[0].captured, IsEmpty());
}

} // namespace
} // namespace memlint
