#include "test/unit/checks/AnalysedModule.h"

using testing::ElementsAre;

namespace memlint {
namespace {

TEST(AliasGraph, GroupsOnlyTheBuffersThatShareAFree) {
  inspectLast(R"(
    func.func @f(%c: i1) {
      %a = memref.alloc() : memref<4xf32>
      %b = memref.alloc() : memref<4xf32>
      %d = memref.alloc() : memref<4xf32>
      %x = arith.select %c, %a, %b : memref<4xf32>
      %y = arith.select %c, %b, %d : memref<4xf32>
      memref.copy %y, %y : memref<4xf32> to memref<4xf32>
      memref.dealloc %x : memref<4xf32>
      return
    })",
              [](const BufferFacts &facts) {
                llvm::ArrayRef<Buffer> all = facts.aliases.getBuffers();
                ASSERT_EQ(all.size(), 3U);
                EXPECT_EQ(all[0].group, all[1].group);
                EXPECT_NE(all[1].group, all[2].group);
                EXPECT_EQ(all[0].reach.read, nullptr);
                EXPECT_EQ(all[2].reach.read, facts.timeline.getOps()[5]);
                EXPECT_THAT(facts.aliases.getOrigins(
                                facts.timeline.getOps()[4]->getResult(0)),
                            ElementsAre(&all[1], &all[2]));
              });
}

TEST(AliasGraph, FollowsABufferRoundALoopAndThroughAContainer) {
  inspectLast(R"(
    func.func @f(%in: memref<4xf32>, %n: index) -> memref<4xf32> {
      %slot = memref.alloca() : memref<memref<4xf32>>
      %last = scf.for %i = %n to %n step %n iter_args(%old = %in) -> memref<4xf32> {
        %new = memref.alloc() : memref<4xf32>
        scf.yield %new : memref<4xf32>
      }
      memref.store %last, %slot[] : memref<memref<4xf32>>
      %out = memref.load %slot[] : memref<memref<4xf32>>
      return %out : memref<4xf32>
    })",
              [](const BufferFacts &facts) {
                llvm::ArrayRef<Buffer> all = facts.aliases.getBuffers();
                ASSERT_EQ(all.size(), 3U);
                EXPECT_NE(all[0].reach.returned, nullptr);
                EXPECT_EQ(all[1].reach.returned, nullptr);
                EXPECT_NE(all[2].reach.returned, nullptr);
                EXPECT_TRUE(facts.isLoopCarried(all[2]));
              });
}

} // namespace
} // namespace memlint
