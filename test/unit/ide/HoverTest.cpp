#include "analyses/ide/Hover.h"

#include "analyses/ide/Markdown.h"
#include "analyses/ide/OpDocs.h"
#include "test/unit/ide/Sample.h"

namespace memlint::ide {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string hover(llvm::StringRef marked) {
  Sample sample(marked);
  Hover found = findHover(sample.document, sample.cursor).value_or(Hover());
  if (!sample.ranges.empty())
    EXPECT_EQ(found.range, sample.ranges[0]);
  return found.markdown;
}

TEST(Hover, ShowsAnOpInTheGenericForm) {
  EXPECT_THAT(hover("func.func @f() { %x = «arith.|constant» true\n return }"),
              HasSubstr("\"arith.constant\"() <{value = true}> : () -> i1"));
}

TEST(Hover, ShowsASymbolFromAnotherUnit) {
  EXPECT_THAT(hover("func.func private @f(i8)\n"
                    "func.func private @g() attributes {to = «@|f»}"),
              AllOf(HasSubstr("\"func.func\" : private @f"),
                    HasSubstr("function_type = (i8) -> ()")));
  EXPECT_THAT(hover("module @|m {\n  func.func private @f()\n}"),
              HasSubstr("\"builtin.module\" : public @m"));
}

TEST(Hover, ShowsTheKeyOfAResourceAsItIsWritten) {
  EXPECT_THAT(hover("memref.global @a : memref<1xi8> = dense_resource<blob_7>\n"
                    "memref.global @b : memref<1xi8> = dense_resource<blob_7>\n"
                    "func.func private @f() attributes {to = [@a, «@|b»]}"),
              HasSubstr("dense_resource<blob_7>"));
  EXPECT_THAT(
      hover("memref.global @|c : memref<1xi8> = dense_resource<blob_7>"),
      HasSubstr("dense_resource<blob_7>"));
}

TEST(Hover, ShowsOneResultOrItsGroup) {
  EXPECT_THAT(hover(R"(func.func @f(%a: i8) -> i1 {
  %r:2 = arith.addui_extended %a, %a : i8, i1
  return %|r#1 : i1
})"),
              HasSubstr("Result #1\n\nType: `i1`"));
  EXPECT_THAT(hover(R"(func.func @f(%a: i8) {
  %|r:2 = arith.addui_extended %a, %a : i8, i1
  return
})"),
              HasSubstr("Result #[0, 1]\n\nTypes: `i8`, `i1`"));
}

TEST(Hover, ShowsBlocksAndArguments) {
  EXPECT_THAT(
      hover("func.func @f() {\n cf.br ^a\n^|a:\n cf.br ^b\n^b:\n return }"),
      AllOf(HasSubstr("Block #1"), HasSubstr("Successors: ^b")));
  EXPECT_THAT(hover("func.func @f(%a: i1, %|b: i8) { return }"),
              HasSubstr("Argument #1\n\nType: `i8`"));
}

TEST(Hover, ShowsAnAlias) {
  EXPECT_THAT(hover("!t = tuple<i1>\nfunc.func private @f(!|t)"),
              HasSubstr("```mlir\ntuple<i1>\n```"));
}

TEST(Hover, QuotesTheDefinitionInABrokenFunction) {
  EXPECT_EQ(hover("func.func @f() {\n  %x = arith.constant true\n"
                  "  arith.oops %|x\n"),
            "```mlir\n%x = arith.constant true\n```\n");
}

TEST(Hover, SaysThatAnOpIsUnknown) {
  EXPECT_THAT(hover("func.func @f() {\n  acme.|go fast\n  return\n}"),
              AllOf(HasSubstr("acme.go"), HasSubstr("dialect is unknown")));
}

TEST(Hover, DocumentsAnOpAlsoInABrokenFunction) {
  for (std::string end : {" : memref<4xf32>\n  return\n}", "\n  return\n}", ""})
    EXPECT_THAT(
        hover("func.func @f(%m: memref<4xf32>) {\n  «memref.|dealloc» %m" +
              end),
        AllOf(HasSubstr("operation ::= `memref.dealloc` $memref"),
              Not(HasSubstr("memlint"))));
  for (const char *name :
       {"linalg.matmul", "llvm.intr.sqrt", "spirv.IAdd", "scf.for"})
    EXPECT_NE(getOpDocs(name), "") << name;
}

TEST(Hover, InventsNoTypeAndNoName) {
  EXPECT_THAT(hover("func.func @f() {\n  %|t = acme.go\n  return\n}"),
              HasSubstr("Type: unknown"));
  EXPECT_THAT(hover("func.func @f(%|t: none) { return }"),
              HasSubstr("Type: `none`"));
  EXPECT_THAT(hover("func.func @f() {\n  %|t = arith.addi\n  return\n}"),
              HasSubstr("Operation: \"arith.addi\""));
}

TEST(Hover, GivesTheSizeOfAType) {
  auto hoverType = [](const std::string &type) {
    return hover("!e = f64\n!b = memref<4x!e>\nfunc.func private @f(" + type +
                 ")");
  };
  EXPECT_THAT(hoverType("«tensor<16x1|6xf32>»"),
              HasSubstr("1 KiB (1024 bytes)"));
  EXPECT_THAT(hoverType("«mem|ref<4x!e, #gpu.address_space<workgroup>>»"),
              HasSubstr("32 B"));
  EXPECT_THAT(hoverType("memref<|2x2xi8, strided<[8, 1]>>"), HasSubstr("10 B"));
  EXPECT_THAT(hoverType("!|b"), HasSubstr("32 B"));
  EXPECT_THAT(hoverType("tensor<?|xf32>"), HasSubstr("not known"));
  EXPECT_EQ(hoverType("memref<4xf32>, i|8"), "");
  EXPECT_THAT(hover("func.func @f(%|t: tensor<2xi8>) { return }"),
              HasSubstr("2 B"));
}

TEST(Hover, TellsOfABuffer) {
  EXPECT_THAT(hover(R"(func.func @f(%i: index, %x: f32) {
  %|a = memref.alloc() : memref<1024xf32>
  %v = memref.cast %a : memref<1024xf32> to memref<?xf32>
  memref.store %x, %a[%i] : memref<1024xf32>
  memref.store %x, %v[%i] : memref<?xf32>
  memref.dealloc %v : memref<?xf32>
  return
})"),
              HasSubstr("- **Size:** 4 KiB (4096 bytes)\n"
                        "- **Storage:** heap\n"
                        "- **May alias:** `%v`\n"
                        "- **Freed:** line 6\n"
                        "- **Lifetime:** lines 4 to 5\n"
                        "- **Arena:** eligible\n"));
}

TEST(Hover, NamesEachBufferThatAValueMayBe) {
  EXPECT_THAT(hover(R"(func.func private @before()
func.func @f(%c: i1, %in: memref<4xf32>) {
  %a = memref.alloca() : memref<4xf32>
  %|s = arith.select %c, %a, %in : memref<4xf32>
  return
})"),
              HasSubstr("**May point into:** `%in` (argument, line 2), "
                        "`%a` (stack, line 3)"));
}

TEST(Hover, SaysWhyABufferIsIneligible) {
  EXPECT_THAT(hover(R"(func.func @f(%n: index) {
  %|a = memref.alloc(%n) : memref<?xf32>
  return
})"),
              AllOf(HasSubstr("**Freed:** never"),
                    HasSubstr("ineligible, since it has a dynamic shape")));
}

TEST(Hover, KeepsNamesAsText) {
  EXPECT_THAT(
      hover("func.func private @\"[x](y)|```\"()"),
      AllOf(HasSubstr("```` @[x](y)``` ````"), HasSubstr("````mlir\n")));
  EXPECT_EQ(escapeProse("<b>*a*\n[x](y)"), R"(\<b\>\*a\* \[x\]\(y\))");
  EXPECT_EQ(toPlainText("**a\\:** `**b**`\n```mlir\n`c`\n```\n"),
            "a: **b**\n`c`");
  EXPECT_EQ(inlineCode("a\n\n# b"), "`a  # b`");
}

TEST(Hover, LeavesOutALargeConstant) {
  std::string bytes(4000, 'A');
  bytes[0] = 'B';
  EXPECT_THAT(
      hover("memref.global @|g : memref<2000xi8> = dense<\"0x" + bytes + "\">"),
      AllOf(HasSubstr("memref<2000xi8>"), Not(HasSubstr("AAAA"))));
}

} // namespace
} // namespace memlint::ide
