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
  for (const Completion &item : complete(sample.document, sample.cursor).items)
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
      UnorderedElementsAre("%x", "%y", "%m"));
}

TEST(Completion, OffersValuesAndBlocksWithOneSigil) {
  EXPECT_THAT(completeLine("%z = arith.addi |"),
              UnorderedElementsAre("%x", "%y"));
  EXPECT_THAT(completeLine("%z = arith.addi %|"),
              UnorderedElementsAre("%x", "%y"));
  EXPECT_THAT(completeLine("cf.br ^ne|"), UnorderedElementsAre("^next"));
}

TEST(Completion, OffersTypesAttributesAndKeywords) {
  EXPECT_THAT(completeLine("%z = arith.addi %x, %x : |"),
              IsSupersetOf({"index", "!word"}));
  EXPECT_THAT(completeLine("%z = arith.constant #|"), Contains("one"));
  EXPECT_THAT(completeLine("%z = arith.cmpi |"), Contains("slt"));
}

TEST(Completion, OffersTheSymbolsInScope) {
  EXPECT_THAT(completeLine("call @|"), UnorderedElementsAre("@broken", "@f"));
  EXPECT_THAT(completeLine("acme.launch @inner::@d|"),
              UnorderedElementsAre("@deep"));
}

TEST(Completion, GoesOnAfterAnUnknownOp) {
  EXPECT_THAT(completeLine("%t = acme.go fast : i32\n  %z = arith.addi %|"),
              IsSupersetOf({"%t", "%x"}));
}

TEST(Completion, WorksInsideAnUnknownOp) {
  EXPECT_THAT(completeLine("%t = acme.go fast %|"),
              UnorderedElementsAre("%x", "%y"));
  EXPECT_THAT(completeLine("acme.loop %i = %x {\n  %k = acme.in\n}\n"
                           "acme.loop %j = %x {\n  acme.use(|)\n}"),
              UnorderedElementsAre("%x", "%y", "%j"));
  EXPECT_THAT(completeLine("%t = acme.go %x : |"), Contains("index"));
  EXPECT_THAT(completeLine("acme.go #|"), Contains("one"));
}

TEST(Completion, WorksBelowAHalfTypedLine) {
  for (std::string broken : {"%h = arith.addi %x,\n  ",
                             "%h = memref.alloc(\n  ", "%h = arith.oops\n  "}) {
    SCOPED_TRACE(broken);
    EXPECT_THAT(completeLine(broken + "%z = arith.addi %|"),
                IsSupersetOf({"%h", "%x"}));
    EXPECT_THAT(completeLine(broken + "%z = memref.|"), Contains("alloc"));
    EXPECT_THAT(completeLine(broken + "%z = arith.cmpi |"), Contains("slt"));
  }
}

TEST(Completion, OffersWhatFitsThePlace) {
  std::string head = "%m = memref.alloc() : memref<4xi32>\n"
                     "%i = arith.constant 0 : index\n";
  EXPECT_THAT(completeLine(head + "memref.dealloc |"),
              UnorderedElementsAre("%m"));
  EXPECT_THAT(completeLine(head + "memref.store %x, %|"),
              UnorderedElementsAre("%m"));
  EXPECT_THAT(completeLine(head + "memref.store %x, %m[%|]"),
              UnorderedElementsAre("%i"));
  EXPECT_THAT(completeLine("func.call |"),
              UnorderedElementsAre("@broken", "@f"));
  EXPECT_THAT(completeLine("%r:2 = arith.addui_extended %x, %x : i32, i1\n"
                           "cf.assert %r#|"),
              UnorderedElementsAre("%r#1"));
}

TEST(Completion, ReplacesAllThatWasTyped) {
  for (const char *line :
       {"arith.addi «%c-|»", "call «@rt.in|»it", "cf.br «^a.|»",
        "%z = llvm.«intr.sq|»", "%z = arith.constant 1 : «ind|»"}) {
    Sample sample(std::string("func.func @f() {\n  ") + line + "\n}");
    EXPECT_EQ(complete(sample.document, sample.cursor).range, sample.ranges[0])
        << line;
  }
}

TEST(Completion, GuessesNoValueAfterAMereTrigger) {
  Sample sample("func.func @f(%x: i1) {\n  acme.go %x,|\n}");
  EXPECT_THAT(complete(sample.document, sample.cursor, false).items, IsEmpty());
  EXPECT_EQ(complete(sample.document, sample.cursor).items.size(), 1U);
}

TEST(Completion, IsQuietInCommentsAndStrings) {
  EXPECT_THAT(completeLine("// call @|"), IsEmpty());
  EXPECT_THAT(completeLine("cf.assert %c, \"mail @|"), IsEmpty());
}

} // namespace
} // namespace memlint::ide
