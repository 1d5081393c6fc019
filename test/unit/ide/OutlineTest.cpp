#include "analyses/ide/Outline.h"

#include "test/unit/ide/Sample.h"

namespace memlint::ide {
namespace {

/// A function has `()` after its name, and children stand in braces.
std::string show(const std::vector<OutlineSymbol> &symbols, TextRange parent) {
  std::string text;
  for (const OutlineSymbol &symbol : symbols) {
    EXPECT_TRUE(parent.contains(symbol.range)) << symbol.name;
    EXPECT_TRUE(symbol.range.contains(symbol.selection)) << symbol.name;
    text += (text.empty() ? "" : " ") + symbol.name;
    if (symbol.kind == OutlineSymbol::Kind::Function)
      text += "()";
    if (!symbol.children.empty())
      text += "{" + show(symbol.children, symbol.range) + "}";
  }
  return text;
}

std::string outline(llvm::StringRef text) {
  Sample sample(text);
  return show(getOutline(sample.document),
              {0, static_cast<Offset>(text.size())});
}

/// Each fold as its lines, counted from 1.
std::string folds(llvm::StringRef text) {
  Sample sample(text);
  const SourceText &source = sample.document.getSource().getText();
  std::string shown;
  for (const Fold &fold : getFolds(sample.document))
    shown += std::to_string(source.getLine(fold.range.begin) + 1) + "-" +
             std::to_string(source.getLine(fold.range.end) + 1) +
             (fold.kind == Fold::Kind::Comment  ? "c "
              : fold.kind == Fold::Kind::Region ? "r "
                                                : " ");
  return shown;
}

TEST(Outline, NestsSymbolsAndKeepsBrokenOnes) {
  EXPECT_EQ(outline(R"(
module {
  memref.global @g : memref<2xi8>
  module @inner {
    func.func @broken() {
      arith.oops
    }
  }
  acme.kernel @k(%a: i1) {
    acme.done
  }
}
spirv.module @s Logical GLSL450 {
  spirv.func @f() "None" { spirv.Return }
})"),
            "<builtin.module>{g inner{broken()} k()} s{f()}");
}

TEST(Outline, ListsSections) {
  EXPECT_EQ(outline("func.func private @a()\n// -----\nfunc.func private @b()"),
            "<file-split-0>{a()} <file-split-1>{b()}");
}

TEST(Outline, ListsIrDumpsByTheirPass) {
  EXPECT_EQ(outline(R"(// -----// IR Dump After CSE (cse) //----- //
func.func private @a()

// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func private @a()
)"),
            "After CSE (cse){a()} After Canonicalizer (canonicalize){a()}");
}

TEST(Folds, CoverRegionsBlocksAndComments) {
  EXPECT_EQ(folds(R"(// Two lines
// of comment.
func.func @f(%c: i1) {
  scf.if %c {
    scf.yield
  } else {
    scf.yield
  } {note = "{"}
  cf.br ^a
^a:
  return // One line.
})"),
            "1-2c 3-11 4-5 6-7 10-11 ");
}

TEST(Folds, CoverSectionsAndSkipOneLiners) {
  EXPECT_EQ(folds("func.func @a() { return }\n// -----\nmodule {\n}\n\n"),
            "2-4r ");
}

TEST(Folds, ReachOverALargeConstant) {
  EXPECT_EQ(folds("module {\nmemref.global @g : memref<50000xi8> = dense<\"0x" +
                  std::string(100000, '0') + "\">\n}"),
            "1-2 ");
}

} // namespace
} // namespace memlint::ide
