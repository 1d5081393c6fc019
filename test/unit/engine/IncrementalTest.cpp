#include "test/unit/engine/Programs.h"

#include <random>
#include <set>

namespace memlint::programs {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Notes which functions a document parses or analyses.
class Incremental : public testing::Test, ParseObserver {
protected:
  Incremental() { getEnvironment().parser->setObserver(this); }
  ~Incremental() override { getEnvironment().parser->setObserver(nullptr); }

  std::vector<std::string> edit(Document &document, llvm::StringRef old,
                                std::string text) {
    document.update();
    document.edit({findText(document, old), std::move(text)});
    return finish(document);
  }

  std::vector<std::string> finish(Document &document) {
    keys.clear();
    document.update();
    std::vector<std::string> names;
    for (const Unit &unit : document.getSource().getUnits())
      if (keys.contains(unit.key))
        names.push_back(unit.symbol.str());
    return names;
  }

  Document chain =
      open(function("top", allocate + call("middle", "%a") + release) +
           function("middle", call("leaf", "%p")) +
           function("leaf", "  // here\n") + function("other", allocate + use));

private:
  void onBegin(UnitKey key) override { keys.insert(key); }

  std::set<UnitKey> keys;
};

TEST_F(Incremental, MovingTextCostsNothing) {
  EXPECT_EQ(summarise(chain), "missing-dealloc:16");
  EXPECT_THAT(edit(chain, "", "\n\n"), IsEmpty());
  EXPECT_EQ(summarise(chain), "missing-dealloc:18");
}

TEST_F(Incremental, CallersRestWhileTheSummaryStays) {
  EXPECT_THAT(edit(chain, "// here", "%c = arith.constant 1 : i32"),
              ElementsAre("leaf"));
}

TEST_F(Incremental, ANewSummaryReachesEveryCaller) {
  EXPECT_THAT(edit(chain, "  // here\n", releaseArgument),
              ElementsAre("top", "middle", "leaf"));
  EXPECT_EQ(summarise(chain), "double-free:4 missing-dealloc:16");
}

TEST_F(Incremental, ASettledCycleIsNotAnalysedAgain) {
  Document document = open(function("even", call("odd", "%p")) +
                           function("odd", call("even", "%p")) +
                           function("other", "  // here\n"));
  EXPECT_THAT(edit(document, "here", "there"), ElementsAre("other"));
}

TEST_F(Incremental, CancellingKeepsTheWorkThatWasDone) {
  unsigned polls = 0;
  EXPECT_FALSE(chain.update([&] { return ++polls > 2; }));
  chain.edit({{}, "\n"});
  EXPECT_THAT(finish(chain), ElementsAre("top", "middle"));
  EXPECT_EQ(summarise(chain), "missing-dealloc:17");
}

TEST_F(Incremental, AnAccessThatACallBreaksMovesAtNoCostToTheCaller) {
  Document document = open(R"(func.func @main(%a: memref<8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  call @put(%a, %c8, %x) : (memref<8xf32>, index, f32) -> ()
  return
}
func.func private @put(%a: memref<8xf32>, %i: index, %x: f32) {
  memref.store %x, %a[%i] : memref<8xf32>
  return
}
)");
  auto getCaller = [&] {
    return document.getRevision(document.getSource().getUnits()[0]);
  };
  EXPECT_EQ(summarise(document), "out-of-bounds:7");
  uint64_t before = getCaller();
  Offset store = findText(document, "memref.store").begin;
  document.edit({{store, store}, "%c0 = arith.constant 0 : index\n"});
  EXPECT_EQ(summarise(document), "out-of-bounds:8");
  EXPECT_EQ(getCaller(), before);
}

TEST_F(Incremental, ARevisionLastsAsLongAsTheAnalysis) {
  auto getTop = [&] {
    return chain.getRevision(chain.getSource().getUnits()[0]);
  };
  uint64_t first = getTop();
  edit(chain, "", "\n");
  EXPECT_EQ(getTop(), first);
  edit(chain, "  // here\n", releaseArgument);
  EXPECT_NE(getTop(), first);
}

TEST(Document, KeepsTheIrOfOnlyAFewUnits) {
  std::string text;
  for (int index = 0; index < 50; ++index)
    text += function("f" + std::to_string(index), allocate + use);
  Document document = open(text);
  std::vector<std::weak_ptr<const ParsedUnit>> units;
  for (const Unit &unit : document.getSource().getUnits())
    units.push_back(document.getParsedUnit(unit));
  EXPECT_FALSE(units.back().expired());
  EXPECT_LE(llvm::count_if(units, [](auto &ir) { return !ir.expired(); }), 4);
}

TEST(Document, FreesTheIrOfAnEditedUnit) {
  Document document = open(function("f", allocate + use));
  std::weak_ptr old =
      document.getParsedUnit(document.getSource().getUnits()[0]);
  document.edit({findText(document, "return"), "func.return"});
  document.update();
  document.releaseGarbage();
  EXPECT_TRUE(old.expired());
}

TEST(Document, NewSettingsTakeEffect) {
  Document document = open("func.func private @drop(memref<4xf32>)\n" +
                           function("f", allocate + call("drop", "%a")));
  EXPECT_EQ(summarise(document), "missing-dealloc:3");
  Settings settings;
  settings.declarations.functions["drop"].frees = {0};
  document.setSettings(settings);
  EXPECT_EQ(summarise(document), "");
}

TEST(Document, FollowsADeepChainOfCallsOnSeveralThreads) {
  constexpr int depth = 3000;
  std::string text = function("top", allocate + call("f0", "%a") + release);
  for (int index = 0; index < depth; ++index)
    text +=
        function("f" + std::to_string(index),
                 index + 1 < depth ? call("f" + std::to_string(index + 1), "%p")
                                   : releaseArgument);
  Document document(SourceFile(text), {}, getEnvironment(/*threads=*/4));
  EXPECT_EQ(summarise(document), "double-free:4");
}

TEST(Document, FindsAFreeAtTheEndOfARecursion) {
  std::string body = "  %c = \"my.flip\"() : () -> i1\n  scf.if %c {\n" +
                     call("ping", "%p") + "  } else {\n" + releaseArgument +
                     "  }\n";
  EXPECT_THAT(check(function("top", allocate + call("ping", "%a") + release) +
                    function("ping", call("pong", "%p")) +
                    function("pong", body)),
              testing::StartsWith("double-free:4"));
}

TEST(Document, ACalleeThatCannotBeReadCausesNoFault) {
  std::string caller = function("f", allocate + call("g", "%a"));
  EXPECT_EQ(check(caller + function("g", "")), "missing-dealloc:2");
  EXPECT_EQ(check(caller + function("g", "  memref.deall\n")), "parse-error:7");
  EXPECT_EQ(check("// -----// IR Dump After CSE (cse) //----- //\n" + caller),
            "");
}

TEST(Document, EqualTextInTwoSectionsFollowsItsOwnCallee) {
  std::string caller = function("f", allocate + call("g", "%a"));
  EXPECT_EQ(check(caller + function("g", releaseArgument) + "// -----\n" +
                  caller + function("g", "")),
            "missing-dealloc:12");
}

class RandomEditor {
public:
  explicit RandomEditor(unsigned seed) : random(seed) {}

  std::string makeFile() {
    std::string text = "!buffer = memref<4xf32>\n";
    for (unsigned index = 0; index < nameCount; ++index)
      text += function("f" + std::to_string(index),
                       allocate + makeLine() + makeLine());
    return text;
  }

  /// Most edits keep the file valid, or there would be little to analyse.
  TextEdit makeEdit(const SourceText &text) {
    TextRange line = text.getLineRange(pick(text.getLineCount()));
    Offset at = line.begin + pick(line.size() + 1);
    std::string old = text.copy(line);
    if (pick(5) == 0)
      return {{at, std::min(at + pick(3), text.size())}, pickFrom(snippets)};
    if (old == "  return")
      return {{line.begin, line.begin}, makeLine()};
    if (old == "}")
      return {{line.end, line.end},
              "\n" + (pick(4) ? function(makeName(), allocate + makeLine())
                              : pickFrom(separators))};
    if (old.starts_with("  ") && old + "\n" != allocate)
      return {line, pick(2) ? makeLine() : ""};
    return {{line.begin, line.begin}, "\n"};
  }

  unsigned pick(size_t count) { return random() % count; }

private:
  static constexpr unsigned nameCount = 6;
  const std::vector<std::string> snippets = {"",  "{",  "}", "\"", "//",
                                             "8", "\n", "@", "é"};
  const std::vector<std::string> separators = {
      "// -----\n", "// -----// IR Dump After CSE (cse) //----- //\n",
      "// memlint: ignore[missing-dealloc]\n"};

  std::string pickFrom(const std::vector<std::string> &choices) {
    return choices[pick(choices.size())];
  }
  std::string makeName() { return "f" + std::to_string(pick(nameCount + 1)); }
  std::string makeLine() {
    return pickFrom({use, release, releaseArgument, call(makeName(), "%a"),
                     call(makeName(), "%p"), "  memref.dealloc %a : !buffer\n",
                     "  my.keep %a : memref<4xf32>\n",
                     "  // memlint: ignore[double-free]\n"});
  }

  std::mt19937 random;
};

TEST(Document, RandomEditsGiveTheDiagnosticsOfAFreshOpen) {
  std::set<Code> seen;
  for (unsigned seed = 0; seed < 20; ++seed) {
    RandomEditor editor(seed);
    Document document = open(editor.makeFile());
    for (unsigned step = 0; step < 40; ++step) {
      SourceFile before = document.getSource();
      document.edit(editor.makeEdit(before.getText()));
      if (editor.pick(4) == 0) {
        document.update([&] { return editor.pick(2) == 0; });
        continue;
      }
      std::string text = document.getSource().getText().str();
      std::vector<Diagnostic> diagnostics = document.getDiagnostics();
      ASSERT_TRUE(diagnostics == open(text).getDiagnostics())
          << "seed " << seed << ", step " << step << ":\n"
          << text << summarise(document) << "\nbut afresh\n"
          << check(text);
      for (const Diagnostic &diagnostic : diagnostics)
        seen.insert(diagnostic.code);
      if (!document.getSyntaxErrors().empty() && editor.pick(3) > 0)
        document.setSource(before);
    }
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({Code::ParseError, Code::VerifyError,
                                           Code::MissingDealloc,
                                           Code::DoubleFree, Code::UseAfterFree,
                                           Code::UnusedSuppression}));
}

} // namespace
} // namespace memlint::programs
