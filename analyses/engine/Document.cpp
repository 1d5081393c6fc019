#include "analyses/engine/Document.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/fixing/FixAll.h"
#include "analyses/engine/fixing/Sieve.h"
#include "analyses/engine/report/Expectations.h"
#include "analyses/engine/report/Report.h"
#include "analyses/engine/report/Suppressions.h"
#include "analyses/engine/report/Unbufferized.h"

using namespace llvm;

namespace memlint {

/// Selecting a whole file must not parse all of it again.
constexpr size_t maxUnitsInSelection = 4;

constexpr StringLiteral noSuchFix = "there is no such fix here";

Document::Document(SourceFile source, Settings settings,
                   Environment environment)
    : source(std::move(source)), settings(std::move(settings)),
      environment(std::move(environment)) {}

Document::Document(Document &&) noexcept = default;
Document &Document::operator=(Document &&) noexcept = default;
Document::~Document() = default;

void Document::setSource(SourceFile newSource) {
  source = std::move(newSource);
  isStale = true;
}

void Document::setSettings(Settings newSettings) {
  if (newSettings == settings)
    return;
  settings = std::move(newSettings);
  analysis.reset();
  isStale = true;
}

void Document::releaseGarbage() { garbage.reset(); }

FileAnalysis &Document::getCurrent() {
  if (std::exchange(isStale, false)) {
    peaks.reset();
    totals.reset();
    garbage = std::move(analysis);
    analysis =
        garbage ? std::make_unique<FileAnalysis>(source, *garbage)
                : std::make_unique<FileAnalysis>(source, settings, environment);
    if (garbage)
      analysis->inherit(*garbage);
  }
  return *analysis;
}

bool Document::update(const IsCancelled &isCancelled) {
  FileAnalysis &file = getCurrent();
  if (!file.isFinished() && file.run(isCancelled))
    file.prune();
  return file.isFinished();
}

FileAnalysis &Document::getUpToDate() {
  update();
  return *analysis;
}

unsigned Document::getIndex(const Unit &unit) const {
  return &unit - source.getUnits().data();
}

std::vector<Diagnostic> Document::getDiagnostics(const FindingSet &hidden) {
  return reportDiagnostics(getUpToDate(), hidden);
}

std::vector<Diagnostic> Document::getEachFinding() {
  return reportEachFinding(getUpToDate());
}

std::vector<Diagnostic> Document::getSyntaxErrors() {
  return reportSyntaxErrors(getUpToDate());
}

std::vector<SkippedFunction> Document::getSkippedFunctions() {
  return reportSkippedFunctions(getUpToDate());
}

std::vector<SkippedFunction> Document::findUnbufferizedFunctions() {
  return memlint::findUnbufferizedFunctions(getUpToDate());
}

bool Document::exceedsLimit() {
  return any_of(source.getUnits(), [&](const Unit &unit) {
    return getUpToDate().getRecord(getIndex(unit)).exceedsLimit;
  });
}

std::shared_ptr<const ParsedUnit> Document::getParsedUnit(const Unit &unit) {
  return getCurrent().getParsedUnit(getIndex(unit));
}

std::shared_ptr<const UnitAnalysis> Document::getAnalysis(const Unit &unit) {
  return getUpToDate().getAnalysis(getIndex(unit));
}

bool Document::allocates(const Unit &unit) {
  return getUpToDate().getResult(getIndex(unit)).allocates;
}

uint64_t Document::getRevision(const Unit &unit) {
  FileAnalysis &file = getUpToDate();
  unsigned index = getIndex(unit);
  uint64_t revision = file.getResult(index).revision << 2;
  // Only a global arena depends on who calls the function.
  if (settings.arenaMode == ArenaMode::Global)
    revision += 2 * file.getReach().canReenter.test(index) +
                file.getReach().isConcurrent.test(index);
  return revision;
}

FixOptions Document::getFixOptions() const {
  FixOptions options;
  options.plan = settings.getPlanOptions();
  options.unsafe = settings.unsafeFixes;
  options.repairsCrossBlock = settings.isProblem(Code::CrossBlockDealloc);
  return options;
}

static FixOptions getQuickOptions(const Document &document) {
  FixOptions options = document.getFixOptions();
  options.plan.packing.algorithm = document.getSettings().getQuickAlgorithm();
  return options;
}

static SmallVector<unsigned> findSelectedUnits(const SourceFile &source,
                                               TextRange selection) {
  const SourceText &text = source.getText();
  ArrayRef<Unit> units = source.getUnits();
  const Unit *unit = partition_point(units, [&](const Unit &each) {
    return each.range.end < selection.begin;
  });
  unsigned lastLine = text.getLine(selection.end);
  SmallVector<unsigned> selected;
  for (; unit != units.end() && selected.size() < maxUnitsInSelection; ++unit) {
    // The cursor may stand in the indentation of a function's first line.
    if (unit->range.begin > selection.end &&
        (!selected.empty() || text.getLine(unit->range.begin) > lastLine))
      break;
    if (unit->kind == UnitKind::Ops)
      selected.push_back(unit - units.data());
  }
  return selected;
}

static std::vector<CheckedAction>
getSuppressionActions(const FileAnalysis &file, TextRange selection) {
  std::vector<CheckedAction> actions;
  Suppressions suppressions(file);
  const SourceText &text = file.source.getText();
  // A syntax error may have no width, so all of its line selects it.
  TextRange lines = {text.getLineRange(text.getLine(selection.begin)).begin,
                     text.getLineRange(text.getLine(selection.end)).end};
  for (const Diagnostic &each : reportDiagnostics(file)) {
    if (!each.range.touches(isSyntaxError(each) ? lines : selection))
      continue;
    CheckedAction &action = actions.emplace_back();
    action.kind = Action::Kind::Suppression;
    action.target = each.range;
    action.resolves = {{each.code, each.range}};
    if (isSyntaxError(each)) {
      action.id = expectErrorId;
      action.title = "Add expected-* diagnostic checks";
      action.edits = announceError(text, each);
    } else if (each.code == Code::UnusedSuppression) {
      action.id = removeSuppressionId;
      action.title = "Remove the unused suppression";
      action.edits = {suppressions.remove(each.range)};
    } else {
      action.id = addSuppressionId;
      action.title = "Ignore " + getRule(each.code).name.str() + " here";
      action.edits = {suppressions.add(each.code, each.range)};
    }
  }
  return actions;
}

std::vector<Action> Document::getActions(TextRange selection,
                                         const IsCancelled &isCancelled) {
  Proposer proposer(getUpToDate(), getQuickOptions(*this), isCancelled);
  std::vector<Action> actions;
  for (unsigned unit : findSelectedUnits(source, selection)) {
    const UnitResult &result = analysis->getResult(unit);
    if (result.allocates || result.hasFree || !result.findings.empty())
      for (const Fix *fix : getFixes())
        append_range(actions, proposer.list(unit, fix->id, selection));
  }
  append_range(actions, getSuppressionActions(*analysis, selection));
  return actions;
}

Expected<std::vector<TextEdit>>
Document::buildAction(const Action &action, TextRange selection,
                      const FixOptions &options, bool rechecks,
                      const IsCancelled &isCancelled) {
  FileAnalysis &file = getUpToDate();
  auto hasTarget = [&](const Action &offered) {
    return offered.id == action.id &&
           (action.title.empty() || offered.target == action.target);
  };
  auto hasTitle = [&](const Action &offered) {
    return hasTarget(offered) &&
           (action.title.empty() || offered.title == action.title);
  };

  const Fix *fix = findFix(action.id);
  if (!fix) {
    for (CheckedAction &offered : getSuppressionActions(file, selection))
      if (hasTitle(offered))
        return std::move(offered.edits);
    return createStringError(noSuchFix);
  }

  // An arena's title may give its size, which a search can improve on.
  bool isFound = false;
  auto isWanted = [&](const Action &offered) {
    bool matches =
        fix->id == FixId::Arena ? hasTarget(offered) : hasTitle(offered);
    return matches && !std::exchange(isFound, true);
  };
  // Whoever chooses an action has read what its title presumes.
  FixOptions chosen = options;
  chosen.presumes = true;
  Proposer proposer(file, chosen, isCancelled);
  for (unsigned unit : findSelectedUnits(source, selection)) {
    if (!action.title.empty() &&
        !file.getUnit(unit).range.contains(action.target))
      continue;
    std::vector<Candidate> found =
        proposer.build(unit, fix->id, selection, isWanted);
    if (found.empty())
      continue;
    if (rechecks)
      validateEach(file, found, isCancelled);
    if (!found[0].refusal.empty())
      return createStringError(found[0].refusal);
    return std::move(found[0].edits);
  }
  return createStringError(noSuchFix);
}

void Document::buildActions(ArrayRef<CheckedAction *> actions,
                            TextRange selection, const FixOptions &options,
                            bool rechecks, const IsCancelled &isCancelled) {
  FileAnalysis &file = getUpToDate();
  using Key = std::tuple<std::string, TextRange, std::string>;
  auto getKey = [](const Action &action) {
    return Key(action.id, action.target, action.title);
  };
  std::multimap<Key, CheckedAction *> unbuilt;
  std::set<const Fix *> fixes;
  for (CheckedAction *action : actions) {
    action->refusal = noSuchFix;
    unbuilt.emplace(getKey(*action), action);
    fixes.insert(findFix(action->id));
  }
  auto take = [&](CheckedAction &built) {
    if (auto entry = unbuilt.extract(getKey(built))) {
      entry.mapped()->refusal = std::move(built.refusal);
      entry.mapped()->edits = std::move(built.edits);
    }
  };
  if (fixes.erase(nullptr))
    for_each(getSuppressionActions(file, selection), take);

  FixOptions chosen = options;
  chosen.presumes = true;
  Proposer proposer(file, chosen, isCancelled);
  auto isWanted = [&](const Action &each) {
    return unbuilt.contains(getKey(each));
  };
  for (const Fix *fix : fixes) {
    std::vector<Candidate> found;
    for (unsigned unit : findSelectedUnits(source, selection))
      append_range(found, proposer.build(unit, fix->id, selection, isWanted));
    if (rechecks)
      validateEach(file, found, isCancelled);
    for_each(found, take);
  }
}

std::vector<CheckedAction> Document::getDiagnosticFixes() {
  FixOptions options = getQuickOptions(*this);
  options.repairsCrossBlock = true;
  options.presumes = true;
  return findDiagnosticFixes(getUpToDate(), options);
}

FixReport Document::fixAll(ArrayRef<FixId> named, const FixOptions &options,
                           const IsCancelled &isCancelled) {
  if (!update(isCancelled))
    return {};
  return memlint::fixAll(*analysis, named, options, isCancelled);
}

} // namespace memlint
