#include "analyses/syntax/Bindings.h"
#include "analyses/syntax/SourceFile.h"
#include "test/fuzz/Describe.h"

#include <gmock/gmock.h>
#include <random>

namespace memlint::syntax {
namespace {

using testing::ElementsAre;

/// The names of the statements, with regions in brackets.
std::string outline(const Tree &tree, const Region &region) {
  std::string text;
  for (const Block &block : region.blocks) {
    if (block.label.size() != 0)
      text += block.label.slice(tree.getText()).str() + " ";
    for (const Statement &statement : block.statements) {
      text += statement.name.size() ? tree.getName(statement).text : "?";
      for (const Region &inner : statement.regions)
        text += "[" + outline(tree, inner) + "]";
      text += " ";
    }
  }
  return llvm::StringRef(text).rtrim().str();
}

std::string outline(llvm::StringRef text, const KnownStarts &starts = {}) {
  Tree tree(text, starts);
  return outline(tree, tree.getBody());
}

TEST(Tree, FindsStatementsRegionsAndBlocks) {
  EXPECT_EQ(outline(R"(#map = affine_map<(d0) -> (d0)>
func.func @f(%c: i1) attributes {a.b = 1, c} {
  %r:2 = scf.if %c -> (i1, i1) { scf.yield %c, %c : i1, i1 } else {} {x}
  "my.op"() ({ ^in(%a: i1): my.end }, {}) : () -> ()
  cf.cond_br %c, ^a, // ^comment:
    ^b
^a:
  return
}
{-# dialect_resources: { builtin: { a.b: "0x04" } } #-})"),
            "#map func.func[scf.if[scf.yield][] \"my.op\"[^in my.end][] "
            "cf.cond_br ^a return] {-#");
}

TEST(Tree, GivesTheNamesAndTheLocation) {
  llvm::StringRef text = "%a, %b:2 = my.op %c#1, ^d // %e\n \"%f\" loc(#g)";
  Tree tree(text);
  const Statement &op = tree.getBody().blocks.at(0).statements.at(0);
  ASSERT_EQ(op.results.size(), 2U);
  EXPECT_EQ(op.results[1].count, 2U);
  EXPECT_THAT(op.values, ElementsAre(TextRange{17, 19}));
  EXPECT_THAT(op.successors, ElementsAre(TextRange{23, 25}));
  EXPECT_EQ(text.substr(op.locBegin.value_or(0)), "loc(#g)");
  EXPECT_TRUE(tree.isValueAt(text.find("%b")));
  EXPECT_FALSE(tree.isValueAt(text.find("%e")));
  EXPECT_FALSE(tree.isValueAt(text.find("%f")));
}

TEST(Tree, AnUnfinishedStatementSparesTheNext) {
  for (std::string rest : {"(%a : i1", "[%a", "<%a", "%a,", "%a :", "{a = 1",
                           "\"text", "(%a,", "->"})
    EXPECT_EQ(outline("a.f {\n  b.op " + rest + "\n  c.op %a\n  return\n}"),
              "a.f[b.op c.op return]")
        << rest;
  EXPECT_EQ(outline("a.f { b.op(%a c.op %a return }"), "a.f[b.op c.op return]");
  EXPECT_EQ(outline("func.func {\n  %x =\n  %y = ub.op\n  %z =\n}"),
            "func.func[? ub.op ?]");
}

TEST(Tree, UnknownSyntaxHidesNoOpOfUpstream) {
  EXPECT_EQ(outline("a.op {\n  when(%a)\n  memref.dealloc %a\n}"),
            "a.op[when memref.dealloc]");
  EXPECT_EQ(outline("a.op [%a,\n  memref.dealloc %a"), "a.op memref.dealloc");
  EXPECT_EQ(outline("a.op %a :\n  memref.dealloc %a"), "a.op memref.dealloc");
}

TEST(Tree, ABracketThatClosesMayHoldAnything) {
  EXPECT_EQ(outline("a.op(\nb.c,\nd.e<1>\n) [0, 4) <f.g>\nh.op"), "a.op h.op");
}

TEST(Tree, TellsWhetherTheBracesMatch) {
  EXPECT_TRUE(Tree("a.f { b.op }").isBalanced());
  EXPECT_FALSE(Tree("a.f { b.op %a").isBalanced());
  EXPECT_FALSE(Tree("a.f { b.op %a } }").isBalanced());
}

TEST(Tree, KnownStartsOverruleTheGuess) {
  llvm::StringRef text = "a.f { b.op } c.op key d.e";
  EXPECT_EQ(outline(text), "a.f c.op d.e");
  EXPECT_EQ(outline(text, {{6, 18}}), "a.f[b.op] c.op key d.e");
  EXPECT_EQ(outline(text, {{0, 6, 13}, true}), "a.f[b.op] c.op");
}

TEST(Tree, BindsNamesByScope) {
  llvm::StringRef text = R"(a.f {
  %a = a.op %late
  scf.for %i = %a { a.use %i }
  scf.for %i = %a { a.use %i, %nowhere }
  cf.br ^next
^next(%late: i1):
})";
  Tree tree(text);
  Bindings bindings =
      resolveNames(tree, [](const Statement &) { return false; });
  auto find = [&](size_t use) {
    return bindings.lookup({static_cast<Offset>(use), 0});
  };
  EXPECT_EQ(find(text.find("%late")), text.rfind("%late"));
  EXPECT_EQ(find(text.rfind("%a")), text.find("%a"));
  EXPECT_EQ(find(text.find("%i }")), text.find("%i ="));
  EXPECT_EQ(find(text.find("%i,")), text.rfind("%i ="));
  EXPECT_EQ(find(text.find("^next")), text.rfind("^next"));
  EXPECT_EQ(find(text.find("%nowhere")), std::nullopt);
}

TEST(Tree, AnyTextKeepsItsBytesAndEditsGiveAFreshTree) {
  constexpr std::array pieces = {"{",
                                 "}",
                                 "(",
                                 ")",
                                 "[",
                                 "]",
                                 "<",
                                 ">",
                                 ",",
                                 ":",
                                 " = ",
                                 "\"",
                                 "\n",
                                 "\n  ",
                                 " ",
                                 "%a",
                                 "%b:2",
                                 "^c",
                                 "@d",
                                 "#e",
                                 "!f",
                                 "my.op",
                                 "scf.if",
                                 "func.func",
                                 "module",
                                 "return",
                                 "loc",
                                 "loc(",
                                 "// ",
                                 "{-#",
                                 "#-}",
                                 "\xff",
                                 "\x1b[0m",
                                 "\n// -----\n",
                                 "\nx:1:2: note: y\n",
                                 "\n^\n",
                                 "\n===-----",
                                 "\n// -----// IR Dump After A //\n"};
  std::mt19937 random(1);
  auto makeText = [&](size_t count) {
    std::string text;
    while (count-- != 0)
      text += pieces[random() % pieces.size()];
    return text;
  };
  for (int run = 0; run < 1000; ++run) {
    std::string text = makeText(random() % 60);
    SourceFile file(text);
    for (int step = 0; step < 3; ++step) {
      Offset begin = random() % (text.size() + 1);
      TextEdit edit{
          {begin, std::min<Offset>(text.size(), begin + random() % 8)},
          makeText(random() % 3)};
      text = applyEdits(text, edit);
      file = file.withEdit(edit);
      ASSERT_EQ(TreePrinter(Tree(text)).text, text);
      ASSERT_EQ(describe(file), describe(SourceFile(text))) << text;
    }
  }
}

} // namespace
} // namespace memlint::syntax
