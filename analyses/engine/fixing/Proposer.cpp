#include "analyses/engine/fixing/Proposer.h"

#include "analyses/eligibility/ArenaArgument.h"
#include "analyses/eligibility/Obstacles.h"
#include "analyses/engine/fixing/EditGuard.h"
#include "analyses/engine/fixing/Programs.h"
#include "analyses/engine/report/Report.h"
#include "analyses/fixes/CapacityError.h"
#include "analyses/text/Lines.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint {

/// A fix that crashes is quarantined under a key of its own, which leaves the
/// unit its diagnostics and its other fixes.
static UnitKey getFixKey(const Unit &unit, FixId id) {
  return unit.key ^ (0x9e3779b97f4a7c15 * (static_cast<uint64_t>(id) + 1));
}

std::string Proposer::reserveSymbol(unsigned unit, StringRef base) {
  unsigned scope = file.getUnit(unit).scope;
  unsigned &suffix = nextSuffixes[{scope, base.str()}];
  while (true) {
    std::string name = base.str();
    if (suffix++ > 0)
      name += "_" + std::to_string(suffix - 2);
    // A dump of one function names symbols that it does not define.
    if (!file.source.lookupSymbol(scope, name) &&
        !binary_search(file.getRecord(unit).mentions, name) &&
        reservedSymbols.emplace(scope, name).second)
      return name;
  }
}

std::string Proposer::findObstacleInCallers(unsigned unit, uint64_t bytes,
                                            uint64_t alignment) {
  for (auto [caller, name, isCall] : file.getMentions(unit)) {
    std::shared_ptr<const UnitAnalysis> analysis = file.getAnalysis(caller);
    std::string obstacle =
        analysis && isCall ? findObstacleToArenaArgument(analysis->getFacts(),
                                                         name, bytes, alignment)
                           : "may call it in a way that cannot be checked";
    if (!obstacle.empty())
      return ("@" + file.getUnit(caller).symbol + " " + obstacle).str();
  }
  return "";
}

const Program *Proposer::findProgram(unsigned unit) {
  if (!programs)
    programs = findPrograms(file, options.plan.entry);
  auto found = programs->find(unit);
  return found == programs->end() ? nullptr : &found->second;
}

std::shared_ptr<const UnitAnalysis> Proposer::getAnalysis(unsigned unit) {
  // The parser may have read past an error, and the analysis with it.
  return any_of(file.getRecord(unit).findings, isSyntaxError)
             ? nullptr
             : file.getAnalysis(unit);
}

Error Proposer::addEdits(unsigned unit, const ParsedUnit &parsed,
                         std::vector<TextEdit> edits) {
  if (edits.empty())
    return Error::success();
  if (StringRef objection = EditGuard(parsed).findObjection(edits);
      !objection.empty())
    return createStringError(objection);
  for (TextEdit &edit : edits)
    editsElsewhere.push_back(
        {edit.range.shifted(file.getUnit(unit).range.begin),
         std::move(edit.text)});
  return Error::success();
}

/// What a program keeps outside its arena shows only once the edits are made.
void Proposer::checkTotal(Candidate &candidate) {
  FileAnalysis after(file.source.withEdits(candidate.edits), file);
  after.run();
  const Unit &entry = file.getUnit(candidate.unit);
  std::optional<Definition> moved =
      after.source.lookupSymbol(entry.scope, entry.symbol);
  if (!moved)
    return;
  for (const ProgramTotal &total :
       FileTotals(after, options.plan)
           .get(moved->unit - after.source.getUnits().data())) {
    if (!total.budget || total.fits())
      continue;
    candidate.refusal =
        !total.isBounded()
            ? "it may not fit the capacity, as the total of @" + total.entry +
                  " is unknown: " + total.unknownReason
            : formatv("with what stays outside the arena it takes {0} "
                      "bytes, over the budget of {1}",
                      total.plannedBytes, *total.budget)
                  .str();
    candidate.exceedsCapacity = true;
    candidate.edits.clear();
  }
}

FixContext Proposer::makeContext(unsigned unit) {
  const SourceText &text = file.source.getText();
  Offset begin = file.getUnit(unit).range.begin;
  std::optional<unsigned> opener =
      file.source.getScopes()[file.getUnit(unit).scope].beginUnit;

  FixContext context;
  context.file = this;
  context.unit = unit;
  context.options = options;
  context.options.plan = rooms.getOptions(unit);
  context.newline = getNewline(text, text.getLine(begin));
  context.indent = getIndent(text, begin);
  context.release = file.getRelease();
  context.isInBuiltinModule =
      !opener ||
      is_contained({"module", "builtin.module"}, file.getUnit(*opener).opName);
  context.canReenter = file.getReach().canReenter.test(unit);
  context.isCalledConcurrently = file.getReach().isConcurrent.test(unit);
  context.isCallableFromOutside =
      file.getReach().isCallableFromOutside.test(unit);
  context.findObstacleInCallers = [this, unit](uint64_t bytes,
                                               uint64_t alignment) {
    return findObstacleInCallers(unit, bytes, alignment);
  };
  context.reserveSymbol = [this, unit](StringRef base) {
    return reserveSymbol(unit, base);
  };
  return context;
}

void Proposer::propose(unsigned unit, FixId id,
                       std::optional<TextRange> selection, Consumer consume) {
  auto mustStop = [&] { return isCancelled && isCancelled(); };
  if (mustStop() || (id == FixId::ProgramArena && !findProgram(unit)))
    return;
  // Only the entry that the user names, and its callees, are planned.
  if (id == FixId::ProgramArena && !options.plan.entry.empty() &&
      file.getUnit(unit).symbol != options.plan.entry)
    return;
  std::shared_ptr<const UnitAnalysis> analysis = getAnalysis(unit);
  if (!analysis)
    return;
  const Fix &fix = getFix(id);
  const Action blank{fix.name.str(), fix.isRepair ? Action::Kind::Repair
                                                  : Action::Kind::Refactoring};
  TextRange place = file.getUnit(unit).range;
  UnitKey key = getFixKey(file.getUnit(unit), id);
  if (file.environment.parser->isQuarantined(key)) {
    Action action = blank;
    action.title = "Apply " + action.id;
    action.target = {place.begin, place.begin};
    action.refusal = "it crashed or ran out of time on this function";
    return consume(action, Proposal{id}, analysis->getUnit());
  }

  if (selection)
    selection = {
        std::clamp(selection->begin, place.begin, place.end) - place.begin,
        std::clamp(selection->end, place.begin, place.end) - place.begin};
  Watch watch(*file.environment.parser, key);
  FixContext context = makeContext(unit);
  std::set<std::pair<Code, TextRange>> dormant;
  for (const Finding &finding : file.getResult(unit).findings)
    if (fix.isRepair && file.isDormant(unit, finding))
      dormant.emplace(finding.code, finding.range);
  for (const Proposal &proposal : fix.propose(*analysis, context, selection)) {
    if (mustStop())
      return;
    if (!proposal.resolves.empty() &&
        all_of(proposal.resolves,
               [&](const auto &finding) { return dormant.contains(finding); }))
      continue;
    Action action = blank;
    action.title = proposal.title;
    action.target = proposal.target.shifted(place.begin);
    for (auto [code, range] : proposal.resolves)
      action.resolves.emplace_back(code, range.shifted(place.begin));
    action.refusal = proposal.refusal;
    action.presumed = proposal.presumed;
    action.isGuess = fix.isGuess;
    consume(std::move(action), proposal, analysis->getUnit());
  }
}

std::vector<Action> Proposer::list(unsigned unit, FixId id,
                                   TextRange selection) {
  std::vector<Action> actions;
  propose(unit, id, selection,
          [&](Action action, const Proposal &, const ParsedUnit &) {
            actions.push_back(std::move(action));
          });
  return actions;
}

std::vector<Candidate> Proposer::build(unsigned unit, FixId id,
                                       std::optional<TextRange> selection,
                                       Filter isWanted) {
  std::vector<Candidate> candidates;
  std::optional<EditGuard> guard;
  auto consume = [&](Action action, const Proposal &proposal,
                     const ParsedUnit &parsed) {
    if (!isWanted(action))
      return;
    Candidate &candidate =
        candidates.emplace_back(Candidate{{std::move(action)}, unit});
    if (candidate.refusal.empty() && !candidate.presumed.empty() &&
        !options.presumes)
      candidate.refusal = "it is not safe; " +
                          adviseDeclaring(candidate.presumed) +
                          ", or pass --unsafe";
    if (!candidate.refusal.empty())
      return;
    editsElsewhere.clear();
    Expected<std::vector<TextEdit>> edits = proposal.build();
    candidate.exceedsCapacity = edits.errorIsA<CapacityError>();
    if (!guard)
      guard.emplace(parsed);
    candidate.refusal = edits ? guard->findObjection(*edits).str()
                              : toString(edits.takeError());
    if (!candidate.refusal.empty())
      return;
    candidate.edits = std::move(*edits);
    for (TextEdit &edit : candidate.edits)
      edit.range = edit.range.shifted(file.getUnit(unit).range.begin);
    append_range(candidate.edits, editsElsewhere);
    std::ranges::stable_sort(candidate.edits, {}, &TextEdit::range);
    if (id == FixId::ProgramArena && options.plan.budget.isSet())
      checkTotal(candidate);
  };
  propose(unit, id, selection, consume);
  return candidates;
}

std::optional<MemoryPlan> Proposer::plan(unsigned unit) {
  UnitKey key = getFixKey(file.getUnit(unit), FixId::Arena);
  if (!file.getResult(unit).allocates ||
      file.environment.parser->isQuarantined(key))
    return std::nullopt;
  std::shared_ptr<const UnitAnalysis> analysis = file.getAnalysis(unit);
  if (!analysis)
    return std::nullopt;
  Watch watch(*file.environment.parser, key);
  return planMemory(*analysis, rooms.getOptions(unit));
}

} // namespace memlint
