#include "analyses/ide/Annotations.h"

#include "test/unit/ide/Sample.h"

namespace memlint::ide {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each hint after the number of its line, for the marked range or all the
/// text.
std::vector<std::string> hints(llvm::StringRef marked) {
  Sample sample(marked);
  const SourceText &text = sample.document.getSource().getText();
  sample.ranges.push_back({0, text.size()});
  std::vector<std::string> shown;
  for (const InlayHint &hint : getInlayHints(sample.document, sample.ranges[0]))
    shown.push_back(std::to_string(text.getLine(hint.position) + 1) + ": " +
                    hint.label);
  return shown;
}

constexpr llvm::StringLiteral twoBuffers = R"(func.func @f(%i: index, %x: f32) {
  %a = memref.alloc() : memref<1024xf32>
  memref.store %x, %a[%i] : memref<1024xf32>
  %b = memref.alloc() : memref<512xf32>
  %v = memref.cast %b : memref<512xf32> to memref<?xf32>
  memref.store %x, %v[%i] : memref<?xf32>
  memref.dealloc %a : memref<1024xf32>
  memref.dealloc %b : memref<512xf32>
  return
})";

TEST(InlayHints, GiveSizesAndLastUsesThroughAliases) {
  EXPECT_THAT(hints(twoBuffers), ElementsAre("2: 4 KiB", "3: last use of %a",
                                             "4: 2 KiB", "6: last use of %b"));
}

TEST(InlayHints, PutALastUseInALoopAtItsEnd) {
  EXPECT_THAT(hints(R"(func.func @f(%n: index) {
  %a = memref.alloc(%n) : memref<?xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %n to %n step %n {
    memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  }
  return
})"),
              ElementsAre("6: last use of %a, %b"));
}

TEST(InlayHints, ClaimNoLastUseOfABufferThatLivesOn) {
  EXPECT_THAT(hints(R"(func.func @f(%n: index) -> memref<?xf32> {
  %a = memref.alloc(%n) : memref<?xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  acme.keep %b
  return %a : memref<?xf32>
})"),
              IsEmpty());
}

TEST(InlayHints, StayInTheirRange) {
  EXPECT_THAT(hints(R"(func.func @f() {
  %a = memref.alloca() : memref<1xi8>
«  %b = memref.alloca() : memref<2xi8>
»  %c = memref.alloca() : memref<3xi8>
  return
})"),
              ElementsAre("3: 2 B"));
}

TEST(MemoryLenses, FollowEdits) {
  Sample sample("func.func private @none()\n" + twoBuffers.str());
  MemoryLenses lenses;
  MemoryLens expected{
      {26, 35}, "2 buffers, peak 6 KiB, planned 4 KiB", "Apply arena plan"};
  EXPECT_THAT(lenses.get(sample.document), ElementsAre(expected));

  sample.document.edit({{0, 0}, "\n\n"});
  expected.range = {28, 37};
  EXPECT_THAT(lenses.get(sample.document), ElementsAre(expected));

  auto end = static_cast<Offset>(sample.text.find("return") + 2);
  sample.document.edit({{end, end}, "%c = memref.alloc(%i) : memref<?xi8>\n"});
  expected.summary = "3 buffers (1 skipped), peak unknown";
  EXPECT_THAT(lenses.get(sample.document), ElementsAre(expected));
}

TEST(MemoryLenses, OfferNoPlanWithoutEligibleBuffers) {
  Sample sample(R"(«func.func» @f() -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  return %a : memref<4xf32>
})");
  EXPECT_THAT(MemoryLenses().get(sample.document),
              ElementsAre(MemoryLens{
                  sample.ranges[0],
                  "1 buffer, none eligible for an arena, peak 16 B", ""}));
}

} // namespace
} // namespace memlint::ide
