#include "analyses/buffers/ownership/Calls.h"

#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace memlint::ownership {

using Result = CallSummary::Result;

static Node instantiate(Machine &machine, Operation *call, ValueRange inputs,
                        const InputCondition &condition) {
  Conditions &conditions = machine.conditions;
  SmallVector<Node> targets{never, always};
  for (const InputCondition::Test &test : condition.tests) {
    Value input = inputs[test.argument];
    Node value = machine.values.get(input);
    if (input.getType().isInteger(1))
      machine.reporter.decide({call, input}, value);
    targets.push_back(conditions.choose(
        conditions.isAtMost(value, conditions.makeInteger(test.threshold)),
        targets[test.ifTrue], targets[test.ifFalse]));
  }
  return targets[condition.root];
}

/// `guard` says when the call gives this result, and `earlier` has the others.
static Node makeResult(Machine &machine, Value value, const Result &result,
                       Node guard, ValueRange inputs, ArrayRef<Node> earlier) {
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
    if (isBufferType(input.getType()))
      machine.use(call, input,
                  instantiate(machine, call, inputs, argument.usedIf));

  SmallVector<Node> guards;
  Node returns = never;
  for (const CallSummary::Outcome &outcome : summary.outcomes) {
    guards.push_back(instantiate(machine, call, inputs, outcome.possibleIf));
    returns = conditions.either(guards.back(), returns);
  }
  if (conditions.both(returns, conditions.path) == never) {
    conditions.path = never;
    return;
  }
  conditions.assume(returns);
  guards = conditions.pickOne(guards);

  std::map<unsigned, Node> freed;
  for (auto [outcome, guard] : llvm::zip(summary.outcomes, guards))
    for (unsigned index : outcome.freed)
      freed[index] = conditions.either(guard, freed[index]);
  for (auto [index, guard] : freed)
    machine.free(call, inputs[index], machine.values.get(inputs[index]), guard);

  SmallVector<Node> results;
  for (OpResult value : call->getResults()) {
    std::map<Result, Node> cases;
    for (auto [outcome, guard] : llvm::zip(summary.outcomes, guards)) {
      Node &known = cases[outcome.results[value.getResultNumber()]];
      known = conditions.either(guard, known);
    }
    std::optional<Node> whole;
    for (const auto &[result, guard] : cases) {
      Node exists = conditions.both(guard, conditions.path);
      if (exists == never)
        continue;
      Node part = makeResult(machine, value, result, exists, inputs, results);
      whole = conditions.choose(guard, part, whole.value_or(part));
    }
    results.push_back(whole.value_or(unset));
    machine.bindChoice(value, results.back() == unset
                                  ? unset
                                  : machine.fillIn(value.getType(), *whole));
  }
}

} // namespace memlint::ownership
