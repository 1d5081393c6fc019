#include "analyses/symbolic/Calls.h"

#include "mlir/Interfaces/CallInterfaces.h"

#include <map>

using namespace mlir;

namespace memlint::symbolic {

using Result = CallSummary::Result;

static Condition instantiate(Machine &machine, Operation *call,
                             ValueRange inputs,
                             const InputCondition &condition) {
  Conditions &conditions = machine.conditions;
  Values &values = machine.values;
  std::map<int64_t, SmallVector<int64_t>> thresholds;
  for (const InputCondition::Test &test : condition.tests)
    if (test.subject.kind == Formula::Argument)
      thresholds[test.subject.value].push_back(test.threshold);
  for (const auto &[index, limits] : thresholds)
    conditions.prepareTests(values.getInteger(inputs[index]), limits);

  SmallVector<Condition> targets{never, always};
  for (const InputCondition::Test &test : condition.tests) {
    const Formula &subject = test.subject;
    bool isDifference = subject.kind == Formula::Difference;
    Integer value =
        values.evaluate(isDifference ? subject.operands[0] : subject, call);
    Integer limit = values.terms.add(
        isDifference ? values.evaluate(subject.operands[1], call) : zero,
        test.threshold);
    if (subject.kind == Formula::Argument &&
        inputs[subject.value].getType().isInteger(1))
      machine.log.decide({call, inputs[subject.value]}, Condition(value));
    targets.push_back(conditions.choose(conditions.isAtMost(value, limit),
                                        targets[test.ifTrue],
                                        targets[test.ifFalse]));
  }
  return targets[condition.root];
}

/// `guard` says when the call gives this result, and `earlier` has the others.
static Node makeResult(Machine &machine, Value value, const Result &result,
                       Condition guard, ValueRange inputs,
                       ArrayRef<Node> earlier) {
  switch (result.kind) {
  case Result::Untracked:
  case Result::Data:
    return unset;
  case Result::False:
    return never;
  case Result::True:
    return always;
  case Result::Argument:
    return machine.values.get(inputs[result.index]);
  case Result::Sibling:
    return earlier[result.index];
  case Result::Fresh:
    return machine.define(value, Storage::Heap, guard);
  case Result::Global:
    return machine.globals.lookup(result.global);
  case Result::Lent:
    return machine.define(value, Storage::Lent, guard);
  case Result::Foreign:
    return machine.define(value, Storage::Foreign, guard);
  }
  llvm_unreachable("unknown kind of result");
}

void applySummary(Machine &machine, Operation *call,
                  const CallSummary &summary) {
  Conditions &conditions = machine.conditions;
  ValueRange inputs = cast<CallOpInterface>(call).getArgOperands();
  for (auto [input, argument] : llvm::zip(inputs, summary.arguments))
    if (machine.model.carriesBuffer(input))
      machine.access(call, input,
                     instantiate(machine, call, inputs, argument.readIf),
                     instantiate(machine, call, inputs, argument.writtenIf));

  for (auto [index, fault] : llvm::enumerate(summary.latentFaults))
    machine.log.checkCall(call, index, fault.isUnconditional,
                          instantiate(machine, call, inputs, fault.happensIf));

  SmallVector<Condition> guards;
  Condition returns = never;
  for (const CallSummary::Outcome &outcome : summary.outcomes) {
    guards.push_back(instantiate(machine, call, inputs, outcome.possibleIf));
    returns = conditions.either(guards.back(), returns);
  }
  if (conditions.both(returns, conditions.path) == never) {
    conditions.path = never;
    return;
  }
  conditions.assume(returns);
  conditions.require(instantiate(machine, call, inputs, summary.returnsIf));
  guards = conditions.pickOne(
      guards,
      summary.isDecidedByData && llvm::none_of(inputs, [&](Value input) {
        return machine.values.contents.mayBeConstant(input);
      }));

  std::map<unsigned, Condition> freed;
  for (auto [outcome, guard] : llvm::zip(summary.outcomes, guards))
    for (unsigned index : outcome.freed)
      freed[index] = conditions.either(guard, freed[index]);
  for (auto [index, guard] : freed)
    machine.free(call, inputs[index], machine.values.getPointer(inputs[index]),
                 guard);

  for (const CallSummary::Hazard &hazard : summary.hazards) {
    Value used = inputs[hazard.used];
    Condition isSame = machine.heap.haveSameAddress(
        machine.values.getPointer(inputs[hazard.freed]),
        machine.values.getPointer(used), [] { return true; });
    // That two buffers from outside may be one is no reason to doubt either.
    isSame = conditions.negate(
        conditions.exists(conditions.negate(isSame), [&](Variable variable) {
          return conditions.getOwner(variable).isUncertain;
        }));
    if (isSame != never)
      machine.access(call, used,
                     conditions.both(isSame, instantiate(machine, call, inputs,
                                                         hazard.happensIf)),
                     never);
  }
  machine.slots.apply(call, summary);

  SmallVector<Node> results;
  for (OpResult value : call->getResults()) {
    std::map<Result, Condition> cases;
    for (auto [outcome, guard] : llvm::zip(summary.outcomes, guards)) {
      Condition &known = cases[outcome.results[value.getResultNumber()]];
      known = conditions.either(guard, known);
    }
    std::optional<Node> whole;
    for (const auto &[result, guard] : cases) {
      Condition exists = conditions.both(guard, conditions.path);
      if (exists == never)
        continue;
      Node part = makeResult(machine, value, result, exists, inputs, results);
      whole = conditions.choose(guard, part, whole.value_or(part));
    }
    results.push_back(whole.value_or(unset));
    if (machine.model.isShifted(value))
      machine.markSliced(Pointer(results.back()));
    machine.bindChoice(value, results.back() == unset
                                  ? unset
                                  : machine.fillIn(value.getType(), *whole));
  }
}

} // namespace memlint::symbolic
