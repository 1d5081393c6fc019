#include "analyses/syntax/SuppressionComment.h"
#include "test/unit/engine/Programs.h"

namespace memlint::programs {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Five lines each.
std::string makeLeaks(int count) {
  std::string text;
  for (int index = 0; index < count; ++index)
    text += function("f" + std::to_string(index), allocate + use);
  return text;
}

std::string withComment(std::string line, const std::string &comment) {
  return line.insert(line.size() - 1, " " + comment);
}

TEST(Report, ARuleSettingOverridesTheProfile) {
  Settings settings{.profile = Profile::Strict};
  EXPECT_EQ(open(makeLeaks(1), settings).getDiagnostics()[0].severity,
            Severity::Error);
  settings.severities[Code::MissingDealloc] = Severity::Hint;
  EXPECT_EQ(open(makeLeaks(1), settings).getDiagnostics()[0].severity,
            Severity::Hint);
  settings.severities[Code::MissingDealloc] = std::nullopt;
  EXPECT_EQ(check(makeLeaks(1), settings), "");
}

TEST(Report, MoreThanFourLeaksAndNoFreeAreOneWarning) {
  EXPECT_EQ(open(makeLeaks(4)).getDiagnostics().size(), 4U);
  std::string freeing = function("g", releaseArgument);
  EXPECT_EQ(open(makeLeaks(5) + freeing).getDiagnostics().size(), 5U);

  Document document = open(makeLeaks(5) + "// -----\n" + freeing);
  ASSERT_EQ(summarise(document), "missing-dealloc:2");
  std::vector<Note> notes = document.getDiagnostics()[0].notes;
  ASSERT_EQ(notes.size(), 4U);
  EXPECT_EQ(document.getActions(notes.back().range)[0].id, "insert-dealloc");
}

TEST(Report, AnExpectedErrorIsNoProblem) {
  auto make = [](const std::string &wanted) {
    return function("f", "  // expected-error @below {{" + wanted +
                             "}}\n  memref.aloc\n");
  };
  EXPECT_EQ(check(make("is unknown")), "");
  EXPECT_THAT(open(make("is unknown")).getSyntaxErrors(), IsEmpty());
  EXPECT_EQ(check(make("something else")), "parse-error:3");
}

TEST(Report, OverBudgetComparesThePlannedArena) {
  std::string text = function("f", allocate + use + release);
  EXPECT_EQ(check(text, {.memoryBudget = 16}), "");
  EXPECT_EQ(check(text, {.memoryBudget = 15}), "over-budget:1");
}

std::string makeDump(const std::string &title, const std::string &body) {
  return "// -----// IR Dump " + title + " //----- //\n" + body;
}

TEST(PassHistory, NamesThePassThatBroughtEachFaultIn) {
  std::string clean = function("f", allocate + use + release);
  std::string faulty = function("f", allocate + use + release + release);
  std::vector<Diagnostic> found =
      open(makeDump("After A (a)", clean) + makeDump("After B (b)", faulty) +
           makeDump("After C (c)", function("g", "")) +
           makeDump("After D (d)", faulty) + makeDump("After E (e)", clean) +
           makeDump("After F (f)", faulty))
          .getDiagnostics();
  ASSERT_EQ(found.size(), 3U);
  EXPECT_THAT(found[0].message, EndsWith("(first seen after pass 'b')"));
  EXPECT_THAT(found[1].message, Not(HasSubstr("pass")));
  EXPECT_EQ(found[1].notes.back(),
            (Note{found[0].range, "first seen after pass 'b'"}));
  EXPECT_THAT(found[2].message, EndsWith("(first seen after pass 'f')"));
}

TEST(PassHistory, DumpsBeforeEachPassBlameTheOneThatRan) {
  std::vector<Diagnostic> found =
      open(makeDump("Before A (a)", function("f0", "")) +
           makeDump("Before B (b)", makeLeaks(1)))
          .getDiagnostics();
  ASSERT_EQ(found.size(), 1U);
  EXPECT_THAT(found[0].message, EndsWith("(first seen after pass 'a')"));
}

std::vector<std::string> getNames(llvm::StringRef comment) {
  std::vector<std::string> names;
  SuppressionComment parsed = parseSuppressionComment(comment).value();
  names.reserve(parsed.names.size());
  for (TextRange name : parsed.names)
    names.push_back(name.slice(comment).str());
  return names;
}

TEST(SuppressionComment, ReadsNames) {
  EXPECT_THAT(getNames("//memlint:ignore [ a,b , ] why"),
              ElementsAre("a", "b"));
  EXPECT_THAT(getNames("// other // memlint: ignore-file[a]"),
              ElementsAre("a"));
  EXPECT_THAT(getNames("// memlint: ignore[a"), IsEmpty());
  EXPECT_THAT(getNames("// memlint: disable[a]"), IsEmpty());
  EXPECT_FALSE(parseSuppressionComment("// RUN: mlir-memlint: ignore[a]"));
}

const std::string ignoreLeak = "// memlint: ignore[missing-dealloc]";

TEST(Suppressions, CoverTheirLineOrTheNextOp) {
  EXPECT_EQ(check(function("f", withComment(allocate, ignoreLeak) + use)), "");
  EXPECT_EQ(check(function("f", ignoreLeak + "\n\n// why\n" + allocate + use)),
            "");
  EXPECT_EQ(check(function("f", allocate + withComment(use, ignoreLeak))),
            "missing-dealloc:2 unused-suppression:3");
  EXPECT_EQ(check(function("f", allocate + ignoreLeak + "\n" + use)),
            "missing-dealloc:2 unused-suppression:3");
}

TEST(Suppressions, CoverTheRegionsOfTheNextOp) {
  EXPECT_EQ(check(ignoreLeak + "\n" + makeLeaks(2)), "missing-dealloc:8");
  EXPECT_EQ(check(ignoreLeak + "\nmodule {\n" + makeLeaks(2) + "}"), "");
  EXPECT_EQ(
      check(function("f", ignoreLeak + "\nscf.execute_region {\n" + allocate +
                              use + "scf.yield\n}\n" + allocate + use)),
      "missing-dealloc:8");
}

TEST(Suppressions, CoverAFile) {
  EXPECT_EQ(check(makeLeaks(2) + "// memlint: ignore-file[missing-dealloc]"),
            "");
}

TEST(Suppressions, InAStringAreNone) {
  EXPECT_EQ(check(function("f", "  %a = memref.alloc() {s = \"" + ignoreLeak +
                                    "\"} : memref<4xf32>\n" + use)),
            "missing-dealloc:2");
}

TEST(Suppressions, MistakesGetAHint) {
  EXPECT_EQ(check("// memlint: ignore\n// memlint: ignore-file[leak]\n"),
            "unused-suppression:1 unused-suppression:2");
}

TEST(Suppressions, AreNotUnusedWhereNothingCouldBeReported) {
  std::string line = withComment(allocate, ignoreLeak);
  EXPECT_EQ(check(function("f", line + "  scf.execute_region {\n")),
            "parse-error:4");
  EXPECT_EQ(check(function("f", line + "  memref.deall %a\n")),
            "parse-error:3");
  EXPECT_EQ(check(function("f", line + use),
                  {.severities = {{Code::MissingDealloc, std::nullopt}}}),
            "");
}

std::string applyAt(const std::string &text, llvm::StringRef place,
                    const std::string &id) {
  Document document = open(text);
  return applyEdits(
      text, llvm::cantFail(document.buildAction({id}, findText(document, place),
                                                document.getFixOptions())));
}

TEST(Suppressions, TheQuickFixAddsOne) {
  auto add = [](const std::string &text) {
    std::string result = applyAt(text, "memref.alloc", "add-suppression");
    EXPECT_THAT(check(result), Not(HasSubstr("missing-dealloc")));
    return result;
  };
  EXPECT_EQ(add(function("f", allocate + use)),
            function("f", "  " + ignoreLeak + "\n" + allocate + use));
  EXPECT_THAT(add(function("f", "// memlint: ignore[dead-alloc]\n" + allocate)),
              HasSubstr("ignore[dead-alloc, missing-dealloc]\n"));
  EXPECT_THAT(add("func.func @f() {\r\n\t%a = memref.alloc() : "
                  "memref<f32>\r\nreturn }"),
              HasSubstr("{\r\n\t" + ignoreLeak + "\r\n\t%a"));
  EXPECT_THAT(
      add("func.func @f() { %a = memref.alloc() : memref<f32> return }"),
      EndsWith("} " + ignoreLeak));
}

TEST(Suppressions, TheQuickFixRemovesAnUnusedOne) {
  auto remove = [](const std::string &body) {
    return applyAt(function("f", body + use), "double-free",
                   "remove-suppression");
  };
  std::string unused = "// memlint: ignore[double-free] why";
  EXPECT_EQ(remove(withComment(allocate, unused)),
            function("f", allocate + use));
  EXPECT_EQ(remove("  " + unused + "\n" + allocate),
            function("f", allocate + use));
  for (std::string list :
       {"double-free, missing-dealloc", "missing-dealloc,double-free"})
    EXPECT_EQ(remove(withComment(allocate, "// memlint: ignore[" + list + "]")),
              function("f", withComment(allocate, ignoreLeak) + use));
}

} // namespace
} // namespace memlint::programs
