#include "analyses/symbolic/Judge.h"
#include "gtest/gtest.h"

#include <random>

namespace memlint::symbolic {
namespace {

constexpr uint64_t plenty = 10'000'000;

/// A function of six variables, as a diagram and as a truth table.
struct Function {
  Condition node;
  uint64_t table;
};

uint64_t tabulate(const Diagrams &diagrams, Condition node) {
  uint64_t table = 0;
  for (unsigned row = 0; row != 64; ++row) {
    Assignment assignment;
    for (Variable variable = 1; variable <= 6; ++variable)
      assignment[variable] = row >> (variable - 1) & 1;
    table |= uint64_t(diagrams.evaluate(node, assignment) == always) << row;
  }
  return table;
}

TEST(Diagrams, AgreeWithTruthTables) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  Diagrams diagrams(plenty);
  std::vector<Function> pool{{never, 0}, {always, ~uint64_t(0)}};
  for (unsigned count = 0; count != 6; ++count) {
    Condition node = diagrams.addVariable();
    pool.push_back({node, tabulate(diagrams, node)});
  }
  std::map<uint64_t, Condition> canonical;
  for (unsigned round = 0; round != 2000; ++round) {
    Function test = pool[random() % pool.size()];
    Function high = pool[random() % pool.size()];
    Function low = pool[random() % pool.size()];
    Function made{diagrams.choose(test.node, high.node, low.node),
                  (test.table & high.table) | (~test.table & low.table)};
    ASSERT_EQ(tabulate(diagrams, made.node), made.table);
    ASSERT_EQ(canonical.try_emplace(made.table, made.node).first->second,
              made.node);

    Condition simpler = diagrams.simplify(made.node, high.node);
    ASSERT_EQ(tabulate(diagrams, simpler) & high.table,
              made.table & high.table);

    Condition projected = diagrams.exists(
        made.node, [](Variable variable) { return variable == 6; });
    uint64_t half = uint32_t(made.table | made.table >> 32);
    ASSERT_EQ(tabulate(diagrams, projected), half | half << 32);
    if (made.node != never)
      ASSERT_EQ(diagrams.evaluate(made.node, diagrams.pick(made.node)), always);
    pool.push_back(made);
  }
}

TEST(Diagrams, StopAtTheirLimit) {
  Diagrams diagrams(100);
  Condition parity = never;
  for (unsigned count = 0; count != 1000; ++count)
    parity = diagrams.choose(diagrams.addVariable(), diagrams.negate(parity),
                             parity);
  EXPECT_TRUE(diagrams.isExhausted());
}

TEST(Conditions, ThresholdsImplyEachOtherInAnyOrder) {
  Conditions conditions(plenty);
  Integer subject = conditions.addSymbol({});
  std::map<int64_t, Condition> tests;
  for (int64_t limit : {5, -3, 9, 0, 4, 7})
    tests[limit] = conditions.isAtMost(subject, conditions.makeInteger(limit));
  for (auto [lower, lowerTest] : tests)
    for (auto [upper, upperTest] : tests)
      EXPECT_EQ(conditions.butNot(lowerTest, upperTest) == never,
                lower <= upper);
}

TEST(Conditions, PickExactlyOneOfThoseThatHold) {
  Conditions conditions(plenty);
  Condition first = conditions.addFlag({}), second = conditions.addFlag({});
  llvm::SmallVector<Condition> candidates{first, second,
                                          conditions.both(first, second)};
  Condition any = never;
  for (auto [candidate, picked] :
       llvm::zip(candidates, conditions.pickOne(candidates))) {
    EXPECT_EQ(conditions.both(picked, any), never);
    EXPECT_EQ(conditions.exists(picked,
                                [](Variable variable) { return variable > 2; }),
              candidate);
    any = conditions.either(picked, any);
  }
  EXPECT_EQ(any, conditions.either(first, second));
}

TEST(Judge, NeedsIndependentSubjects) {
  Conditions conditions(plenty);
  auto judgeBoth = [&](const Subject &lhs, const Subject &rhs) {
    Condition first = conditions.addFlag(lhs);
    return judge(conditions, first, conditions.addFlag(rhs)).certainty;
  };
  EXPECT_EQ(judgeBoth({.roots = 1}, {.roots = 2}), Judgement::Certain);
  EXPECT_EQ(judgeBoth({.roots = 1}, {.roots = 1}), Judgement::Possible);
  EXPECT_EQ(
      judgeBoth({.roots = 1, .argument = 0}, {.roots = 1, .argument = 62}),
      Judgement::Certain);
  EXPECT_EQ(judgeBoth({.roots = 1}, {.isUncertain = true}),
            Judgement::Possible);
  EXPECT_EQ(judgeBoth({.isUncertain = true}, {.roots = 1}),
            Judgement::Possible);
}

} // namespace
} // namespace memlint::symbolic
