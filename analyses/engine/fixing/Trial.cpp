#include "analyses/engine/fixing/Trial.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/fixing/CalleeBlame.h"
#include "analyses/engine/report/Report.h"

using namespace llvm;

namespace memlint {

static std::vector<Finding> collectFaults(const FileAnalysis &file,
                                          unsigned unit) {
  std::vector<Finding> faults;
  for (const Finding &finding : concat<const Finding>(
           file.getRecord(unit).findings, file.getResult(unit).findings))
    if (getRule(finding.code).blocks != Blocks::Nothing)
      faults.push_back(placeFinding(finding, file.getUnit(unit).range.begin));
  return faults;
}

static Code getFamily(Code code) {
  return code == Code::LeakOnPath ? Code::MissingDealloc : code;
}

static std::string describe(const Finding &finding) {
  switch (finding.code) {
  case Code::ParseError:
    return "the result would not parse: " + finding.message;
  case Code::VerifyError:
    return "the result would not verify: " + finding.message;
  case Code::NotAnalysed:
    return "the result could not be checked: " + finding.message;
  default:
    return "it would cause a " + getRule(finding.code).name.str() + ": " +
           finding.message;
  }
}

namespace {

class Comparison {
public:
  /// `authors` has the candidate behind each change.
  Comparison(const FileAnalysis &before, Trial &trial,
             ArrayRef<Candidate *> authors)
      : before(before), after(*trial.after), trial(trial), authors(authors) {}

  void compareFiles();
  /// After `compareFiles`. This is what makes rounds of repairs end.
  void checkProgress(Candidate &repair);

private:
  unsigned findOldUnit(Offset offset) const;
  void compareUnits(unsigned oldUnit, ArrayRef<unsigned> newUnits);
  void blame(unsigned oldUnit, const Finding &finding,
             std::optional<unsigned> newUnit = {});
  bool mayRevealLeaks(unsigned oldUnit) const;
  CalleeBlame &getCalleeBlame();

  const FileAnalysis &before;
  const FileAnalysis &after;
  Trial &trial;
  ArrayRef<Candidate *> authors;
  /// The findings of the changed units, at their places in the old text.
  std::set<std::pair<Code, Offset>> remaining;
  std::optional<CalleeBlame> calleeBlame;
};

} // namespace

/// The unit at the offset, or else the next one, or else the last.
static unsigned findUnitFrom(const FileAnalysis &file, Offset offset) {
  ArrayRef<Unit> units = file.source.getUnits();
  return partition_point(
             units.drop_back(),
             [&](const Unit &unit) { return unit.range.end <= offset; }) -
         units.begin();
}

/// A new unit, such as a global, counts as part of the one that follows it.
unsigned Comparison::findOldUnit(Offset offset) const {
  return findUnitFrom(before, trial.map.mapBack(offset));
}

CalleeBlame &Comparison::getCalleeBlame() {
  if (calleeBlame)
    return *calleeBlame;
  std::vector<CalleeBlame::Suspects> oldEditors(
      before.source.getUnits().size());
  for (auto [change, author] : zip_equal(trial.map.getChanges(), authors))
    CalleeBlame::addSuspects(
        oldEditors[findUnitFrom(before, change.before.begin)], author);
  std::vector<CalleeBlame::Suspects> editors;
  BitVector hasNewSummary;
  for (auto [index, unit] : enumerate(after.source.getUnits())) {
    unsigned oldUnit = findOldUnit(unit.range.begin);
    editors.push_back(oldEditors[oldUnit]);
    hasNewSummary.push_back(after.getResult(index).summary !=
                            before.getResult(oldUnit).summary);
  }
  return calleeBlame.emplace(*trial.after, std::move(editors), hasNewSummary);
}

void Comparison::blame(unsigned oldUnit, const Finding &finding,
                       std::optional<unsigned> newUnit) {
  SmallPtrSet<Candidate *, 2> suspects;
  auto suspectAuthor = [&](TextRange range) {
    if (std::optional<size_t> change = trial.map.findWriter(range.begin))
      suspects.insert(authors[*change]);
  };
  suspectAuthor(finding.range);
  for (const Note &note : finding.notes)
    suspectAuthor(note.range);
  Candidate *culprit = suspects.size() == 1 ? *suspects.begin() : nullptr;
  if (suspects.empty() && newUnit)
    culprit = getCalleeBlame().findCulprit(*newUnit, finding);
  trial.regressions.push_back({oldUnit, describe(finding), culprit});
}

/// An analysis that stopped early gets further once some leaks are cured. The
/// leaks that it then finds are old, if every edit only freed leaked buffers.
bool Comparison::mayRevealLeaks(unsigned oldUnit) const {
  auto isGap = [](const Finding &finding) {
    return finding.code == Code::NotAnalysed;
  };
  auto onlyFrees = [](const Candidate *author) {
    return author->id == getFix(FixId::InsertDealloc).name;
  };
  return before.getResult(oldUnit).summary == getUnknownSummary() &&
         any_of(before.getResult(oldUnit).findings, isGap) &&
         all_of(authors, onlyFrees);
}

void Comparison::compareUnits(unsigned oldUnit, ArrayRef<unsigned> newUnits) {
  // A fault is an old one if it has kept its place. An op that was moved or
  // written again has no place, and takes its faults with it.
  constexpr Offset nowhere = std::numeric_limits<Offset>::max();
  std::multiset<std::pair<Code, Offset>> oldFaults;
  for (const Finding &fault : collectFaults(before, oldUnit))
    oldFaults.emplace(fault.code, trial.map.isReplaced(fault.range.begin)
                                      ? nowhere
                                      : fault.range.begin);

  // By what might happen: how many more ops leave it open than before.
  std::map<StringRef, int> newDoubts;
  for (Code code : before.getResult(oldUnit).doubts)
    --newDoubts[getRule(code).risk];
  bool revealsLeaks = mayRevealLeaks(oldUnit);
  for (unsigned unit : newUnits) {
    for (Code code : after.getResult(unit).doubts)
      ++newDoubts[getRule(code).risk];
    for (const Finding &finding : after.getResult(unit).findings) {
      Offset begin = after.getUnit(unit).range.begin + finding.range.begin;
      if (!trial.map.findWriter(begin))
        remaining.emplace(getFamily(finding.code), trial.map.mapBack(begin));
    }
    for (const Finding &fault : collectFaults(after, unit)) {
      Offset place = trial.map.findWriter(fault.range.begin)
                         ? nowhere
                         : trial.map.mapBack(fault.range.begin);
      // A leak on every path that becomes a leak on some is no worse.
      bool isOld = oldFaults.extract({fault.code, place}) ||
                   (fault.code == Code::LeakOnPath &&
                    oldFaults.extract({Code::MissingDealloc, place}));
      if (!isOld && !(revealsLeaks && isLeak(fault.code)))
        blame(oldUnit, fault, unit);
    }
  }
  for (auto [risk, count] : newDoubts)
    if (count > 0)
      trial.regressions.push_back(
          {oldUnit,
           ("it might cause " + risk + ", which the analysis cannot rule out")
               .str(),
           getCalleeBlame().findCulprit(newUnits.back())});
}

void Comparison::compareFiles() {
  ArrayRef<Unit> units = after.source.getUnits();
  for (unsigned unit = 0; unit < units.size();) {
    unsigned oldUnit = findOldUnit(units[unit].range.begin);
    SmallVector<unsigned> newUnits = {unit++};
    while (unit < units.size() &&
           findOldUnit(units[unit].range.begin) == oldUnit)
      newUnits.push_back(unit++);
    if (newUnits.size() > 1 || after.getResult(newUnits[0]).revision !=
                                   before.getResult(oldUnit).revision)
      compareUnits(oldUnit, newUnits);
  }

  StringSet<> oldErrors;
  for (const Finding &error : before.source.getFindings())
    oldErrors.insert(error.message);
  for (const Finding &error : after.source.getFindings())
    if (!oldErrors.contains(error.message))
      blame(findOldUnit(error.range.begin), error);
}

void Comparison::checkProgress(Candidate &repair) {
  auto remains = [&](const std::pair<Code, TextRange> &finding) {
    return remaining.contains({getFamily(finding.first), finding.second.begin});
  };
  if (!repair.resolves.empty() && all_of(repair.resolves, remains))
    trial.regressions.push_back(
        {repair.unit,
         "it would not cure the " +
             getRule(repair.resolves[0].first).name.str(),
         &repair});
}

Trial::Trial(const FileAnalysis &before, ArrayRef<Candidate *> candidates,
             const IsCancelled &isCancelled) {
  std::vector<std::pair<const TextEdit *, Candidate *>> sorted;
  for (Candidate *candidate : candidates)
    for (const TextEdit &edit : candidate->edits)
      sorted.emplace_back(&edit, candidate);
  stable_sort(sorted, [](const auto &lhs, const auto &rhs) {
    return lhs.first->range < rhs.first->range;
  });
  std::vector<TextEdit> edits;
  std::vector<Candidate *> authors;
  for (auto [edit, author] : sorted) {
    edits.push_back(*edit);
    authors.push_back(author);
  }

  map = EditMap(edits);
  after =
      std::make_unique<FileAnalysis>(before.source.withEdits(edits), before);
  if (!after->run(isCancelled)) {
    regressions.push_back({0, cancelledCheck.str()});
    return;
  }
  Comparison comparison(before, *this, authors);
  comparison.compareFiles();
  for (Candidate *candidate : candidates)
    if (candidate->kind == Action::Kind::Repair)
      comparison.checkProgress(*candidate);
}

} // namespace memlint
