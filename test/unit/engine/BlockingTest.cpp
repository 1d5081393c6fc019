// A fault stands in the way of rewriting frees only if its rule says so.

#include "analyses/eligibility/FreeMachinery.h"
#include "analyses/fixes/frees/PlaceFrees.h"
#include "analyses/placing/UnitAnalysis.h"
#include "test/unit/parse/ParsedFile.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

class Blocking : public testing::Test {
protected:
  const BufferFacts &analyse(std::string text) {
    file.emplace(std::move(text));
    analysis.emplace(
        file->verified.at(0), [](auto &&...) { return nullptr; },
        Declarations());
    EXPECT_EQ(analysis->getFacts().ownership.faults.size(), 1U);
    return analysis->getFacts();
  }

  /// As if a checker whose rule blocks nothing had found the fault.
  void makeFaultHarmless() {
    auto &fault =
        const_cast<Fault &>(analysis->getFacts().ownership.faults.at(0));
    fault.code = Code::DeadAlloc;
    fault.blocksRewrites = false;
  }

  std::optional<ParsedFile> file;
  std::optional<UnitAnalysis> analysis;
};

std::string makeSettledBranch(const std::string &fault) {
  return R"(func.func @f() -> memref<f32> {
  %true = arith.constant true
  %b = memref.alloc() : memref<f32>
  )" + fault +
         R"(
  %a = memref.alloc() : memref<f32>
  %r = scf.if %true -> memref<f32> {
    scf.yield %a : memref<f32>
  } else {
    %copy = memref.alloc() : memref<f32>
    scf.yield %copy : memref<f32>
  }
  return %r : memref<f32>
})";
}

TEST_F(Blocking, ALeakKeepsFreesFromBeingSimplified) {
  const BufferFacts &facts = analyse(makeSettledBranch(""));
  EXPECT_EQ(findSettledBranches(facts).size(), 0U);
  makeFaultHarmless();
  EXPECT_EQ(findSettledBranches(facts).size(), 1U);
}

TEST_F(Blocking, ADoubleFreeKeepsFreesFromBeingSimplified) {
  std::string free = "memref.dealloc %b : memref<f32>\n";
  EXPECT_EQ(findSettledBranches(analyse(makeSettledBranch(free + free))).size(),
            0U);
}

TEST_F(Blocking, OnlyABlockingFaultAtAReturnKeepsFreesInPlace) {
  const BufferFacts &facts = analyse(R"(func.func @f(%c: i1) -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  scf.if %c {
    memref.dealloc %a : memref<f32>
  }
  return %a : memref<f32>
})");
  auto getRefusal = [&] {
    FixContext context;
    Editor editor(*analysis, context);
    return llvm::toString(replaceFrees(editor, Owners(facts),
                                       *facts.ownership.faults.at(0).buffer));
  };
  EXPECT_THAT(getRefusal(), testing::HasSubstr("before some returns only"));
  makeFaultHarmless();
  EXPECT_EQ(getRefusal(), "");
}

} // namespace
} // namespace memlint
