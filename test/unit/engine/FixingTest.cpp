#include "analyses/checks/Rules.h"
#include "analyses/engine/fixing/EditGuard.h"
#include "analyses/engine/fixing/Sieve.h"
#include "test/unit/engine/Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace memlint::programs {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(EditMap, ComposesRandomRoundsOfEdits) {
  std::mt19937 random(1);
  for (int attempt = 0; attempt < 500; ++attempt) {
    const std::string original = "abcdefghijklmnopqrst";
    std::string text = original;
    EditMap map;
    for (int round = 0; round < 3; ++round) {
      std::vector<TextEdit> edits;
      for (Offset at = random() % 6; at <= text.size(); at += random() % 9) {
        Offset end = std::min<Offset>(at + random() % 3, text.size());
        edits.push_back({{at, end}, std::string(random() % 3, '0' + round)});
        at = end;
      }
      map = map.then(EditMap(edits));
      text = applyEdits(text, edits);
    }

    std::vector<TextEdit> composed;
    for (const EditMap::Change &change : map.getChanges())
      composed.push_back({change.before, change.after.slice(text).str()});
    ASSERT_EQ(applyEdits(original, composed), text);
    for (Offset at = 0; at < text.size(); ++at)
      ASSERT_TRUE(map.findWriter(at) || original[map.mapBack(at)] == text[at]);
  }
}

/// Puts made-up fixes through the checks that real ones must pass.
class Validation : public testing::Test, ParseObserver {
protected:
  ~Validation() override { getEnvironment().parser->setObserver(nullptr); }

  void start(const std::string &source) {
    text = source;
    file.emplace(SourceFile(text), Settings(), getEnvironment());
    file->run();
    getEnvironment().parser->setObserver(this);
  }

  Candidate &replace(const std::string &old, std::string with) {
    auto begin = static_cast<Offset>(text.find(old));
    Candidate &candidate = candidates.emplace_back();
    candidate.edits = {
        {{begin, static_cast<Offset>(begin + old.size())}, std::move(with)}};
    candidate.unit =
        file->source.findUnit(begin) - file->source.getUnits().data();
    return candidate;
  }

  std::string judge(const std::string &old, std::string with) {
    replace(old, std::move(with));
    validateEach(*file, candidates.back());
    return candidates.back().refusal;
  }

  std::string text;
  std::optional<FileAnalysis> file;
  std::vector<Candidate> candidates;
  std::multiset<UnitKey> unitsTried;

private:
  void onBegin(UnitKey key) override { unitsTried.insert(key); }
};

TEST_F(Validation, RefusesWhatBreaksTheFunction) {
  start(function("f", allocate + use + release));
  EXPECT_THAT(judge("memref.copy", "memref.cop"), HasSubstr("not parse"));
  EXPECT_THAT(judge("return", "return %a : memref<4xf32>"),
              HasSubstr("not verify"));
  EXPECT_THAT(judge(release, ""), HasSubstr("missing-dealloc"));
  EXPECT_THAT(judge(use, release + use), HasSubstr("use-after-free"));
  EXPECT_EQ(judge(use, use + use), "");
}

TEST_F(Validation, RefusesWhatBreaksACaller) {
  start(function("f", allocate + call("g", "%a") + release) +
        function("g", "  // here\n"));
  EXPECT_THAT(judge("// here", releaseArgument), HasSubstr("double-free"));
  EXPECT_TRUE(candidates.back().isRefusedForOtherUnit);
}

TEST_F(Validation, RefusesAFreeThatMayBeASecondOne) {
  start(function("f", allocate + "  %c = my.test : i1\n  scf.if %c {\n" +
                          release +
                          "  }\n  %d = my.test : i1\n  scf.if %d {\n"
                          "  // here\n  }\n"));
  EXPECT_THAT(judge("// here", release), HasSubstr("cannot rule out"));
}

TEST_F(Validation, RefusesASymbolThatExists) {
  start(function("f", ""));
  EXPECT_THAT(judge("func.func", "memref.global @f : memref<f32>\nfunc.func"),
              HasSubstr("redefinition"));
}

TEST_F(Validation, RefusesAFaultThatIsSilenced) {
  start("// memlint: ignore-file[double-free]\n" +
        function("f", allocate + use + release));
  EXPECT_THAT(judge(release, release + release), HasSubstr("double-free"));
}

TEST_F(Validation, AcceptsAFaultThatWasThereBefore) {
  start(function("f", "  // here\n" + allocate + use));
  EXPECT_EQ(judge("// here", "// a longer comment"), "");
  EXPECT_EQ(judge("  // here\n" + allocate, allocate), "");
}

TEST_F(Validation, RefusesARepairThatCuresNothing) {
  start(function("f", allocate + use));
  TextRange leak = file->getResult(0).findings[0].range;
  replace(use, use + use).resolves = {{Code::MissingDealloc, leak}};
  validateEach(*file, candidates);
  EXPECT_THAT(candidates[0].refusal, HasSubstr("not cure"));
}

TEST_F(Validation, FindsTheBadOnesOfManyInAFewTrials) {
  auto getFree = [](int index) {
    return "  memref.dealloc %b" + std::to_string(index) + " : memref<f32>\n";
  };
  std::string body;
  for (int index = 0; index < 200; ++index)
    body += "  %b" + std::to_string(index) +
            " = memref.alloc() : memref<f32>\n" + getFree(index);
  start(function("f", body));
  for (int index = 0; index < 200; ++index) {
    // A second free points at its author, but only bisection finds a lost one.
    std::string free = getFree(index);
    replace(free, index % 10 == 3 ? free + free
                  : index == 77   ? ""
                                  : " " + free);
  }

  Round round = validateTogether(*file, candidates);
  EXPECT_EQ(round.applied.size(), 179U);
  for (int index = 0; index < 200; ++index)
    EXPECT_EQ(candidates[index].refusal.empty(),
              index % 10 != 3 && index != 77);
  EXPECT_LT(std::set(unitsTried.begin(), unitsTried.end()).size(), 20U);
}

TEST_F(Validation, FindsTheCalleesThatHarmACallerInAFewTrials) {
  auto getMark = [](int index, const char *which) {
    return "// " + std::to_string(index) + which + "\n";
  };
  std::string callees, body;
  for (int index = 0; index < 60; ++index) {
    std::string number = std::to_string(index), buffer = "%b" + number;
    callees += function("leaf" + number,
                        getMark(index, "first") + getMark(index, "second")) +
               function("g" + number, call("leaf" + number, "%p"));
    body += llvm::formatv("{0} = memref.alloc() : memref<4xf32>\n{1}"
                          "memref.dealloc {0} : memref<4xf32>\n",
                          buffer, call("g" + number, buffer));
  }
  start(callees + function("f", body));
  // The harmless ones change what their callers are told, too.
  const std::string read =
      "memref.copy %p, %p : memref<4xf32> to memref<4xf32>\n";
  for (int index = 0; index < 60; ++index) {
    replace(getMark(index, "first"), read);
    replace(getMark(index, "second"), index % 2 ? releaseArgument : read);
  }

  validateEach(*file, candidates);
  for (int index = 0; index < 120; ++index)
    if (index % 4 == 3)
      EXPECT_THAT(candidates[index].refusal,
                  HasSubstr("%b" + std::to_string(index / 2) + " "));
    else
      EXPECT_EQ(candidates[index].refusal, "");
  EXPECT_LT(unitsTried.count(file->source.getUnits().back().key), 12U);
}

TEST_F(Validation, RefusesWhatItHadNoTimeToCheck) {
  start(function("f", "  // one\n") + function("g", "  // two\n"));
  for (int allowedPolls : {0, 1}) {
    candidates.clear();
    replace("one", "1");
    replace("two", "2");
    Round round =
        validateTogether(*file, candidates, [&] { return --allowedPolls < 0; });
    EXPECT_THAT(round.applied, IsEmpty());
    for (const Candidate &candidate : candidates)
      EXPECT_THAT(candidate.refusal, HasSubstr("cancelled"));
    EXPECT_THAT(unitsTried, IsEmpty());
  }
}

TEST_F(Validation, AppliesOnlyOneOfTwoThatClash) {
  start(function("f", allocate + use + "  // one\n  // two\n"));
  replace("// one", release);
  replace("// two", release);
  EXPECT_EQ(validateTogether(*file, candidates).applied.size(), 1U);
}

TEST_F(Validation, LeavesAnOverlappingCandidateForTheNextRound) {
  start(function("f", "  // one two\n"));
  replace("one two", "1");
  replace("two", "2");
  EXPECT_EQ(validateTogether(*file, candidates).applied.size(), 1U);
  EXPECT_EQ(candidates[1].refusal, "");
}

std::string fixAll(const std::string &text, llvm::ArrayRef<FixId> named = {},
                   Settings settings = {}) {
  Document document = open(text, std::move(settings));
  return applyEdits(text,
                    document.fixAll(named, document.getFixOptions()).edits);
}

TEST(FixAll, RepairsEveryFunctionAndThenHasNothingToDo) {
  std::string clean = allocate + use + release;
  std::string fixed = fixAll(function("f", allocate + use) +
                             function("g", clean + release + release) +
                             function("h", allocate + release + use));
  EXPECT_EQ(fixed,
            function("f", clean) + function("g", clean) + function("h", clean));
  EXPECT_EQ(fixAll(fixed), fixed);
}

TEST(FixAll, ReportsPlacesInTheOriginalText) {
  Document document = open(function("f", allocate + use) +
                           function("g", releaseArgument + releaseArgument));
  FixReport report = document.fixAll({}, document.getFixOptions());
  ASSERT_EQ(report.applied.size(), 2U);
  EXPECT_EQ(report.applied[1].target, document.getDiagnostics()[1].range);
}

TEST(FixAll, LeavesWhatTheUserHasSilenced) {
  std::string leak = function("f", allocate + use);
  std::string ignored = "// memlint: ignore[missing-dealloc]\n" + leak;
  EXPECT_EQ(fixAll(ignored), ignored);
  Settings off{.severities = {{Code::MissingDealloc, std::nullopt}}};
  EXPECT_EQ(fixAll(leak, {}, off), leak);
  EXPECT_NE(fixAll(leak, FixId::InsertDealloc, off), leak);
}

TEST(FixAll, GivesGlobalsFreshNamesInEachSymbolTable) {
  std::string f = function("f", allocate + use);
  std::string fixed =
      fixAll(function("global_alloc", "") + f + function("g", allocate + use) +
                 "module {\n" + f + "}\n",
             FixId::Elevate);
  EXPECT_EQ(check(fixed), "");
  for (std::string name : {"alloc", "alloc_0", "alloc_1"})
    EXPECT_THAT(fixed, HasSubstr("get_global @global_" + name + " "));
}

TEST(EditGuard, ProtectsAnUnknownOpButNotTheOpsInItsRegions) {
  Document document = open(function("f", "  my.loop %p step 2 {\n" + allocate +
                                             "  // note\n  } unroll 4\n"));
  auto unit = document.getParsedUnit(document.getSource().getUnits()[0]);
  auto allows = [&](TextRange range) {
    std::vector<TextEdit> edits = {{range, "?"}};
    return EditGuard(*unit).findObjection(edits).empty();
  };
  auto after = [&](llvm::StringRef part) {
    Offset end = findText(document, part).end;
    return TextRange{end, end};
  };
  EXPECT_FALSE(allows(findText(document, "step")));
  EXPECT_FALSE(allows(after("my.loop")));
  EXPECT_FALSE(allows(findText(document, "unroll")));
  EXPECT_TRUE(allows(findText(document, allocate)));
  EXPECT_TRUE(allows(after("// note\n")));
  EXPECT_TRUE(allows(after("unroll 4")));
}

TEST(FixAll, AFixThatCrashedCostsNoDiagnostic) {
  // Does to every key that it hears of what a supervisor does after a crash.
  struct Accuser : ParseObserver {
    void onBegin(UnitKey key) override { parser->quarantine(key); }
    std::shared_ptr<Parser> parser = std::make_shared<Parser>();
  } accuser;
  SourceFile source(function("f", allocate + use));
  Document first(source, {}, {accuser.parser});
  first.update();
  accuser.parser->setObserver(&accuser);
  first.getActions(findText(first, "memref.alloc"));
  accuser.parser->setObserver(nullptr);

  Document second(source, {}, {accuser.parser});
  EXPECT_EQ(summarise(second), "missing-dealloc:2");
  FixReport report = second.fixAll({}, second.getFixOptions());
  EXPECT_THAT(report.edits, IsEmpty());
  EXPECT_THAT(report.refused.at(0).refusal, HasSubstr("crashed"));
}

bool isElevated(const std::string &others, const std::string &extra = "") {
  std::string text = function("f", allocate + use + extra + release) + others;
  return fixAll(text, FixId::Elevate) != text;
}

TEST(FixContext, KnowsWhetherAFunctionCanRunTwiceAtOnce) {
  std::string callsF = function("g", call("f", "%p"));
  EXPECT_TRUE(isElevated(callsF));
  EXPECT_TRUE(isElevated(function("g", call("f", "%p") + call("g", "%p"))));
  EXPECT_FALSE(isElevated(callsF, call("g", "%p")));
  EXPECT_FALSE(isElevated(callsF + function("h", "scf.forall (%i) in (4) {\n" +
                                                     call("g", "%p") + "}\n")));
  EXPECT_FALSE(isElevated(
      function("g", "%f = func.constant @f : (memref<4xf32>) -> ()\n")));
  EXPECT_FALSE(isElevated(function("g", "my.spawn @f\n")));
}

TEST(Actions, AreOfferedWhereTheyApply) {
  Document document =
      open("module {\n  " + function("f", allocate + use) + "}\n");
  auto getIds = [&](llvm::StringRef place) {
    Offset at = findText(document, place).begin;
    std::string ids;
    for (const Action &action : document.getActions({at, at}))
      ids += action.refusal.empty() ? action.id + " " : "";
    return ids;
  };
  EXPECT_EQ(getIds("memref.alloc"),
            "insert-dealloc arena elevate add-suppression ");
  EXPECT_THAT(getIds("  func.func"), HasSubstr("arena"));
  EXPECT_THAT(getIds("return"), IsEmpty());
  EXPECT_THAT(getIds("module"), IsEmpty());
}

TEST(Actions, OneThatNoLongerMatchesIsRefused) {
  Document document = open(function("f", allocate + use));
  TextRange place = findText(document, "memref.alloc");
  Action action = document.getActions(place)[0];
  document.edit({{}, " "});
  auto edits = document.buildAction(action, place, document.getFixOptions());
  EXPECT_THAT(llvm::toString(edits.takeError()), Not(IsEmpty()));
}

TEST(Rules, NameOnlyFixesThatExist) {
  for (const Rule *rule : getRules())
    for (llvm::StringRef name : llvm::split(rule->fixes, ' '))
      EXPECT_TRUE(name.empty() || findFix(name)) << name.str();
}

} // namespace
} // namespace memlint::programs
