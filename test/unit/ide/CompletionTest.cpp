#include "analyses/ide/Completion.h"

#include "test/unit/ide/Sample.h"

namespace memlint::ide {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

/// What each item inserts, for a line in the last function.
std::vector<std::string> completeLine(const std::string &line) {
  Sample sample(R"(
#one = 1 : i32
!word = i32
func.func @broken() { arith.oops }
module @inner {
  func.func private @deep()
}
func.func @f(%x: i32) {
  %y = arith.addi %x, %x : i32
  cf.br ^next
^next:
  )" + line + "\n  return\n}");
  std::vector<std::string> texts;
  for (const Completion &item : complete(sample.document, sample.cursor))
    texts.push_back(item.insertText.empty() ? item.label : item.insertText);
  return texts;
}

TEST(Completion, OffersDialectsAndOpsAlsoInsideAWord) {
  EXPECT_THAT(completeLine("|"), IsSupersetOf({"memref", "return"}));
  EXPECT_THAT(completeLine("%z = mem|"), Contains("memref"));
  EXPECT_THAT(completeLine("%z = memref.|"), Contains("alloc"));
  EXPECT_THAT(completeLine("%z = memref.al|"), Contains("alloc"));
}

TEST(Completion, WorksInAnotherReleasesSpelling) {
  EXPECT_THAT(
      completeLine("%m = memref.alloc() alignment = 8 : memref<4xi32>\n"
                   "linalg.map outs(%m : memref<4xi32>) () { linalg.yield %|"
                   " : i32 }"),
      UnorderedElementsAre("x", "y", "m"));
}

TEST(Completion, OffersValuesAndBlocksWithOneSigil) {
  EXPECT_THAT(completeLine("%z = arith.addi |"),
              UnorderedElementsAre("%x", "%y"));
  EXPECT_THAT(completeLine("%z = arith.addi %|"),
              UnorderedElementsAre("x", "y"));
  EXPECT_THAT(completeLine("cf.br ^ne|"), UnorderedElementsAre("next"));
}

TEST(Completion, OffersTypesAttributesAndKeywords) {
  EXPECT_THAT(completeLine("%z = arith.addi %x, %x : |"),
              IsSupersetOf({"index", "!word"}));
  EXPECT_THAT(completeLine("%z = arith.constant #|"), Contains("one"));
  EXPECT_THAT(completeLine("%z = arith.cmpi |"), Contains("slt"));
}

TEST(Completion, OffersTheSymbolsInScope) {
  EXPECT_THAT(completeLine("call @|"),
              UnorderedElementsAre("broken", "inner", "f"));
  EXPECT_THAT(completeLine("call @inner::@d|"), UnorderedElementsAre("deep"));
}

TEST(Completion, GoesOnAfterAnUnknownOp) {
  EXPECT_THAT(completeLine("%t = acme.go fast : i32\n  %z = arith.addi %|"),
              IsSupersetOf({"t", "x"}));
}

TEST(Completion, IsQuietInCommentsAndStrings) {
  EXPECT_THAT(completeLine("// call @|"), IsEmpty());
  EXPECT_THAT(completeLine("cf.assert %c, \"mail @|"), IsEmpty());
}

} // namespace
} // namespace memlint::ide
