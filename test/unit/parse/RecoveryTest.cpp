#include "test/unit/parse/ParsedFile.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

/// The lines stand from line 3 on, between an alloc and its free.
ParsedFile parseLines(const std::string &lines) {
  return ParsedFile("func.func @f(%n: index, %c: i1) {\n"
                    "  %a = memref.alloc() : memref<4xf32>\n  " +
                    lines +
                    "\n  memref.dealloc %a : memref<4xf32>\n  return\n}");
}

bool keepsTheRest(const ParsedFile &parsed) {
  return !parsed.verified.empty() && parsed.findOp("memref.alloc") &&
         parsed.findOp("memref.dealloc") && parsed.findOp("func.return");
}

/// `{0}` counts the copies.
std::string repeat(const char *line, int count) {
  std::string lines;
  for (int index = 0; index < count; ++index)
    lines += llvm::formatv(false, line, index).str() + "\n  ";
  return lines;
}

TEST(Recovery, OneBadOpCostsOneOp) {
  for (const char *line :
       {"memref.lod %a[%n]",
        "oops",
        ")",
        "\u00a0",
        "%x",
        "%x =\n  %y = arith.constant true",
        "%x = 5",
        "memref.copy %a,\n  %y = arith.constant true",
        "%x = memref.",
        "%x = memref.load",
        "%x = memref.load %a[",
        "%x = memref.load %a[%n] :",
        "%x = memref.load %a[%n] : memref<4x",
        "%x = memref.load %a[%n] : memref<5xf32>",
        "%x = memref.load %a[] : memref<4xf32>",
        "%x = memref.load %b[%n] : memref<4xf32>",
        "%x = memref.load %a[%n] : !nowhere",
        "%x = memref.alloca( : memref<f32>",
        "%x = memref.alloca() {a = 1 : memref<f32>",
        "%x = arith.constant \"text",
        "%x, %y = arith.constant 1 : i32",
        "%n = arith.constant 1 : index",
        "\"memref.lod\"(%a) : (memref<4xf32>) -> ()",
        "call @nowhere() : () -> ()",
        "scf.for %i = %n to { arith.addi %i, %n : index }",
        "%x = scf.if %c -> i1 { scf.yeld %c : i1 } else { scf.yield %c : i1 }",
        "%x = arith.constant true loc(#nowhere)",
        "%x = arith.constant true;",
        "my.op(%n : index"}) {
    ParsedFile parsed = parseLines(line);
    EXPECT_THAT(parsed.findings,
                ElementsAre(testing::MatchesRegex("[234]: .*")))
        << line;
    EXPECT_TRUE(keepsTheRest(parsed)) << line;
  }
}

TEST(Recovery, EachBadOpGetsItsError) {
  for (const char *line :
       {"%x{0} = memref.lod %a[%n]", "%x{0} = memref.load %a[] : memref<4xf32>",
        "%x{0} = arith.addi %y{0}, %n : index", "call @g{0}() : () -> ()"}) {
    ParsedFile parsed = parseLines(repeat(line, 200));
    EXPECT_THAT(parsed.findings, SizeIs(200)) << line;
    EXPECT_TRUE(keepsTheRest(parsed)) << line;
  }
}

TEST(Recovery, OneBadValueIsNotReportedAtEveryUse) {
  ParsedFile undefined =
      parseLines(repeat("%x{0} = arith.addi %y, %n : index", 200));
  EXPECT_THAT(undefined.findings, SizeIs(1));
  EXPECT_TRUE(keepsTheRest(undefined));
  EXPECT_THAT(
      parseLines(
          repeat("scf.for %i = %y to %n step %n {{ arith.addi %y, %i : index }",
                 9))
          .findings,
      SizeIs(1));
  ParsedFile mistyped =
      parseLines(repeat("%x{0} = arith.addi %n, %n : i8", 200));
  EXPECT_THAT(mistyped.findings, SizeIs(3));
  EXPECT_TRUE(keepsTheRest(mistyped));
}

TEST(Recovery, UndefinedLocationsGetOneErrorAndHideNothing) {
  ParsedFile parsed(
      "func.func @f(%n: index loc(#a)) {\n" +
      repeat("%x{0} = memref.alloc() : memref<f32> loc(#l{0})", 200) +
      "memref.oops\n  return loc(#b)\n} loc(#c)");
  EXPECT_THAT(parsed.findings, ElementsAre(HasSubstr("never defined"),
                                           HasSubstr("memref.oops")));
  EXPECT_TRUE(parsed.findOp("memref.alloc"));
}

TEST(Recovery, AnyNumberOfOpsMayNeedAMissingDialect) {
  for (const char *line :
       {"%x{0} = arith.constant dense<0> : tensor<4x!my.int>",
        "%x{0} = arith.constant #my.number<1> : !my.int",
        "%x{0} = memref.alloca() : memref<4xi8, #my.layout, 1>"}) {
    ParsedFile parsed = parseLines(repeat(line, 500));
    EXPECT_THAT(parsed.findings, IsEmpty()) << line;
    EXPECT_TRUE(keepsTheRest(parsed)) << line;
  }
}

TEST(Recovery, SaysWhenItGivesUp) {
  ParsedFile parsed = parseLines(repeat("%x{0} = arith.constant 1 : i8\n"
                                        "%y{0} = arith.addi %x{0}, %x{0} : i1",
                                        100));
  EXPECT_THAT(parsed.findings,
              Contains(StartsWith("1: not analysed: too many")));
  EXPECT_THAT(parsed.verified, IsEmpty());
}

TEST(Recovery, GuessesNothingWhenABraceIsMissing) {
  ParsedFile parsed = parseLines("scf.for %i = %n to %n step %n {");
  EXPECT_THAT(parsed.findings, SizeIs(1));
  EXPECT_THAT(parsed.verified, IsEmpty());
}

TEST(Recovery, SuggestsTheOpThatWasMeant) {
  auto check = [](const char *line) { return parseLines(line).findings.at(0); };
  EXPECT_THAT(check("memref.dealoc %a"),
              EndsWith("did you mean 'memref.dealloc'?"));
  EXPECT_THAT(check("\"memref.cpy\"() : () -> ()"),
              EndsWith("did you mean 'memref.copy'?"));
  EXPECT_THAT(check("cal @f()"), EndsWith("did you mean 'call'?"));
  EXPECT_THAT(check("scf.if %c { call @f() }"),
              EndsWith("did you mean 'func.call'?"));
  EXPECT_THAT(check("memref.frobnicate %a"), Not(HasSubstr("did you mean")));
}

TEST(Recovery, OnlyItsDialectCanTellTwoSpellingsOfATypeApart) {
  auto check = [](const std::string &body) {
    return ParsedFile("func.func private @g(!my.ref) -> !my.ref\n"
                      "func.func @f(%a: !my.ref<0>) -> !my.ref {\n" +
                      body + "\n}")
        .findings;
  };
  EXPECT_THAT(check("return %a : !my.ref<0>"), IsEmpty());
  EXPECT_THAT(check("return %a : !my.ref"), IsEmpty());
  EXPECT_THAT(
      check("%r = call @g(%a) : (!my.ref<0>) -> !my.ref return %r : !my.ref"),
      IsEmpty());
  EXPECT_THAT(
      check("cf.br ^b(%a : !my.ref<0>) ^b(%b: !my.ref): return %b : !my.ref"),
      IsEmpty());
  EXPECT_THAT(check("return %a : !my.other"), Not(IsEmpty()));
  EXPECT_THAT(check("%b = my.make : !my.other return %b : !my.other"),
              Not(IsEmpty()));
}

} // namespace
} // namespace memlint
