#include "analyses/ide/Navigation.h"

#include "test/unit/ide/Sample.h"

namespace memlint::ide {
namespace {

using llvm::StringRef;
using testing::HasSubstr;

void expectReferences(StringRef marked) {
  Sample sample(marked);
  EXPECT_EQ(sample.mark(findReferences(sample.document, sample.cursor)),
            sample.mark(sample.ranges));
}

/// Also with an error at the end of the last function.
void expectReferencesEvenIfBroken(StringRef marked) {
  expectReferences(marked);
  std::string broken = marked.str();
  expectReferences(broken.insert(broken.rfind('}'), "\n  arith.oops\n"));
}

void expectDefinition(StringRef marked) {
  Sample sample(marked);
  std::vector<TextRange> found;
  if (auto definition = findDefinition(sample.document, sample.cursor))
    found.push_back(*definition);
  EXPECT_EQ(sample.mark(found), sample.mark(sample.ranges));
}

/// The new text, or the refusal.
std::string renamed(StringRef marked, StringRef name) {
  Sample sample(marked);
  auto edits = rename(sample.document, sample.cursor, name);
  return edits ? applyEdits(sample.text, *edits)
               : llvm::toString(edits.takeError());
}

TEST(References, KeepLoopsWithTheSameNamesApart) {
  expectReferencesEvenIfBroken(R"(
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %x = arith.addi %i, %i : index
  }
  scf.for «%i» = %n to %n step %n {
    %x = arith.addi «%|i», %n : index
  }
  return
})");
  expectReferencesEvenIfBroken(R"(
func.func @f(%c: i1) {
  scf.if %c {
    «%x|» = arith.constant 1 : i32
    %y = arith.addi «%x», «%x» : i32
  } else {
    %x = arith.constant 2 : i32
  }
  %x = arith.constant 3 : i32
  return
})");
}

TEST(References, FindAUseAboveItsDefinition) {
  expectReferencesEvenIfBroken(R"(
func.func @f() -> i32 {
  cf.br ^b
^a:
  return «|%x» : i32
^b:
  «%x» = arith.constant 1 : i32
  cf.br ^a
})");
}

TEST(References, FindBlocksAndTheirArguments) {
  expectReferencesEvenIfBroken(R"(
func.func @f(%c: i1) {
  cf.cond_br %c, «^|a»(%c : i1), ^b
«^a»(%x: i1):
  cf.br «^a»(%x : i1)
^b:
  return
})");
  expectReferencesEvenIfBroken(R"(
func.func @f(%c: i1) {
  cf.br ^a(%c : i1)
^a(«%x»: i1):
  cf.br ^a(«%|x» : i1)
})");
}

TEST(References, TakeAResultGroupAsOneName) {
  expectReferencesEvenIfBroken(R"(
func.func @f(%a: i32) -> i32 {
  «%r»:2 = arith.mulsi_extended %a, %a : i32
  %s = arith.addi «%r»#0, «%r»#|1 : i32
  return %s : i32
})");
}

TEST(References, FindEachMentionInAnAffineIndex) {
  expectReferences(R"(
func.func @f(%m: memref<?xf32>, «%|i»: index) {
  %x = affine.load %m[«%i» + «%i»] : memref<?xf32>
  return
})");
}

TEST(References, OfAnOpAreThoseOfItsResults) {
  expectReferences(R"(
func.func @f() -> i32 {
  «%x» = arith.con|stant 1 : i32
  return «%x» : i32
})");
}

TEST(References, WorkAroundUnknownOps) {
  expectReferences(R"(
func.func @f(«%a»: memref<4xf32>) {
  %t = acme.launch on <grid> («%|a») {
    acme.touch «%a» with [1, 2]
  }
  return
})");
}

TEST(References, FollowASymbolAcrossFunctionsButNotModulesOrSections) {
  expectReferencesEvenIfBroken(R"(
func.func private @f()
// -----
module @other {
  func.func private @f()
}
func.func private «@f»()
func.func @g() {
  // @f
  call «@|f»() {note = "@f"} : () -> ()
  return
}
func.func @h() {
  call «@f»() : () -> ()
  return
})");
}

TEST(References, FollowAliasesAndCanLeaveOutTheDefinition) {
  Sample sample(R"(
!t = i32
func.func private @f(«!|t») -> «!t»
func.func private @g(«!t»)
)");
  EXPECT_EQ(findReferences(sample.document, sample.cursor, false),
            sample.ranges);
}

TEST(Definition, OfASymbolIsItsOp) {
  expectDefinition(R"(
module @m {
  «func.func» private @f()
}
func.func private @f() attributes {other = @m::@|f})");
  expectDefinition(R"(
spirv.module Logical GLSL450 {
  «spirv.func» @f() "None" {
    spirv.FunctionCall @|f() : () -> ()
    spirv.Return
  }
})");
}

TEST(Definition, IsFoundInABrokenFunctionHoweverItIsLaidOut) {
  expectDefinition(R"(
func.func @f(%n: index) {
  «%a»,
  %b
    = scf.for %i = %n to %n step %n iter_args(
      %x = %n,
      %y = %n) -> (index, index) {
    scf.yield %x, %y : index, index
  }
  arith.oops %|a
})");
  expectDefinition(R"(
func.func @f(%n: index) {
  scf.for «%|i» = %n to %n step %n {
  }
  arith.oops
})");
}

TEST(Definition, OfAnAliasMayComeLast) {
  expectDefinition("func.func private @f() loc(#|l)\n«#l» = loc(unknown)");
}

TEST(Definition, IsMissingWhereThereIsNone) {
  expectDefinition("func.func @f() {\n  return %|x : i32\n}");
  expectDefinition("func.func @f() {\n  call @|g() : () -> ()\n  return\n}");
  expectDefinition("func.func @f(%x: i1) {\n  // %|x\n  return\n}");
  expectDefinition("|");
}

TEST(Highlights, FollowABuffersAliases) {
  Sample sample(R"(
func.func @f(%c: i1) {
  «%a» = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  «%v» = memref.cast «%a» : memref<4xf32> to memref<?xf32>
  memref.dealloc «%|v» : memref<?xf32>
  memref.dealloc %b : memref<4xf32>
  return
})");
  using enum Highlight::Kind;
  const std::vector<TextRange> &at = sample.ranges;
  EXPECT_EQ(findHighlights(sample.document, sample.cursor),
            (std::vector<Highlight>{
                {at[0], Text}, {at[1], Write}, {at[2], Text}, {at[3], Read}}));
}

TEST(Rename, ChangesAValueWithOrWithoutItsSigil) {
  StringRef before = "func.func @f(%|a: i1) -> i1 { return %a : i1 }";
  StringRef after = "func.func @f(%flag: i1) -> i1 { return %flag : i1 }";
  EXPECT_EQ(renamed(before, "flag"), after);
  EXPECT_EQ(renamed(before, "%flag"), after);
  EXPECT_THAT(renamed(before, "1a"), HasSubstr("not a valid name"));
  EXPECT_THAT(renamed(before, "a b"), HasSubstr("not a valid name"));
  EXPECT_THAT(renamed(before, ""), HasSubstr("not a valid name"));
}

TEST(Rename, RefusesOnlyARealClash) {
  StringRef loops = R"(func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {}
  scf.for %|j = %n to %n step %n {}
  return
})";
  EXPECT_THAT(renamed(loops, "i"), testing::Not(HasSubstr("%j")));
  EXPECT_THAT(renamed(loops, "i"), HasSubstr("scf.for %i"));
  EXPECT_EQ(renamed(loops, "n"), "'%n' is already in use here");
}

TEST(Rename, RefusesAClashThatTheParserReadsPast) {
  EXPECT_EQ(renamed("func.func @f(%n: index) {\n  %|a = arith.constant true\n"
                    "  my.use %a\n  return\n}",
                    "n"),
            "'%n' is already in use here");
}

TEST(Rename, RefusesWhenAStrayBraceCutsOffSomeUses) {
  std::string function = "func.func @f(%|c: i1) {\n  scf.if %c\n  }\n"
                         "  cf.assert %c, \"\"\n  return\n}\n";
  for (const std::string &text : {function, "module {\n" + function + "}"})
    EXPECT_THAT(renamed(text, "k"), HasSubstr("balance the braces"));
  EXPECT_EQ(
      renamed("my.unit @a(%|c: i1) {\n  my.op\n}\nmy.extern @b(%c: i1)", "k"),
      "my.unit @a(%k: i1) {\n  my.op\n}\nmy.extern @b(%c: i1)");
}

TEST(Rename, ChangesABlock) {
  EXPECT_EQ(renamed("func.func @f() {\n  cf.br ^|a\n^a:\n  return\n}", "exit"),
            "func.func @f() {\n  cf.br ^exit\n^exit:\n  return\n}");
}

TEST(Rename, ChangesASymbolAndQuotesItIfNeedBe) {
  StringRef text = "func.func private @|f()\n"
                   "func.func private @g() attributes {to = @f}";
  EXPECT_EQ(renamed(text, "a b"),
            "func.func private @\"a b\"()\n"
            "func.func private @g() attributes {to = @\"a b\"}");
  EXPECT_EQ(renamed(text, "g"), "'@g' is already defined");
}

TEST(Rename, ChangesASymbolInTheGenericForm) {
  EXPECT_EQ(
      renamed("\"builtin.module\"() <{sym_name = \"m\"}> ({^a:}) : () -> ()\n"
              "func.func private @g() attributes {to = @|m}",
              "n"),
      "\"builtin.module\"() <{sym_name = \"n\"}> ({^a:}) : () -> ()\n"
      "func.func private @g() attributes {to = @n}");
}

TEST(Rename, ChangesAnAlias) {
  StringRef text = "!t = i32\nfunc.func private @f(!|t)";
  EXPECT_EQ(renamed(text, "word"), "!word = i32\nfunc.func private @f(!word)");
  EXPECT_THAT(renamed(text, "a.b"), HasSubstr("not a valid name"));
}

TEST(Rename, IsPreparedWithoutTheSigilAndNotOnAnOp) {
  Sample symbol("func.func private @\"«a |b»\"()");
  EXPECT_EQ(llvm::cantFail(prepareRename(symbol.document, symbol.cursor)),
            symbol.ranges[0]);
  Sample op("func.fu|nc private @f()");
  EXPECT_THAT(llvm::toString(prepareRename(op.document, op.cursor).takeError()),
              HasSubstr("can be renamed"));
}

} // namespace
} // namespace memlint::ide
