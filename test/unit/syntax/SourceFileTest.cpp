#include "analyses/syntax/SourceFile.h"

#include "analyses/syntax/ExpectedErrors.h"
#include "analyses/syntax/Scanner.h"
#include "test/fuzz/Describe.h"

#include <gmock/gmock.h>
#include <random>

namespace memlint {
namespace {

using testing::ElementsAre;

std::vector<std::string> getSymbols(const SourceFile &file) {
  std::vector<std::string> symbols;
  for (const Unit &unit : file.getUnits())
    if (unit.kind == UnitKind::Ops)
      symbols.push_back(unit.symbol.str());
  return symbols;
}

SourceFile replace(const SourceFile &file, llvm::StringRef from,
                   const std::string &to) {
  Offset begin = file.getText().str().find(from);
  return file.withEdit({{begin, Offset(begin + from.size())}, to});
}

/// The symbols whose keys the replacement changes.
std::vector<std::string> findChanged(const SourceFile &file,
                                     llvm::StringRef from,
                                     const std::string &to) {
  SourceFile edited = replace(file, from, to);
  std::vector<std::string> changed;
  for (const Unit &unit : edited.getUnits())
    if (unit.kind == UnitKind::Ops &&
        llvm::none_of(file.getUnits(),
                      [&](const Unit &old) { return old.key == unit.key; }))
      changed.push_back(unit.symbol.str());
  return changed;
}

constexpr const char *program = R"(#map = affine_map<(d0) -> (d0 + 1)>
!buffer = memref<4xf32, #map>
module attributes {version = 1} {
  func.func @a(%b: !buffer) {
    %one = arith.constant 1 : i32
    return
  }
  // memlint: ignore[dead-alloc]
  func.func @b() {
    call @c() : () -> ()
    return loc(#loc1)
  }
  func.func @c() {
    %two = arith.constant 2 : i32
    return
  }
  gpu.module @k {
    gpu.func @d() kernel { gpu.return }
  }
} loc(unknown)
#loc0 = loc("a.py":1:2)
#loc1 = loc("name"(#loc0))
{-# dialect_resources: {} #-}
)";

TEST(SourceFile, SplitsIntoUnitsAndScopes) {
  SourceFile file(program);
  EXPECT_THAT(getSymbols(file), ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(file.getScopes().size(), 3U);
  EXPECT_EQ(file.getUnits().back().kind, UnitKind::Resources);
  EXPECT_EQ(file.lookupSymbol(1, "k::d")->unit->opName, "gpu.func");
  EXPECT_FALSE(file.lookupSymbol(2, "a"));
  EXPECT_EQ(file.lookupAlias(0, "!buffer")->range.slice(program),
            "!buffer = memref<4xf32, #map>");
}

TEST(SourceFile, FindsTheSymbolsThatAUnitNames) {
  SourceFile file(
      "#a = [@g]\nfunc.func @f() attributes {a = #a} { call @m::@h }");
  EXPECT_THAT(file.getSymbolUses(file.getUnits()[1]), ElementsAre("m::h", "g"));
}

TEST(SourceFile, SplitsOneLongLine) {
  SourceFile file("#a = 1 #b = 2 module { func.func private @f() -> i1 "
                  "memref.global @g : memref<f32> func.func @h() { return } }");
  EXPECT_THAT(getSymbols(file), ElementsAre("f", "g", "h"));
}

TEST(SourceFile, AKeyChangesWithWhatTheUnitNeeds) {
  SourceFile file(program);
  EXPECT_THAT(findChanged(file, "#map =", "\n// moved\n#map ="), ElementsAre());
  EXPECT_THAT(findChanged(file, "constant 2", "constant 3"), ElementsAre("c"));
  EXPECT_THAT(findChanged(file, "@c() {", "@c(%x: i1) {"),
              ElementsAre("b", "c"));
  EXPECT_THAT(findChanged(file, "d0 + 1", "d0 + 2"), ElementsAre("a"));
  EXPECT_THAT(findChanged(file, "a.py", "b.py"), ElementsAre("b"));
  EXPECT_THAT(findChanged(file, "version = 1", "version = 2"),
              ElementsAre("a", "b", "c", "d"));
}

TEST(SourceFile, AnUnbalancedBracketSpoilsOneFunction) {
  for (const char *typo : {"{", "(", "[", "<", "\"", "\n    }\n", ")"})
    EXPECT_THAT(findChanged(SourceFile(program), "constant 1 : i32",
                            std::string("constant 1 : i32") + typo),
                ElementsAre("a"))
        << typo;
}

TEST(SourceFile, AnUnclosedDictionarySparesTheNextFunction) {
  EXPECT_THAT(getSymbols(SourceFile("memref.global @g : memref<f32> {a = 1\n"
                                    "func.func private @f()")),
              ElementsAre("g", "f"));
  EXPECT_THAT(getSymbols(SourceFile(
                  "module @m attributes {a = 1 {\n"
                  "  func.func private @f()\n  func.func private @g()\n}")),
              testing::Contains("f"));
}

TEST(SourceFile, OpsThatShareValuesAreOneUnit) {
  SourceFile file(R"(func.func private @before()
%a = memref.alloc() : memref<f32>
func.func private @between()
memref.dealloc %a : memref<f32>
func.func private @after())");
  EXPECT_THAT(getSymbols(file), ElementsAre("before", "", "after"));
}

TEST(SourceFile, AnUnknownContainerIsAScope) {
  SourceFile file(R"(my.executable private @e {
  my.variant @v target(<"x">) {
    builtin.module {
      func.func @f() { return }
    }
  }
})");
  EXPECT_THAT(getSymbols(file), ElementsAre("f"));
}

TEST(SourceFile, ARulerSplitsOnlyALitTestAtTopLevel) {
  std::string run = "// RUN: mlir-opt --split-input-file %s\n";
  std::string ruler = "// ----------\n";
  std::string function = "func.func private @f()\n";
  auto count = [](const std::string &text) {
    return SourceFile(text).getSections().size();
  };
  EXPECT_EQ(count(function + "// -----\r\n" + function), 2U);
  EXPECT_EQ(count(function + ruler + function), 1U);
  EXPECT_EQ(count(run + function + ruler + function), 2U);
  EXPECT_EQ(count(run + "#a = 1\n" + ruler + "#a = 2"), 2U);
  EXPECT_EQ(count(run + "module {\n" + ruler + function + "}"), 1U);
  EXPECT_EQ(count(run + "func.func @f() {\n" + ruler + "return\n}"), 1U);
}

TEST(SourceFile, NamesThePassOfEachDump) {
  SourceFile file(R"(// -----// IR Dump After CSE (cse) //----- //
func.func private @f()
// -----// IR Dump Before Inliner (inline) ('func.func' operation: @f) //----- //
module {
}
// *** IR Dump After OldPass ***
module {
})");
  auto sections = file.getSections();
  ASSERT_EQ(sections.size(), 3U);
  EXPECT_EQ(sections[0].dumpTitle, "After CSE (cse)");
  EXPECT_EQ(sections[0].passName, "cse");
  EXPECT_TRUE(sections[0].isPartial);
  EXPECT_EQ(sections[1].passName, "inline");
  EXPECT_TRUE(sections[1].isBeforePass);
  EXPECT_FALSE(sections[1].isPartial);
  EXPECT_EQ(sections[2].passName, "OldPass");
}

TEST(SourceFile, TypingBesideALargeConstantLeavesItInPlace) {
  SourceFile file("memref.global @g : memref<65536xi8> = dense<\"0x" +
                  std::string(2 * size_t{largeConstantBytes}, '0') +
                  "\">\n\nfunc.func @f() { return }");
  auto getGlobal = [](const SourceFile &file) {
    return static_cast<const void *>(
        file.getUnitText(*file.lookupSymbol(0, "g")->unit).text.data());
  };
  for (const char *typed : {"f\nfunc.func", "// note\nfunc.func", "func.fun"})
    EXPECT_EQ(getGlobal(replace(file, "func.func", typed)), getGlobal(file));
  for (const char *typed : {"\n", "// memlint\n", "func.func private @e()\n"})
    EXPECT_EQ(getGlobal(file.withEdit({{0, 0}, typed})), getGlobal(file));
}

TEST(SourceFile, AnItemReadsTheSameWhereverTheRescanStarts) {
  std::string text = R"(}}"test.op"() : () -> ())";
  for (Offset at = 0; at <= text.size(); ++at) {
    TextEdit edit{{at, at}, " "};
    EXPECT_EQ(describe(SourceFile(text).withEdit(edit)),
              describe(SourceFile(applyEdits(text, edit))));
  }
}

TEST(SourceFile, RandomEditsMatchAFreshSplit) {
  std::mt19937 random(1);
  constexpr std::array typed = {
      "{",  "}",   "\"", "\n",   "",         "(",      "%v = ",       "#loc0",
      "@c", "// ", " x", "\r\n", "module {", "#n = 1", "\n// -----\n"};
  for (int run = 0; run < 40; ++run) {
    std::string text = std::string(program) + "// -----\n" + program;
    SourceFile file(text);
    for (int step = 0; step < 10; ++step) {
      Offset begin = random() % (text.size() - 4);
      TextEdit edit{{begin, Offset(begin + random() % 4)},
                    typed[random() % typed.size()]};
      text = applyEdits(text, edit);
      file = file.withEdit(edit);
      ASSERT_EQ(describe(file), describe(SourceFile(text))) << text;
    }
  }
}

TEST(ExpectedErrors, CoversTheAnnouncedLineAndMessage) {
  SourceFile file(R"(a // expected-error {{same line}}
// expected-error@+1 {{next}}
b
// expected-error @below {{far}}
// expected-note @below {{other}}
c
// expected-error-re @above {{size {{[0-9]+}} (big)}}
)");
  auto covers = [&](unsigned line, const char *message) {
    return ExpectedErrors(file).covers(
        {Code::VerifyError, file.getText().getLineRange(line), message});
  };
  EXPECT_TRUE(covers(0, "on the same line"));
  EXPECT_TRUE(covers(2, "next"));
  EXPECT_TRUE(covers(5, "far"));
  EXPECT_TRUE(covers(5, "size 42 (big)"));
  EXPECT_FALSE(covers(5, "size many (big)"));
  EXPECT_FALSE(covers(5, "other"));
  EXPECT_FALSE(covers(1, "next"));
}

} // namespace
} // namespace memlint
