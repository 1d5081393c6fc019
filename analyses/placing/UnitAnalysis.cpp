#include "analyses/placing/UnitAnalysis.h"

#include "analyses/checks/Analysis.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

UnitAnalysis::UnitAnalysis(std::shared_ptr<const ParsedUnit> parsed,
                           SummaryLookup summaries,
                           const Declarations &declarations, bool hasSpareCore)
    : unit(std::move(parsed)) {
  analyse(summaries, declarations, {hasSpareCore});
}

UnitAnalysis::~UnitAnalysis() = default;

void UnitAnalysis::analyse(SummaryLookup summaries,
                           const Declarations &declarations,
                           Shortcuts shortcuts) {
  callees.clear();
  footprint.reset();
  analysis = std::make_unique<Analysis>(
      unit->getRoot(),
      [&](StringRef callee) { return callees[callee] = summaries(callee); },
      declarations, [this](Value value) { return unit->getValueName(value); },
      std::move(shortcuts));
}

void UnitAnalysis::update(const OpChange &change, SummaryLookup summaries,
                          const Declarations &declarations, bool hasSpareCore) {
  bool areCalleesSame = llvm::all_of(callees, [&](const auto &callee) {
    return isSameSummary(callee.second, summaries(callee.first()));
  });
  if (areCalleesSame && analysis->survives(change))
    return;
  std::unique_ptr<Analysis> earlier = std::move(analysis);
  Shortcuts shortcuts{hasSpareCore,
                      areCalleesSame ? earlier->takeAccesses(change) : nullptr};
  SideJob freeing(hasSpareCore, [&] { earlier.reset(); });
  analyse(summaries, declarations, std::move(shortcuts));
}

const BufferFacts &UnitAnalysis::getFacts() const { return analysis->facts; }

const AccessFacts &UnitAnalysis::getAccesses() const {
  return analysis->getAccesses();
}

const ArenaEligibility &UnitAnalysis::getArenaEligibility() const {
  return analysis->arenaEligibility;
}

const Footprint &UnitAnalysis::getFootprint() const {
  if (!footprint)
    footprint = measureFootprint(getArenaEligibility());
  return *footprint;
}

std::vector<Finding>
UnitAnalysis::getFindings(function_ref<bool(Code)> isWanted) const {
  std::vector<Finding> findings;
  for (Remark &remark : analysis->runRules(isWanted)) {
    Finding finding{.code = remark.code,
                    .range = getRange(remark.op),
                    .message = std::move(remark.message),
                    .latent = remark.latent};
    for (Remark::Note &note : remark.notes) {
      if (!note.isOrigin) {
        finding.notes.push_back(
            {note.op ? getRange(note.op) : getRange(note.value),
             std::move(note.message)});
      } else if (std::optional<Origin> origin = unit->getOrigin(note.op)) {
        finding.notes.push_back(
            {getRange(note.op),
             llvm::formatv("{0} comes from {1}:{2}:{3}", quote(note.op),
                           origin->file, origin->line, origin->column),
             origin});
      }
    }
    findings.push_back(std::move(finding));
  }
  llvm::stable_sort(findings, [](const Finding &lhs, const Finding &rhs) {
    return lhs.range.begin < rhs.range.begin;
  });
  return findings;
}

TextRange UnitAnalysis::getRange(Operation *op) const {
  std::optional<TextRange> range = unit->getOpRange(op);
  if (!range)
    return op == unit->getRoot() ? TextRange() : getRange(op->getParentOp());
  if (op->getNumRegions() != 0)
    range->end = unit->getNameRange(op).value_or(*range).end;
  else if (std::optional<TextRange> loc = unit->getLocRange(op))
    range->end = unit->getText().take_front(loc->begin).rtrim().size();
  return *range;
}

TextRange UnitAnalysis::getRange(Value value) const {
  if (Operation *op = value.getDefiningOp())
    return getRange(op);
  return unit->getDefinitionRange(value).value_or(
      getRange(value.getParentBlock()->getParentOp()));
}

SummaryRef UnitAnalysis::getSummary() const { return analysis->getSummary(); }

const Triggers &UnitAnalysis::getTriggers() const {
  return getFacts().ownership.triggers;
}

bool UnitAnalysis::hasFree() const {
  return !getFacts().aliases.getFrees().empty();
}

bool UnitAnalysis::allocates() const {
  return llvm::any_of(getFacts().aliases.getBuffers(),
                      BufferFacts::isHeapAlloc);
}

std::vector<Code> UnitAnalysis::getDoubts() const {
  auto codes = getFacts().ownership.doubts.values();
  return {codes.begin(), codes.end()};
}

} // namespace memlint
