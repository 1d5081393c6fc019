#include "analyses/checks/Analysis.h"

#include "analyses/access/AccessFacts.h"
#include "analyses/checks/Rules.h"

using namespace mlir;

namespace memlint {

static ArrayRef<CheckerKind> getCheckers() {
  static const std::vector<CheckerKind> checkers = [] {
    std::vector<CheckerKind> kinds;
    for (const Rule *rule : getRules())
      if (rule->makeChecker)
        kinds.push_back(
            {rule->code, rule->blocks == Blocks::Rewrites, rule->makeChecker});
    return kinds;
  }();
  return checkers;
}

/// With fewer, a thread costs more than it saves.
constexpr size_t minOpsForSideJob = 1000;

Analysis::Analysis(Operation *root, SummaryLookup summaries,
                   const Declarations &declarations, NameValue nameValue,
                   Shortcuts shortcuts)
    : unit(root, summaries, declarations),
      stackBudget(declarations.stackBudget),
      accessReader(startAccesses(std::move(shortcuts))),
      facts(unit, getCheckers(), std::move(nameValue)),
      arenaEligibility(facts) {}

Analysis::~Analysis() = default;

std::unique_ptr<AccessFacts> Analysis::readAccesses() const {
  return std::make_unique<AccessFacts>(unit, stackBudget);
}

SideJob Analysis::startAccesses(Shortcuts shortcuts) {
  accesses = std::move(shortcuts.accesses);
  if (accesses || !shortcuts.hasSpareCore ||
      unit.timeline.getOps().size() < minOpsForSideJob)
    return {};
  return SideJob([this] {
    accesses = readAccesses();
    (void)accesses->getUnwrittenReads();
    (void)accesses->getRaces();
  });
}

const AccessFacts &Analysis::getAccesses() const {
  accessReader.wait();
  if (!accesses)
    accesses = readAccesses();
  return *accesses;
}

std::unique_ptr<AccessFacts> Analysis::takeAccesses(const OpChange &change) {
  // The access model has no place for a free.
  return change.extent <= OpChange::Extent::Frees ? std::move(accesses)
                                                  : nullptr;
}

bool Analysis::survives(const OpChange &change) const {
  return change.extent == OpChange::Extent::IdleOps &&
         llvm::none_of(change.retuned, [&](Operation *constant) {
           return facts.ownership.readReals.contains(constant);
         });
}

SummaryRef Analysis::getSummary() const {
  SummaryRef partial = facts.getSummary();
  if (!partial || partial->isUnknown)
    return partial;
  if (!summary) {
    auto whole = std::make_shared<CallSummary>(*partial);
    whole->accesses.summary = getAccesses().summarise();
    summary = std::move(whole);
  }
  return summary;
}

std::vector<Remark>
Analysis::runRules(function_ref<bool(Code)> isWanted) const {
  std::vector<Remark> remarks;
  for (const Rule *rule : getRules()) {
    if (isWanted && !isWanted(rule->code))
      continue;
    if (rule->describe)
      for (const Fault &fault : facts.ownership.faults)
        if (fault.code == rule->code)
          remarks.push_back(rule->describe(facts, fault));
    if (rule->check)
      rule->check(*this, remarks);
  }
  return remarks;
}

} // namespace memlint
