#include "test/unit/parse/ParsedFile.h"

#include "analyses/syntax/Scanner.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/thread.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

std::vector<std::string> check(std::string text) {
  return ParsedFile(std::move(text)).findings;
}

TEST(Parser, EveryBrokenFunctionGetsItsError) {
  ParsedFile parsed(R"(module {
  func.func @unclosed() {
    return
  func.func @typo() {
    memref.allok
  }
  func.func @sound() {
    call @unclosed() : () -> ()
    call @signature() : () -> ()
    return
  }
  func.func @signature(%a: ) {
    return
  }
})");
  EXPECT_THAT(parsed.findings,
              ElementsAre(StartsWith("3: expected"),
                          StartsWith("5: custom op 'memref.allok' is unknown"),
                          StartsWith("12: expected non-function type")));
  // All but the one whose brace is missing are read past their errors.
  EXPECT_EQ(parsed.verified.size(), 3U);
}

TEST(Parser, ChecksSymbolsAcrossUnits) {
  EXPECT_THAT(
      check(R"(memref.global @g : memref<4xf32>
func.func @f(%a: i32) { return }
func.func @missing() { call @nowhere() : () -> () return }
func.func @arity() { call @f() : () -> () return }
func.func @type() { %g = memref.get_global @g : memref<5xf32> return }
func.func private @f())"),
      ElementsAre(StartsWith("3: 'func.call' op 'nowhere' does not reference"),
                  StartsWith("4: 'func.call' op incorrect number of operands"),
                  StartsWith("5: 'memref.get_global' op result type"),
                  "6: redefinition of symbol named 'f'"));
}

TEST(Parser, ChecksLaunchesThroughTheModule) {
  EXPECT_THAT(check(R"(module attributes {gpu.container_module} {
  func.func @good(%n: index) {
    gpu.launch_func @k::@f blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  func.func @bad(%n: index) {
    gpu.launch_func @k::@g blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
  gpu.module @k {
    gpu.func @f() kernel { gpu.return }
  }
})"),
              ElementsAre("7: 'gpu.launch_func' op kernel function '@k::@g' is "
                          "undefined"));
}

TEST(Parser, ReadsTheGenericForm) {
  EXPECT_THAT(check(R"("builtin.module"() ({
  "func.func"() ({
    "func.call"() {callee = @g} : () -> ()
    "func.return"() : () -> ()
  }) {"sym_name" = "f", function_type = () -> ()} : () -> ()
  "func.func"() <{function_type = (i1) -> (), sym_name = "g"}> ({
  ^bb0(%a: i1):
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ())"),
              ElementsAre(StartsWith("3: 'func.call' op incorrect number")));
}

TEST(Parser, AFunctionDumpMayNameOutsideSymbols) {
  EXPECT_THAT(check(R"(// -----// IR Dump After CSE (cse) //----- //
func.func @f(%n: index) {
  call @g() : () -> ()
  %t = memref.get_global @table : memref<4xf32>
  gpu.launch_func @k::@f blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}
// -----// IR Dump After CSE (cse) //----- //
gpu.func @kernel() kernel {
  gpu.return
})"),
              IsEmpty());
}

TEST(Parser, DumpsMayHoldTheCompilersOtherOutput) {
  std::string message = "/a b.mlir:3:5: warning: unclosed {\n  %a = (\n  ^\n";
  std::string module = "#map = 1\nmodule {\n  func.func private @f()\n}\n\n";
  std::string marker = "// -----// IR Dump After CSE (cse) //----- //\n";
  ParsedFile parsed(message + marker + module + message + marker + module +
                    module);
  EXPECT_THAT(parsed.findings, IsEmpty());
  EXPECT_EQ(parsed.verified.size(), 3U);
  EXPECT_THAT(check(module + message), ElementsAre(StartsWith("6: ")));
}

TEST(Parser, VerifierErrorsIgnoreLocations) {
  EXPECT_THAT(check(R"(func.func @f(%a: i32) -> i64 {
  return %a : i32 loc(#loc)
}
#loc = loc("model.py":40:2))"),
              ElementsAre(StartsWith("2: type of return operand 0")));
}

TEST(Parser, ABrokenAliasIsReportedOnce) {
  EXPECT_THAT(check(R"(!broken = memref<4x>
func.func private @uses(!broken)
func.func @caller() { %f = func.constant @uses : () -> () return }
func.func private @early(!late)
!late = i32)"),
              ElementsAre(StartsWith("1: expected non-function type"),
                          StartsWith("2: not analysed: it uses an alias"),
                          StartsWith("4: undefined symbol alias id 'late'")));
}

TEST(Parser, ABrokenModuleKeepsItsFunctions) {
  ParsedFile header("module attributes {a = } {\n func.func private @f()\n}");
  EXPECT_THAT(header.findings, ElementsAre(StartsWith("1: expected attr")));
  EXPECT_EQ(header.verified.size(), 1U);
  ParsedFile trailer("module {\n func.func private @f()\n} loc(#nowhere)");
  EXPECT_THAT(trailer.findings, ElementsAre(StartsWith("3: operation loc")));
  EXPECT_EQ(trailer.verified.size(), 1U);
  EXPECT_THAT(check("module {\n func.func private @f()\n"),
              ElementsAre("2: expected '}' to close 'module'"));
}

TEST(Parser, ReadsFilesAsTheyAreSaved) {
  ParsedFile parsed("\xEF\xBB\xBF// caf\xE9\r\nfunc.func @f() {\r\n"
                    "\t%c = arith.constant dense_resource<__elided__> : "
                    "tensor<4xf32> // \xFF\r\n\treturn\r\n}");
  EXPECT_THAT(parsed.findings, IsEmpty());
  EXPECT_EQ(parsed.verified.size(), 1U);
}

TEST(Parser, GivesTheRangesOfOpsAndValues) {
  ParsedFile parsed(R"(func.func @f(%m: memref<4xf32>) {
  %r:2, %size, %stride = memref.extract_strided_metadata %m
    : memref<4xf32> -> memref<f32>, index, index, index loc("a.py":3:4) // note
  %p = llvm.mlir.zero : !llvm.ptr<1>
  scf.for %i = %r#1 to %size step %r#1 {
    %q = llvm.mlir.poison : !llvm.ptr
  }
  cf.br ^next
^next:
  return
})");
  const ParsedUnit &unit = parsed.getLast();
  mlir::Operation *metadata = parsed.findOp("memref.extract_strided_metadata");
  EXPECT_THAT(parsed.spell(unit.getOpRange(metadata)),
              testing::MatchesRegex("%r:2, .*3:4\\)"));
  EXPECT_EQ(parsed.spell(unit.getLocRange(metadata)), R"(loc("a.py":3:4))");
  EXPECT_EQ(unit.getOrigin(metadata), (Origin{"a.py", 3, 4}));
  EXPECT_EQ(unit.getValueName(metadata->getResult(1)), "%r#1");
  EXPECT_EQ(unit.getValueName(metadata->getResult(2)), "%size");
  EXPECT_THAT(unit.getUseRanges(metadata->getResult(0)), IsEmpty());
  ASSERT_EQ(unit.getUseRanges(metadata->getResult(1)).size(), 2U);
  EXPECT_EQ(parsed.spell(unit.getUseRanges(metadata->getResult(1))[0]), "%r#1");

  auto spellOp = [&](llvm::StringRef name) {
    return parsed.spell(unit.getOpRange(parsed.findOp(name)));
  };
  EXPECT_EQ(spellOp("llvm.mlir.zero"), "%p = llvm.mlir.zero : !llvm.ptr<1>");
  EXPECT_EQ(spellOp("llvm.mlir.poison"), "%q = llvm.mlir.poison : !llvm.ptr");
  EXPECT_EQ(spellOp("cf.br"), "cf.br ^next");
  EXPECT_EQ(spellOp("scf.yield"), "nothing");
  EXPECT_EQ(spellOp("func.func"), unit.getText());
  EXPECT_EQ(parsed.spell(
                unit.getLabelRange(parsed.findOp("func.return")->getBlock())),
            "^next");
}

TEST(Parser, ReadsALargeConstantOnce) {
  auto makeText = [](llvm::StringRef type, llvm::StringRef name) {
    return llvm::formatv("func.func @{0}() {{\n %c = arith.constant "
                         "dense<\"0x{1}\"> : tensor<{2}>\n return\n}",
                         name, std::string(largeConstantBytes, '1'), type)
        .str();
  };
  auto isDense = [](const ParsedFile &parsed) {
    return mlir::isa<mlir::DenseElementsAttr>(
        parsed.findOp("arith.constant")->getAttr("value"));
  };
  Parser parser;
  EXPECT_TRUE(isDense(ParsedFile(makeText("32768xi8", "f"), parser)));
  EXPECT_FALSE(isDense(ParsedFile(makeText("32768xi8", "g"), parser)));
  EXPECT_THAT(ParsedFile(makeText("32769xi8", "g"), parser).findings,
              ElementsAre(StartsWith("2: elements hex data size is invalid")));
}

TEST(Parser, RefusesOnlyVeryDeepNesting) {
  auto nest = [](unsigned depth) {
    std::string text = "func.func @f(%c: i1) {\n";
    for (unsigned i = 1; i < depth; ++i)
      text += "scf.if %c {\n";
    return text + std::string(depth - 1, '}') + "\nreturn\n}";
  };
  llvm::thread(std::optional(parserStackBytes), [&] {
    EXPECT_THAT(check(nest(maxNestingDepth)), IsEmpty());
    EXPECT_THAT(check(nest(maxNestingDepth + 1)),
                ElementsAre(StartsWith("1: not analysed: brackets nest")));
  }).join();
}

TEST(Parser, AContextInUseLoadsNoDialect) {
  Parser parser;
  ParsedFile first("func.func private @f()", parser);
  ParsedFile second("func.func private @g()", parser);
  ParsedFile third("memref.global @g : memref<f32>", parser);
  mlir::MLIRContext *context = first.getLast().getRoot()->getContext();
  EXPECT_EQ(second.getLast().getRoot()->getContext(), context);
  EXPECT_NE(third.getLast().getRoot()->getContext(), context);
  EXPECT_EQ(context->getLoadedDialect("memref"), nullptr);
}

TEST(Parser, ReplacesItsContextAfterMuchText) {
  Parser parser;
  ParsedFile first("func.func private @f()", parser);
  for (int count = 0; count < 70; ++count)
    ParsedFile("func.func private @f(" + std::string(128 << 10, ' ') + ")",
               parser);
  ParsedFile last("func.func private @f()", parser);
  EXPECT_NE(first.getLast().getRoot()->getContext(),
            last.getLast().getRoot()->getContext());
}

TEST(Parser, GivesALargeUnitAContextOfItsOwn) {
  Parser parser;
  ParsedFile small("func.func private @f()", parser);
  ParsedFile large("func.func private @f(" + std::string(1 << 20, ' ') + ")",
                   parser);
  mlir::MLIRContext *context = large.getLast().getRoot()->getContext();
  EXPECT_NE(small.getLast().getRoot()->getContext(), context);
  EXPECT_TRUE(context->isMultithreadingEnabled());
}

TEST(Parser, FindsNamesWhereTheTreeGuessesWrong) {
  ParsedFile parsed(R"(pdl.pattern : benefit(1) {
  %root = operation "my.op" rewrite %root with "other"
})");
  ASSERT_THAT(parsed.findings, IsEmpty());
  EXPECT_EQ(
      parsed.spell(parsed.getLast().getOpRange(parsed.findOp("pdl.rewrite"))),
      R"(rewrite %root with "other")");
}

TEST(Parser, AnImplicitArgumentHasNoName) {
  ParsedFile parsed(R"(func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>) {
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%b : memref<2x2xf32>) permutation = [1, 0]
  return
})");
  mlir::Value element =
      parsed.findOp("linalg.transpose")->getRegion(0).getArgument(0);
  EXPECT_EQ(parsed.getLast().getValueName(element), "");
}

TEST(Parser, ATypeAfterASuccessorStartsNoBlock) {
  EXPECT_THAT(ParsedFile(R"(llvm.func @g()
llvm.func @f() attributes {personality = @g} {
  llvm.invoke @g() to ^next unwind ^next : () -> ()
^next:
  llvm.return
})")
                  .findings,
              ElementsAre(StartsWith("3: first operation in unwind")));
}

TEST(Parser, ANamedTypeMayGetAnotherBodyInLaterText) {
  Parser parser;
  for (const char *body : {"i32", "i64"})
    EXPECT_THAT(ParsedFile(std::string(R"(llvm.func @f(!llvm.struct<"s", ()") +
                               body + ")>)",
                           parser)
                    .findings,
                IsEmpty());
}

TEST(Parser, StreamsErrorsAndQuarantines) {
  struct Recorder : ParseObserver {
    void onBegin(UnitKey) override { events += "begin "; }
    void onError(UnitKey, const Finding &) override { events += "error "; }
    void onEnd(UnitKey) override { events += "end "; }
    std::string events;
  } recorder;
  Parser parser;
  parser.setObserver(&recorder);
  ParsedFile first("func.func @f() { oops }", parser);
  parser.quarantine(first.file.getUnits()[0].key);
  EXPECT_THAT(ParsedFile("\nfunc.func @f() { oops }", parser).findings,
              ElementsAre(StartsWith("2: not analysed: MLIR crashed")));
  EXPECT_EQ(recorder.events, "begin error end ");
}

TEST(Parser, LoadsIrdlDialects) {
  Parser parser;
  EXPECT_THAT(toString(parser.addIrdlDialects("irdl.dialect @memref {}", "x")),
              StartsWith("x:1:1: dialect 'memref' is already defined"));
  ASSERT_EQ(toString(parser.addIrdlDialects(
                "irdl.dialect @toy { irdl.operation @nop {} }", "toy")),
            "");
  EXPECT_THAT(ParsedFile(R"(func.func @f(%a: i1) {
  "toy.nop"() : () -> ()
  "toy.nop"(%a) : (i1) -> ()
  return
})",
                         parser)
                  .findings,
              ElementsAre(StartsWith("3: ")));
}

TEST(Parser, KnowsOnlyTheDialectsOfItsRegistry) {
  Parser parser{mlir::DialectRegistry()};
  EXPECT_THAT(ParsedFile("func.func @f() { return }", parser).unknownDialects,
              ElementsAre("func"));
}

TEST(Parser, ConvertsBytecodeBothWays) {
  Parser &parser = getSharedParser();
  std::string bytecode = cantFail(parser.convertToBytecode(
      "func.func private @g()\nfunc.func @f() { return }", "source.mlir"));
  EXPECT_TRUE(isBytecode(bytecode));
  ParsedFile parsed(cantFail(parser.convertFromBytecode(bytecode)));
  EXPECT_EQ(parsed.getLast().getOrigin(parsed.findOp("func.return")),
            (Origin{"source.mlir", 2, 18}));
  EXPECT_NE(
      toString(parser.convertFromBytecode(bytecode.substr(0, 40)).takeError()),
      "");
  EXPECT_THAT(toString(parser.convertToBytecode("oops", "x").takeError()),
              StartsWith("x:1:1: "));
}

} // namespace
} // namespace memlint
