#include "analyses/ide/Hover.h"
#include "analyses/placing/UnitAnalysis.h"
#include "test/unit/engine/LargeFunctions.h"
#include "test/unit/engine/Programs.h"

namespace memlint::programs {
namespace {

const Unit *findFunction(const Document &document) {
  const Unit *unit =
      llvm::find_if(document.getSource().getUnits(),
                    [](auto &each) { return each.symbol == "f"; });
  return unit == document.getSource().getUnits().end() ? nullptr : unit;
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &out, TextRange range) {
  return out << range.begin << '-' << range.end << ' ';
}

void describeIr(const ParsedUnit &parsed, llvm::raw_ostream &out) {
  parsed.getRoot()->print(out, mlir::OpPrintingFlags().printGenericOpForm());
  parsed.getRoot()->walk([&](mlir::Operation *op) {
    out << '\n'
        << parsed.getOpRange(op).value_or(TextRange())
        << parsed.getNameRange(op).value_or(TextRange())
        << parsed.getLocRange(op).value_or(TextRange()) << parsed.isOpaque(op)
        << parsed.getOrigin(op).value_or(Origin()).line;
    for (mlir::Value result : op->getResults()) {
      out << parsed.getValueName(result);
      for (TextRange use : parsed.getUseRanges(result))
        out << use;
    }
  });
}

/// All that a user can see of the function, and its IR.
std::string describe(Document &document, llvm::ArrayRef<Offset> cursors) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Diagnostic &each : document.getDiagnostics()) {
    out << each.range << each.message << '\n';
    for (const Note &note : each.notes)
      out << "  " << note.range << note.message << '\n';
  }
  for (Offset cursor : cursors)
    if (std::optional<ide::Hover> hover = ide::findHover(document, cursor))
      out << hover->range << hover->markdown << '\n';
  const Unit *unit = findFunction(document);
  if (!unit)
    return text;
  if (std::optional<MemoryPlan> plan = document.getPlan(*unit)) {
    for (const Arena &arena : plan->arenas)
      for (const PlannedBuffer &buffer : arena.buffers)
        out << buffer.range << buffer.name << ' ' << buffer.offset << ' '
            << buffer.start << ' ' << buffer.end << '\n';
    for (const SkippedBuffer &buffer : plan->skipped)
      out << buffer.range << buffer.reason << '\n';
  }
  for (const ProgramTotal &total : document.getTotals(*unit))
    out << total.peakBytes << ' ' << total.plannedBytes << '\n';
  if (auto parsed = document.getParsedUnit(*unit);
      parsed && parsed->isVerified())
    describeIr(*parsed, out);
  return text;
}

/// Tells whether an edit was grafted, and what of the analysis it left.
class Graft : public testing::Test {
protected:
  enum Work { Parsed, Grafted, KeptAccesses, KeptAnalysis };

  void start(const std::string &text) {
    document = Document(SourceFile(text), {}, {parser, /*threads=*/2});
    document.update();
  }

  Work apply(const TextEdit &edit, llvm::ArrayRef<Offset> cursors = {}) {
    // The garbage lives on until the next edit, so no address is used again.
    auto identify = [&]() -> std::array<const void *, 3> {
      const Unit *unit = findFunction(document);
      auto analysis = unit ? document.getAnalysis(*unit) : nullptr;
      if (!analysis)
        return {};
      return {&analysis->getUnit(), &analysis->getAccesses(),
              &analysis->getFacts()};
    };
    std::array before = identify();
    document.edit(edit);
    std::array after = identify();
    std::string text = document.getSource().getText().str();
    Document fresh = open(text);
    EXPECT_EQ(describe(document, cursors), describe(fresh, cursors))
        << text.substr(text.rfind("....") + 4) << "after '" << edit.text
        << "' at " << edit.range.begin;
    return Work(after[0]
                    ? std::ranges::mismatch(before, after).in1 - before.begin()
                    : 0);
  }

  Work replace(llvm::StringRef old, std::string text) {
    return apply({findText(document, old), std::move(text)});
  }

  std::string listFaults() {
    FindingSet hints;
    for (const Diagnostic &each : document.getDiagnostics())
      if (each.code == Code::CrossBlockDealloc || each.code == Code::DeadAlloc)
        hints.insert(getKey(each));
    return summarise(document, hints);
  }

  void startSmall() {
    start(function("f", ballast + R"(  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %limit = arith.constant 2.0 : f32
  %a = memref.alloc() : memref<4xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %x = arith.constant 1.0 : f32
    memref.store %x, %a[%i] : memref<4xf32>
  }
  %zero = arith.constant 0.0 : f32
  %k = arith.cmpf olt, %zero, %limit : f32
  scf.if %k {
    memref.dealloc %a : memref<4xf32>
  }
  memref.dealloc %p : memref<4xf32>
)"));
  }

  /// Its own, since a new context ends a run of grafts.
  std::shared_ptr<Parser> parser = std::make_shared<Parser>();
  Document document = open("");
};

TEST_F(Graft, BlanksAndUnreadConstantsCostNoAnalysis) {
  startSmall();
  EXPECT_EQ(replace("  scf.for", "\n  // a loop\n  scf.for"), KeptAnalysis);
  EXPECT_EQ(replace("1.0", "12.5"), KeptAnalysis);
  EXPECT_EQ(replace("12.5 : f32", "12.5 : f32 %y = arith.negf %x : f32"),
            KeptAnalysis);
  EXPECT_EQ(replace("  scf.if", "  %c9 = arith.constant 9 : index\n  scf.if"),
            KeptAnalysis);
}

TEST_F(Graft, APlanCountsTheOpsThatTheAnalysesPassOver) {
  start(function("f", ballast + allocate + use + release));
  auto getStart = [&] {
    MemoryPlan plan =
        document.getPlan(*findFunction(document)).value_or(MemoryPlan());
    return plan.arenas.at(0).buffers.at(0).start;
  };
  EXPECT_EQ(getStart(), 1);
  EXPECT_EQ(replace(use, "  %c = arith.constant 1 : i8\n" + use), KeptAnalysis);
  EXPECT_EQ(getStart(), 2);
}

TEST_F(Graft, AConstantThatDecidesAFreeIsReadAgain) {
  startSmall();
  EXPECT_EQ(replace("2.0", "-2.0"), KeptAccesses);
  EXPECT_EQ(listFaults(), "missing-dealloc:7");
}

TEST_F(Graft, AFreeLeavesTheAccesses) {
  startSmall();
  EXPECT_EQ(replace(releaseArgument, release + releaseArgument), KeptAccesses);
  EXPECT_EQ(listFaults(), "double-free:17");
  EXPECT_EQ(replace("  }\n" + release, "  }\n"), KeptAccesses);
  EXPECT_EQ(listFaults(), "");
}

TEST_F(Graft, AnIndexReachesItsUsers) {
  startSmall();
  EXPECT_EQ(replace("constant 4", "constant 5"), Grafted);
  EXPECT_EQ(listFaults(), "out-of-bounds:10");
}

TEST_F(Graft, EveryKeyOfANewLineIsGrafted) {
  startSmall();
  Offset at = findText(document, "1.0 : f32").end;
  for (char key :
       llvm::StringRef("\n    %y = memref.load %p[%i] : memref<4xf32>")) {
    EXPECT_NE(apply({{at, at}, {key}}), Parsed) << key;
    ++at;
  }
  EXPECT_EQ(listFaults(), "");
}

TEST_F(Graft, AnOpThatDoesNotVerifyIsGrafted) {
  startSmall();
  EXPECT_EQ(replace("%a[%i]", "%a[%i, %i]"), Grafted);
  EXPECT_EQ(listFaults(), "verify-error:10");
  EXPECT_EQ(replace("%a[%i, %i]", "%a[%i]"), Grafted);
}

TEST_F(Graft, AnErrorElsewhereTakesAWholeParse) {
  startSmall();
  EXPECT_EQ(replace("%c4 =", "%c5 ="), Parsed);
  EXPECT_EQ(listFaults(), "parse-error:8");
}

TEST_F(Graft, AnErrorFarFromTheEditStays) {
  startSmall();
  EXPECT_EQ(replace("memref.dealloc %p", "memref.dealoc %p"), Grafted);
  EXPECT_EQ(replace("1.0", "12.5"), KeptAnalysis);
  EXPECT_EQ(listFaults(), "parse-error:17");
}

TEST_F(Graft, AResultWithNoOpLeavesTheNextLineAlone) {
  startSmall();
  EXPECT_EQ(replace("  %a = memref", "%q =\n  %a = memref"), Grafted);
  EXPECT_EQ(listFaults(), "parse-error:7");
}

TEST_F(Graft, AVerifierMayLookAtAnyOp) {
  start("llvm.func @f() {\n" + ballast + R"(  llvm.blocktag <id = 1>
  %x = llvm.mlir.constant(1 : i64) : i64
  %y = llvm.mlir.constant(2 : i64) : i64
  %at = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
  llvm.return
})");
  EXPECT_NE(replace("(2 :", "(3 :"), Parsed);
  replace("id = 1", "id = 2");
  EXPECT_EQ(listFaults(), "verify-error:6");
  replace("id = 2", "id = 1");
  EXPECT_EQ(listFaults(), "");
}

TEST_F(Graft, TheParserMayRememberAnyAttributeOrName) {
  startSmall();
  replace("constant 0", "constant {id = distinct[0]<1>} 0");
  replace("constant 0.0", "constant {id = distinct[0]<2>} 0.0");
  EXPECT_THAT(listFaults(), testing::StartsWith("parse-error:12"));
  startSmall();
  replace("  %limit =",
          "  memref.store %y, %p[%i] : memref<4xf32>\n  %limit =");
  EXPECT_THAT(listFaults(), testing::HasSubstr("parse-error:9"));
}

TEST_F(Graft, IrThatIsInUseStaysAsItIs) {
  startSmall();
  auto held = document.getParsedUnit(*findFunction(document));
  EXPECT_EQ(replace("1.0", "7.0"), Parsed);
  EXPECT_TRUE(held->getText().contains("1.0"));
}

// `--gtest_random_seed` picks other programs.
TEST_F(Graft, RandomEditsGiveTheResultsOfAFreshOpen) {
  unsigned first = 12 * GTEST_FLAG_GET(random_seed);
  std::array<unsigned, 4> counts{};
  for (unsigned seed = first; seed < first + 12 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    LargeFunctionEditor editor(seed);
    start(editor.makeFile());
    ASSERT_TRUE(document.getSyntaxErrors().empty());
    std::string sound;
    for (unsigned step = 0; step < 30 && !HasFailure(); ++step) {
      SourceText text = document.getSource().getText();
      if (document.getSyntaxErrors().empty())
        sound = text.str();
      for (const TextEdit &edit : editor.makeEdits(text))
        ++counts[apply(edit, {edit.range.begin, edit.range.begin - 9,
                              text.size() - 40 - editor.pick(600)})];
      if (!document.getSyntaxErrors().empty() && editor.pick(4) != 0)
        ++counts[apply({{0, document.getSource().getText().size()}, sound})];
    }
  }
  EXPECT_THAT(counts, testing::Each(testing::Gt(0U)));
}

} // namespace
} // namespace memlint::programs
