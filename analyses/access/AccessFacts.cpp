#include "analyses/access/AccessFacts.h"

#include "analyses/access/ModelBuilder.h"

using namespace mlir;
using namespace memlint::access;

namespace memlint {

AccessFacts::AccessFacts(const UnitModel &facts, uint64_t stackBudget)
    : stackBudget(saturate(stackBudget)) {
  ModelBuilder builder(facts, model, indices);
  builder.build();
  inputs = std::move(builder.inputs);
  maySynchronise = builder.phase != 0;
  stack = measureStack(model, this->stackBudget);
  brokenBounds = findBrokenBounds(model, model.bounds);
}

ArrayRef<UnwrittenRead> AccessFacts::getUnwrittenReads() const {
  if (!unwrittenReads)
    unwrittenReads = findUnwrittenReads(model);
  return *unwrittenReads;
}

ArrayRef<Conflict> AccessFacts::getRaces() const {
  if (!races)
    races = findRaces(model);
  return *races;
}

Interval AccessFacts::getRange(Value integer) const {
  std::optional<Linear> meaning = indices.find(integer);
  return meaning ? model.getRange(*meaning) : Interval();
}

SmallVector<const Bound *> AccessFacts::getOpenBounds() const {
  DenseSet<std::pair<Operation *, unsigned>> faulty;
  for (const BrokenBound &fault : brokenBounds)
    faulty.insert({fault.bound->op, fault.bound->origin});
  SmallVector<const Bound *> open;
  for (const Bound &bound : model.bounds)
    if (!inputs.empty() && open.size() < maxSummarised &&
        !faulty.contains({bound.op, bound.origin}))
      open.push_back(&bound);
  return open;
}

std::shared_ptr<const AccessSummary> AccessFacts::summarise() const {
  auto summary = std::make_shared<Summary>(
      access::summarise(model, inputs, getOpenBounds()));
  summary->stackBytes = stack.sureBytes;
  summary->maySynchronise = maySynchronise;
  return summary;
}

} // namespace memlint
