#include "analyses/engine/Proposals.h"

#include "analyses/engine/Lines.h"
#include "analyses/engine/Report.h"

using namespace llvm;
using mlir::Operation;

namespace memlint {

/// A fix that crashes is quarantined under a key of its own, which leaves the
/// unit its diagnostics and its other fixes.
static UnitKey getFixKey(const Unit &unit, FixId id) {
  return unit.key ^ (0x9e3779b97f4a7c15 * (static_cast<uint64_t>(id) + 1));
}

/// The text of opaque ops, sorted, less the ops in their regions and the white
/// space and comments that follow those.
static std::vector<TextRange> findOpaqueText(const ParsedUnit &unit) {
  std::vector<TextRange> ranges;
  auto add = [&](Offset begin, Offset end) {
    StringRef text = unit.getText().slice(begin, end).trim();
    while (text.starts_with("//"))
      text = text.drop_until([](char c) { return c == '\n' || c == '\r'; })
                 .ltrim();
    auto at = static_cast<Offset>(text.data() - unit.getText().data());
    if (!text.empty())
      ranges.push_back({at, static_cast<Offset>(at + text.size())});
  };

  unit.getRoot()->walk([&](Operation *op) {
    std::optional<TextRange> whole =
        unit.isOpaque(op) ? unit.getOpRange(op) : std::nullopt;
    if (!whole)
      return;
    Offset at = whole->begin;
    for (mlir::Region &region : op->getRegions()) {
      for (Operation &child : region.getOps()) {
        if (std::optional<TextRange> range = unit.getOpRange(&child)) {
          add(at, range->begin);
          at = range->end;
        }
      }
    }
    add(at, whole->end);
  });
  sort(ranges);
  return ranges;
}

/// Sorts the edits, and gives the reason if they may not be made.
static StringRef vetEdits(std::vector<TextEdit> &edits, const ParsedUnit &unit,
                          ArrayRef<TextRange> opaqueText) {
  stable_sort(edits, [](const TextEdit &lhs, const TextEdit &rhs) {
    return lhs.range < rhs.range;
  });
  Offset lastEnd = 0;
  bool changesText = false;
  for (const TextEdit &edit : edits) {
    TextRange range = edit.range;
    if (range.begin < lastEnd || range.end < range.begin ||
        range.end > unit.getText().size())
      return "its edits overlap, or leave the function";
    lastEnd = range.end;
    changesText |= range.slice(unit.getText()) != edit.text;

    const TextRange *opaque = partition_point(
        opaqueText, [&](TextRange other) { return other.end <= range.begin; });
    if (opaque != opaqueText.end() && opaque->begin < range.end)
      return "it would edit an op of an unknown dialect";
  }
  return changesText ? "" : "it would change nothing";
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

FixContext Proposer::makeContext(unsigned unit) {
  const SourceText &text = file.source.getText();
  Offset begin = file.getUnit(unit).range.begin;
  std::optional<unsigned> opener =
      file.source.getScopes()[file.getUnit(unit).scope].beginUnit;

  FixContext context;
  context.options = options;
  context.newline = getNewline(text, text.getLine(begin));
  context.indent = getIndent(text, begin);
  context.isInBuiltinModule =
      !opener ||
      is_contained({"module", "builtin.module"}, file.getUnit(*opener).opName);
  context.canReenter = file.getReach().canReenter.test(unit);
  context.isCalledConcurrently = file.getReach().isConcurrent.test(unit);
  context.reserveSymbol = [this, unit](StringRef base) {
    return reserveSymbol(unit, base);
  };
  return context;
}

void Proposer::propose(unsigned unit, FixId id,
                       std::optional<TextRange> selection, Consumer consume) {
  // The parser may have read past an error, and the analysis with it.
  if (any_of(file.getRecord(unit).findings, isSyntaxError))
    return;
  std::shared_ptr<const UnitAnalysis> analysis = file.getAnalysis(unit);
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
  for (const Proposal &proposal : fix.propose(*analysis, context, selection)) {
    Action action = blank;
    action.title = proposal.title;
    action.target = proposal.target.shifted(place.begin);
    for (auto [code, range] : proposal.resolves)
      action.resolves.emplace_back(code, range.shifted(place.begin));
    action.refusal = proposal.refusal;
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
  std::optional<std::vector<TextRange>> opaqueText;
  auto consume = [&](Action action, const Proposal &proposal,
                     const ParsedUnit &parsed) {
    if (!isWanted(action))
      return;
    Candidate &candidate =
        candidates.emplace_back(Candidate{{std::move(action)}, unit});
    if (!candidate.refusal.empty())
      return;
    Expected<std::vector<TextEdit>> edits = proposal.build();
    if (!opaqueText)
      opaqueText = findOpaqueText(parsed);
    candidate.refusal = edits ? vetEdits(*edits, parsed, *opaqueText).str()
                              : toString(edits.takeError());
    if (!candidate.refusal.empty())
      return;
    candidate.edits = std::move(*edits);
    for (TextEdit &edit : candidate.edits)
      edit.range = edit.range.shifted(file.getUnit(unit).range.begin);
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
  return planMemory(*analysis, makeContext(unit));
}

} // namespace memlint
