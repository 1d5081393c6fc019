#include "analyses/engine/fixing/CalleeBlame.h"

#include "analyses/symbolic/BufferFacts.h"

using namespace llvm;

namespace memlint {

void CalleeBlame::addSuspects(Suspects &to, ArrayRef<Candidate *> more) {
  for (Candidate *suspect : more)
    if (to.size() < 2 && !is_contained(to, suspect))
      to.push_back(suspect);
}

static Candidate *getOnly(ArrayRef<Candidate *> suspects) {
  return suspects.size() == 1 ? suspects.front() : nullptr;
}

CalleeBlame::CalleeBlame(FileAnalysis &after, std::vector<Suspects> editors,
                         const BitVector &hasNewSummary)
    : after(after), editors(std::move(editors)),
      ofCallees(hasNewSummary.size()), ofSummary(hasNewSummary.size()) {
  const CallGraph &graph = after.getGraph();
  for (const CallGraph::Component &component : graph.getComponents()) {
    Suspects suspects;
    for (unsigned unit : component.units) {
      addSuspects(suspects, this->editors[unit]);
      for (std::optional<unsigned> callee : graph.getTargets(unit))
        if (callee)
          addSuspects(suspects, ofSummary[*callee]);
    }
    for (unsigned unit : component.units) {
      ofCallees[unit] = suspects;
      if (hasNewSummary[unit])
        ofSummary[unit] = suspects;
    }
  }
}

Candidate *CalleeBlame::findCulprit(unsigned unit) const {
  return editors[unit].empty() ? getOnly(ofCallees[unit]) : nullptr;
}

void CalleeBlame::readFaults(unsigned unit) {
  readUnit = unit;
  ofFaults.clear();
  std::shared_ptr<const UnitAnalysis> analysis = after.getAnalysis(unit);
  if (!analysis)
    return;
  StringMap<unsigned> callees;
  for (auto [name, callee] : zip_equal(after.getRecord(unit).mentions,
                                       after.getGraph().getTargets(unit)))
    if (callee)
      callees[name] = *callee;

  const BufferFacts &facts = analysis->getFacts();
  auto findSuspects = [&](const Buffer &buffer) {
    Suspects suspects;
    auto addCall = [&](mlir::Operation *op) {
      if (auto callee = callees.find(getCalleeName(op));
          callee != callees.end())
        addSuspects(suspects, ofSummary[callee->second]);
    };
    addCall(buffer.op);
    for (mlir::Value alias : facts.aliases.getAliases(buffer.value))
      for_each(alias.getUsers(), addCall);
    return suspects;
  };
  DenseMap<const Buffer *, Suspects> ofBuffers;
  for (const Fault &fault : facts.ownership.faults) {
    if (!fault.buffer)
      continue;
    auto [entry, isNew] = ofBuffers.try_emplace(fault.buffer);
    if (isNew)
      entry->second = findSuspects(*fault.buffer);
    addSuspects(ofFaults[after.getUnit(unit).range.begin +
                         analysis->getRange(fault.op).begin],
                entry->second);
  }
}

Candidate *CalleeBlame::findCulprit(unsigned unit, const Finding &finding) {
  if (!editors[unit].empty() || ofCallees[unit].size() < 2)
    return findCulprit(unit);
  if (readUnit != unit)
    readFaults(unit);
  return getOnly(ofFaults[finding.range.begin]);
}

} // namespace memlint
