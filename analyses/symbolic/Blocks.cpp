#include "analyses/model/Forwarding.h"
#include "analyses/symbolic/Interpreter.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;

namespace memlint::symbolic {

SmallVector<Condition> Interpreter::getCaseGuards(Operation *op,
                                                  ArrayRef<int64_t> labels) {
  Value flag = op->getOperand(0);
  conditions.prepareTests(values.getInteger(flag), labels);
  SmallVector<Condition> guards{always};
  for (int64_t label : labels) {
    Condition matches = conditions.isEqual(values.getInteger(flag),
                                           conditions.makeInteger(label));
    machine.log.decide({.op = op, .condition = flag, .label = label}, matches);
    guards.push_back(conditions.both(matches, guards.front()));
    guards.front() = conditions.butNot(guards.front(), matches);
  }
  return guards;
}

SmallVector<Condition> Interpreter::getSuccessorGuards(Operation *op) {
  if (hasRole(op, Role::CondBranch)) {
    Condition condition = test(op, op->getOperand(0));
    return {condition, conditions.negate(condition)};
  }
  if (hasRole(op, Role::Switch))
    if (std::optional<SmallVector<int64_t>> labels = getCaseLabels(op))
      return getCaseGuards(op, *labels);
  SmallVector<Condition> candidates(op->getNumSuccessors(), never);
  for (unsigned index : getTakenSuccessors(op))
    candidates[index] = always;
  return conditions.pickOne(candidates);
}

void Interpreter::runBlock(Block &block, const Edge &entry, Pending &pending) {
  conditions.path = entry.guard;
  for (BlockArgument argument : block.getArguments()) {
    if (argument.getArgNumber() < entry.values.size())
      machine.bindChoice(argument, entry.values[argument.getArgNumber()]);
    else if (!machine.aliases.findBuffer(argument) &&
             !isBufferType(argument.getType()))
      values.bind(argument, unset);
  }
  Operation *last = runOps(block);
  Condition path = conditions.path;
  if (path == never)
    return;

  if (!last || last->getNumSuccessors() == 0) {
    Edge exit{path};
    Operation *parent = block.getParentOp();
    if (last && parent == machine.scope)
      for (const auto &checker : machine.checkers)
        checker->onScopeEnd(last);
    if (last &&
        (isExit(last, timeline.getRoot()) || hasForwardingRegions(parent)))
      exit.values = getAll(last->getOperands());
    return pending[nullptr].push_back(std::move(exit));
  }

  auto branch = dyn_cast<BranchOpInterface>(last);
  for (auto [index, guard] : llvm::enumerate(getSuccessorGuards(last))) {
    Edge edge{conditions.both(guard, path), {}, last->getSuccessor(index)};
    if (edge.guard == never)
      continue;
    for (BlockArgument argument : edge.target->getArguments()) {
      Value passed =
          branch ? branch.getSuccessorOperands(index)[argument.getArgNumber()]
                 : Value();
      if (passed)
        edge.values.push_back(getAll(passed).front());
      else if (isBufferType(argument.getType()))
        edge.values.push_back(values.get(argument));
      else
        edge.values.push_back(machine.fillIn(argument.getType(), unset));
    }
    pending[edge.target].push_back(std::move(edge));
  }
}

void Interpreter::runCycle(ArrayRef<Block *> order, const Loop &cycle,
                           const Edge &entry, Pending &pending) {
  auto isInside = [&](Block *block) {
    return cycle.span.contains(timeline.getSpan(block).begin);
  };
  SmallVector<Value> results;
  auto addIfSeenOutside = [&](Value value) {
    if (llvm::any_of(value.getUsers(),
                     [&](Operation *user) {
                       return timeline.isReachable(user) &&
                              !isInside(user->getBlock());
                     }) &&
        values.isTracked(value))
      results.push_back(value);
  };
  unsigned exitCount = 0;
  for (Block *block : order) {
    llvm::for_each(block->getArguments(), addIfSeenOutside);
    for (Operation &op : *block)
      llvm::for_each(op.getResults(), addIfSeenOutside);
    for (Block *next : block->getSuccessors())
      exitCount += isInside(next) ? 0 : 1 + next->getNumArguments();
  }

  auto step = [&](ArrayRef<Node> carried, Pass) {
    Pending inner;
    inner[cycle.header].push_back(
        {conditions.path, SmallVector<Node>(carried)});
    runBlocks(order, &cycle, inner);
    Step step{machine.join(inner[cycle.header])};
    for (auto &[target, edges] : inner)
      if (target != cycle.header)
        llvm::append_range(step.exits, edges);
    if (!step.exits.empty())
      step.results = getAll(results);
    return step;
  };
  conditions.path = entry.guard;
  for (Edge &exit : runLoop(machine,
                            {.op = cycle.header->getTerminator(),
                             .span = cycle.span,
                             .carried = cycle.header->getArguments(),
                             .results = results,
                             .step = step,
                             .hasPlainExit = exitCount == 1},
                            entry.values))
    pending[exit.target].push_back(std::move(exit));
}

void Interpreter::runBlocks(ArrayRef<Block *> order, const Loop *current,
                            Pending &pending) {
  while (!order.empty()) {
    Block *block = order.front();
    Edge entry = machine.join(std::exchange(pending[block], {}));
    const Loop *cycle = timeline.getLoop(block);
    bool opensCycle = cycle && cycle != current && cycle->header == block;
    ArrayRef<Block *> blocks =
        !opensCycle ? order.take_front() : order.take_while([&](Block *next) {
          return cycle->span.contains(timeline.getSpan(next).begin);
        });
    order = order.drop_front(blocks.size());
    if (entry.guard == never)
      continue;
    if (opensCycle)
      runCycle(blocks, *cycle, entry, pending);
    else
      runBlock(*block, entry, pending);
  }
}

Edge Interpreter::runRegion(Region &region, ArrayRef<Node> arguments) {
  Edge entry{conditions.path, SmallVector<Node>(arguments)};
  if (region.empty() || entry.guard == never)
    return {entry.guard};
  Pending pending;
  if (region.hasOneBlock()) {
    runBlock(region.front(), entry, pending);
  } else {
    pending[&region.front()].push_back(std::move(entry));
    runBlocks(timeline.getOrder(region), nullptr, pending);
  }
  return machine.join(pending[nullptr]);
}

} // namespace memlint::symbolic
