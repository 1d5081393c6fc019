#include "analyses/symbolic/Fixpoint.h"
#include "analyses/symbolic/Trace.h"
#include "test/unit/checks/AnalysedModule.h"

namespace memlint::symbolic {
namespace {

constexpr uint64_t plenty = 1'000'000;

TEST(Heap, SaysWhenAChoiceOfObjectsDangles) {
  Conditions conditions(plenty);
  Heap heap(conditions);
  Pointer first = heap.create(Storage::Heap, 0, always);
  Pointer second = heap.create(Storage::Heap, 1, always);
  Condition picksFirst = conditions.addFlag({}), frees = conditions.addFlag({});
  Pointer either = conditions.choose(picksFirst, first, second);
  EXPECT_EQ(toString(conditions, either), "(v1 ? #1 : #0)");
  EXPECT_EQ(heap.isDangling(either), never);

  Heap::Checkpoint start = heap.getCheckpoint();
  heap.raise(*heap.getId(first), field::freed, frees);
  EXPECT_EQ(heap.isDangling(either), conditions.both(picksFirst, frees));
  EXPECT_EQ(heap.haveSameAddress(either, first, [] { return false; }),
            picksFirst);
  EXPECT_EQ(heap.getChanges(start).size(), 1U);

  heap.rollBack(start);
  EXPECT_EQ(heap.isDangling(either), never);
}

TEST(Heap, HandsAnObjectsFlagsToTheOneThatTakesItsPlace) {
  Conditions conditions(plenty);
  Heap heap(conditions);
  Field own = heap.addFlag("own", Tracking::Growing);
  Pointer first = heap.create(Storage::Heap, 0, always);
  Pointer second = heap.create(Storage::Heap, 1, always);
  Condition picksFirst = conditions.addFlag({});
  heap.raise(*heap.getId(first), own, always);

  Pointer merged = heap.merge(conditions.choose(picksFirst, first, second), 0);
  ASSERT_TRUE(heap.getId(merged));
  EXPECT_EQ(heap.read(*heap.getId(merged), own), picksFirst);
  EXPECT_EQ(heap.resolve(first), conditions.choose(picksFirst, merged, first));
}

TEST(Fixpoint, KeepsAFlagAndTheBufferThatItOwnsRelated) {
  inspectLast("func.func @f() { return }", [](const BufferFacts &facts) {
    Machine machine(facts.timeline, facts.model, facts.aliases, {});
    Pointer borrowed = machine.define({}, Storage::Argument, always);
    Fixpoint fixpoint(machine, {always, {borrowed, never}},
                      machine.heap.getCheckpoint());

    // Each iteration hands on a new buffer, which it owns.
    llvm::SmallVector<Node> carried;
    unsigned passes = 0;
    do {
      ASSERT_LT(++passes, 5U);
      carried = fixpoint.install();
    } while (fixpoint.extend(
        {always, {machine.define({}, Storage::Heap, always), always}}));

    EXPECT_EQ(passes, 2U);
    Condition isOnHeap = machine.heap.gather(carried[0], [&](ObjectId id) {
      return machine.heap.hasStorage(id, Storage::Heap);
    });
    EXPECT_FALSE(machine.conditions.isLeaf(isOnHeap));
    EXPECT_EQ(isOnHeap, carried[1]);
  });
}

} // namespace
} // namespace memlint::symbolic
