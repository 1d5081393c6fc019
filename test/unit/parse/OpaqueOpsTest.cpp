#include "test/unit/parse/ParsedFile.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

ParsedFile parseBody(const std::string &body) {
  return ParsedFile("func.func @f(%a: memref<4xf32>, %n: index) {\n" + body +
                    "\n  return\n}");
}

/// The op's operands, as `%name: type`.
std::vector<std::string> getOperands(const ParsedFile &parsed,
                                     llvm::StringRef name) {
  std::vector<std::string> operands;
  for (mlir::Value value : parsed.findOp(name)->getOperands())
    operands.push_back(llvm::formatv(
        "{0}: {1}", parsed.getLast().getValueName(value), value.getType()));
  return operands;
}

TEST(OpaqueOps, KeepOperandsResultsAndRanges) {
  ParsedFile parsed = parseBody(R"(
  %r:2 = my.split %a[%n] by <fast> {unit, size = 4} : memref<4xf32> loc("m":1:2)
  memref.dealloc %r#1 : memref<2xf32>
  %v = my.view %r#1
      offset(%n) : memref<2xf32> to memref<1xf32>
  other.use %v)");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_THAT(parsed.unknownDialects, ElementsAre("my", "other"));
  EXPECT_THAT(getOperands(parsed, "my.view"),
              ElementsAre("%r#1: memref<2xf32>", "%n: index"));
  EXPECT_THAT(getOperands(parsed, "other.use"),
              ElementsAre("%v: memref<1xf32>"));

  const ParsedUnit &unit = parsed.getLast();
  mlir::Operation *split = parsed.findOp("my.split");
  EXPECT_TRUE(unit.isOpaque(split));
  EXPECT_FALSE(unit.isOpaque(parsed.findOp("memref.dealloc")));
  EXPECT_EQ(parsed.spell(unit.getNameRange(split)), "my.split");
  EXPECT_EQ(unit.getOrigin(split), (Origin{"m", 1, 2}));
  EXPECT_EQ(unit.getUseRanges(split->getResult(1)).size(), 2U);
  EXPECT_EQ(parsed.spell(unit.getOpRange(parsed.findOp("other.use"))),
            "other.use %v");
}

TEST(OpaqueOps, NewNamesBecomeRegionArguments) {
  ParsedFile parsed = parseBody(R"(
  my.loop (%i = 0 to %n) {
    %x = memref.load %a[%i] : memref<4xf32>
    yield %x
  } else { my.stop })");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_THAT(getOperands(parsed, "my.loop"), ElementsAre("%n: index"));
  EXPECT_THAT(getOperands(parsed, "memref.load"),
              ElementsAre("%a: memref<4xf32>", "%i: index"));
  EXPECT_THAT(getOperands(parsed, "my.yield"), ElementsAre("%x: f32"));
}

TEST(OpaqueOps, AnIsolatedRegionMayReuseNames) {
  ParsedFile parsed = parseBody(R"(
  my.launch args(%n = %a) {
    %a = memref.alloc() : memref<8xi8>
    memref.dealloc %n : memref<4xf32>
    my.use %a
  })");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_THAT(getOperands(parsed, "my.use"), ElementsAre("%a: memref<8xi8>"));
  EXPECT_THAT(getOperands(parsed, "memref.dealloc"),
              ElementsAre("%n: memref<4xf32>"));
}

TEST(OpaqueOps, RegionsMayShareArguments) {
  ParsedFile parsed = parseBody(R"(
  my.while(%it = %n) cond {
    %c = my.compare %it < %n : i1
    %b = memref.alloc(%it) : memref<?xf32>
  } do {
    my.step %it
  })");
  ASSERT_THAT(parsed.findings, IsEmpty());
  mlir::Operation *step = parsed.findOp("my.step");
  EXPECT_EQ(step->getOperand(0), step->getBlock()->getArgument(0));
  EXPECT_NE(parsed.findOp("memref.alloc"), nullptr);
}

TEST(OpaqueOps, MayBeFunctionsAndBranches) {
  ParsedFile parsed(R"(func.func @caller() { call @g() : () -> () return }
my.func public @g(%a: memref<4xf32>) -> i1 attributes {pure} {
  my.branch %a, ^left, ^right(%a : memref<4xf32>)
^left:
  func.call @caller() : () -> ()
  return
^right(%b: memref<4xf32>):
  memref.dealloc %b : memref<4xf32>
  func.return
})");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_EQ(parsed.verified.size(), 2U);
  EXPECT_EQ(parsed.findOp("my.branch")->getNumSuccessors(), 2U);
}

TEST(OpaqueOps, StandOnOneLine) {
  ParsedFile parsed(
      "func.func @f(%c: i1) { %a = my.make : memref<f32> my.use %a scf.if %c "
      "{ my.stop } memref.dealloc %a : memref<f32> my.use %c return }");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_THAT(getOperands(parsed, "my.use"), ElementsAre("%a: memref<f32>"));
  EXPECT_NE(parsed.findOp("my.stop"), nullptr);
}

TEST(OpaqueOps, UnknownTypesAndAttributesKeepTheirText) {
  ParsedFile parsed = parseBody(R"(
  %b = memref.alloc() : memref<4x!my.cell<2>, #my.space<"near">>
  %v = vector.broadcast %n : index to vector<4xindex>
  %p = ub.poison : vector<4x!my.cell<2>>
  memref.dealloc %b : memref<4x!my.cell<2>, #my.space<"near">>)");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_THAT(getOperands(parsed, "memref.dealloc"),
              ElementsAre(R"(%b: memref<4x!my.cell<2>, #my.space<"near">>)"));
}

TEST(OpaqueOps, UnknownDialectsMayHaveResources) {
  EXPECT_THAT(ParsedFile(R"({-# dialect_resources: { my: { a: "0x04" } } #-})")
                  .findings,
              IsEmpty());
}

TEST(OpaqueOps, KnownOpsMayRelyOnUnknownOnes) {
  EXPECT_THAT(parseBody(R"(
  my.loop %i {
    %x = affine.load %a[%i] : memref<4xf32>
    %t = my.make : !my.float
    %sum = arith.addf %t, %t : !my.float
    %m = my.make : !my.buffer
    %y = memref.load %m[%i] : !my.buffer
    %l = memref.alloc() : memref<4xi8, #my.layout, "near">
    %k = arith.constant dense<0> : tensor<4x!my.int>
    %s = memref.alloc() : memref<4xi8, #my.layout>
    %c = memref.cast %s : memref<4xi8, #my.layout> to memref<4xi8>
    scf.yield %x : f32
  }
  test.copy(%a, %a) : (memref<4xf32>, memref<4xf32>))")
                  .findings,
              IsEmpty());
}

TEST(OpaqueOps, ProjectsMayExtendTheTransformDialect) {
  auto check = [](const std::string &op) {
    return ParsedFile("transform.sequence failures(propagate) {\n"
                      "^bb0(%a: !transform.any_op):\n" +
                      op + " %a : !transform.any_op\n}");
  };
  EXPECT_THAT(check("transform.my.tile").unknownDialects,
              ElementsAre("transform.my"));
  EXPECT_THAT(check("transform.structured.tilt").findings,
              ElementsAre(HasSubstr("is unknown")));
}

TEST(OpaqueOps, ABrokenOpBesideThemCostsOnlyItself) {
  ParsedFile parsed = parseBody(R"(  my.use %a
  %b = memref.alloc() aligned 64 : memref<4xf32>
  %x = memref.load %a[] : memref<4xf32>
  memref.dealloc %b : memref<4xf32>)");
  EXPECT_THAT(parsed.findings, ElementsAre("3: expected ':'",
                                           StartsWith("4: 'memref.load' op")));
  EXPECT_THAT(getOperands(parsed, "memref.dealloc"),
              ElementsAre("%b: memref<4xf32>"));
}

TEST(OpaqueOps, MistakesInKnownOpsAreStillErrors) {
  auto check = [](const std::string &op) {
    return parseBody("  %v = my.make\n  my.region {\n    " + op + "\n  }")
        .findings;
  };
  EXPECT_THAT(check("memref.dealoc %a : memref<4xf32>"),
              ElementsAre(StartsWith("4: custom op 'memref.dealoc' is unk")));
  EXPECT_THAT(check("memref.dealloc %nowhere : memref<4xf32>"),
              ElementsAre("4: use of undeclared SSA value name"));
  EXPECT_THAT(check("%x = memref.load %a[] : memref<4xf32>"),
              ElementsAre(StartsWith("4: 'memref.load' op incorrect number")));
  EXPECT_THAT(
      check("%x = math.absf %v : f32 %y = math.absi %v : i32"),
      ElementsAre(StartsWith("4: use of value '%v' expects different")));
}

} // namespace
} // namespace memlint
