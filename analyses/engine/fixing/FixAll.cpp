#include "analyses/engine/fixing/FixAll.h"

#include "analyses/engine/fixing/Sieve.h"
#include "analyses/engine/report/Suppressions.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace memlint {

/// Far more than the deepest loop nest needs. It stops a fix that never ends.
constexpr unsigned maxRounds = 200;

static bool mayApply(FixId id, const UnitResult &result) {
  return getFix(id).mayApply({.hasFinding = !result.findings.empty(),
                              .usesHeap = result.allocates || result.hasFree});
}

static uint64_t hashUnits(const SourceFile &source) {
  std::vector<UnitKey> keys;
  for (const Unit &unit : source.getUnits())
    keys.push_back(unit.key);
  return xxh3_64bits(StringRef(reinterpret_cast<const char *>(keys.data()),
                               keys.size() * sizeof(UnitKey)));
}

namespace {

class Fixer {
public:
  Fixer(FileAnalysis &original, FixOptions options, bool isNamed,
        const IsCancelled &isCancelled)
      : current(&original), options(std::move(options)), isNamed(isNamed),
        isCancelled(isCancelled), seenTexts({hashUnits(original.source)}) {}

  FixReport run(ArrayRef<FixId> ids) &&;

private:
  /// A fix, and a unit for as long as its analysis stays the same.
  using Visit = std::tuple<FixId, unsigned, uint64_t>;

  Visit getVisit(FixId id, unsigned unit) const {
    return {id, current->getUnit(unit).scope,
            current->getResult(unit).revision};
  }

  std::vector<Candidate> propose(FixId id);
  bool applyRound(FixId id);
  Action mapBack(Action action) const;

  FileAnalysis *current;
  std::unique_ptr<FileAnalysis> owned;
  FixOptions options;
  bool isNamed;
  const IsCancelled &isCancelled;
  /// From the original text to the current one.
  EditMap map;
  /// Two fixes may undo each other.
  std::set<uint64_t> seenTexts;
  /// Where a fix has nothing left but these refusals.
  std::map<Visit, std::vector<Action>> settled;
  /// From each fix's last round.
  std::map<FixId, std::vector<Action>> refusals;
  FixReport report;
};

} // namespace

Action Fixer::mapBack(Action action) const {
  action.target = map.mapBack(action.target);
  for (TextRange &range : make_second_range(action.resolves))
    range = map.mapBack(range);
  return action;
}

std::vector<Candidate> Fixer::propose(FixId id) {
  // A finding that the user has silenced is one that they want left alone.
  Suppressions suppressions(*current);
  auto isLive = [&](const std::pair<Code, TextRange> &finding) {
    return !suppressions.silence(finding.first, finding.second) &&
           (isNamed || current->settings.getSeverity(finding.first));
  };
  auto isWanted = [&](const Action &action) {
    return getFix(id).changesStorage || action.resolves.empty() ||
           any_of(action.resolves, isLive);
  };

  Proposer proposer(*current, options, isCancelled);
  std::vector<Candidate> candidates;
  for (unsigned unit = 0; unit < current->source.getUnits().size(); ++unit) {
    if (!mayApply(id, current->getResult(unit)) ||
        settled.contains(getVisit(id, unit)))
      continue;
    for (Candidate &each : proposer.build(unit, id, std::nullopt, isWanted))
      candidates.push_back(std::move(each));
  }
  return candidates;
}

bool Fixer::applyRound(FixId id) {
  std::vector<Candidate> candidates = propose(id);
  Round round = validateTogether(*current, candidates, isCancelled);

  std::vector<Action> &refused = refusals[id] = {};
  ArrayRef<Candidate> rest = candidates;
  for (unsigned unit = 0; unit < current->source.getUnits().size(); ++unit) {
    std::vector<Action> ofUnit;
    bool isSettled = true;
    while (!rest.empty() && rest.front().unit == unit) {
      const Candidate &each = rest.consume_front();
      isSettled &= !each.refusal.empty() && !each.isRefusedForOtherUnit;
      if (!each.refusal.empty())
        ofUnit.push_back(mapBack(each));
    }
    if (isSettled && mayApply(id, current->getResult(unit)))
      ofUnit = settled.try_emplace(getVisit(id, unit), ofUnit).first->second;
    append_range(refused, ofUnit);
  }

  if (!round.trial ||
      !seenTexts.insert(hashUnits(round.trial->after->source)).second)
    return false;
  for (const Candidate *each : round.applied)
    report.applied.push_back(mapBack(*each));
  map = map.then(round.trial->map);
  owned = std::move(round.trial->after);
  current = owned.get();
  return true;
}

FixReport Fixer::run(ArrayRef<FixId> ids) && {
  // Each fix goes on until it is done, and all take turns until none has work.
  size_t turn = 0;
  for (size_t idle = 0, rounds = 0; idle < ids.size() && rounds < maxRounds;) {
    if (isCancelled && isCancelled())
      break;
    if (applyRound(ids[turn])) {
      idle = 0;
      ++rounds;
    } else {
      ++idle;
      turn = (turn + 1) % ids.size();
    }
  }

  for (const EditMap::Change &change : map.getChanges())
    report.edits.push_back(
        {change.before, current->source.getText().copy(change.after)});
  for (const std::vector<Action> &list : make_second_range(refusals))
    append_range(report.refused, list);
  for (std::vector<Action> *list : {&report.applied, &report.refused})
    stable_sort(*list, [](const Action &lhs, const Action &rhs) {
      return lhs.target.begin < rhs.target.begin;
    });
  return std::move(report);
}

FixReport fixAll(FileAnalysis &file, ArrayRef<FixId> named, FixOptions options,
                 const IsCancelled &isCancelled) {
  options.repairsCrossBlock |= is_contained(named, FixId::SinkDealloc);
  SmallVector<FixId> ids(named);
  for (const Fix *fix : getFixes())
    if (named.empty() && fix->isSafeRepair())
      ids.push_back(fix->id);
  return Fixer(file, std::move(options), !named.empty(), isCancelled).run(ids);
}

std::vector<CheckedAction> findDiagnosticFixes(FileAnalysis &file,
                                               const FixOptions &options) {
  // By unit first, so that each is parsed once.
  std::map<FixId, std::vector<Candidate>> byFix;
  Proposer proposer(file, options);
  auto isWanted = [](const Action &action) {
    return !action.resolves.empty() && action.refusal.empty();
  };
  for (unsigned unit = 0; unit < file.source.getUnits().size(); ++unit)
    for (const Fix *fix : getFixes())
      if (!fix->changesStorage && !file.getResult(unit).findings.empty())
        for (Candidate &each :
             proposer.build(unit, fix->id, std::nullopt, isWanted))
          byFix[fix->id].push_back(std::move(each));

  std::vector<CheckedAction> fixes;
  for (std::vector<Candidate> &candidates : make_second_range(byFix)) {
    validateEach(file, candidates);
    for (CheckedAction &each : candidates)
      if (each.refusal.empty())
        fixes.push_back(std::move(each));
  }
  return fixes;
}

} // namespace memlint
