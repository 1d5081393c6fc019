// A private function is judged by the arguments that its callers can pass. It
// is analysed before them, so a fault that needs particular arguments goes into
// its summary with that condition, and each caller says whether it meets it.

#include "analyses/symbolic/Calls.h"
#include "mlir/Interfaces/CallInterfaces.h"

#include <map>
#include <set>

using namespace mlir;

namespace memlint::symbolic {

/// Every call instantiates each of these, so beyond this they are just shown.
static constexpr size_t maxLatentFaults = 32, maxTests = 256;

void findLatentFaults(Machine &machine, Ownership &result) {
  Conditions &conditions = machine.conditions;
  bool hasOnlyKnownCallers = result.summary && !result.summary->isUnknown &&
                             isPrivateFunction(machine.timeline.getRoot());
  std::vector<CallSummary::LatentFault> latent;
  std::vector<Condition> latentIf;
  auto addLatent = [&](Condition when,
                       bool isUnconditional) -> std::optional<unsigned> {
    if (!hasOnlyKnownCallers || latent.size() == maxLatentFaults)
      return std::nullopt;
    InputCondition condition = toInputCondition(conditions, when, hasFormula);
    if (condition.tests.empty() || condition.tests.size() > maxTests ||
        conditions.isExhausted())
      return std::nullopt;
    latent.push_back({std::move(condition), isUnconditional});
    latentIf.push_back(when);
    return latent.size() - 1;
  };
  // A recursive call that needs no new arguments adds none, so the list
  // settles.
  auto findWider = [&](Condition when) -> std::optional<unsigned> {
    for (auto [index, wider] : llvm::enumerate(latentIf))
      if (conditions.butNot(when, wider) == never && !conditions.isExhausted())
        return index;
    return std::nullopt;
  };

  // A fault was proved for some inputs, and a caller may pass others for which
  // it is only likely, such as a longer loop.
  std::map<std::pair<Code, Operation *>, Condition> suspected;
  if (hasOnlyKnownCallers && !result.faults.empty())
    for (auto [code, op, when] : machine.log.getSuspicions())
      suspected[{code, op}] = conditions.either(when, suspected[{code, op}]);
  for (Fault &fault : result.faults)
    fault.latent =
        addLatent(suspected[{fault.code, fault.op}], fault.isUnconditional);

  struct Calls {
    Condition when = never;
    bool isShown = false, isUnconditional = false, isWithinCycle = false;
  };
  std::map<std::pair<std::string, unsigned>, Calls> calls;
  for (const FaultLog::FaultyCall &call : machine.log.getFaultyCalls()) {
    Calls &all = calls[{getCalleeName(call.op), call.fault}];
    all = {conditions.either(call.when, all.when), all.isShown || call.isShown,
           call.isUnconditional,
           machine.model.getSummary(call.op)->isWithinCycle};
  }
  for (const auto &[fault, all] : calls) {
    if (!all.isShown)
      continue;
    std::optional<unsigned> wider =
        all.isWithinCycle ? findWider(all.when) : std::nullopt;
    result.triggers.triggers.push_back(
        {fault.first, fault.second,
         wider ? wider : addLatent(all.when, all.isUnconditional)});
  }

  std::set<std::string> judged, unjudged;
  for (Operation *op : machine.model.getCalls()) {
    const CallSummary *summary = machine.model.getSummary(op);
    if (!summary || !result.gaps.empty())
      unjudged.insert(getCalleeName(op));
    else if (!summary->latentFaults.empty())
      judged.insert(getCalleeName(op));
  }
  for (const std::string &callee : judged)
    if (!unjudged.contains(callee))
      result.triggers.judged.push_back(callee);

  if (latent.empty())
    return;
  auto summary = std::make_shared<CallSummary>(*result.summary);
  summary->latentFaults = std::move(latent);
  result.summary = std::move(summary);
}

} // namespace memlint::symbolic
