#include "analyses/symbolic/Interpreter.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace memlint::symbolic {

namespace {
/// The induction variable of a loop of kind `For`.
class Counter {
public:
  Counter(Machine &machine, Operation *loop);

  Integer getValue(unsigned iteration);
  Condition isInRange(Integer value);
  void prepare(unsigned first, unsigned count);
  /// A new symbol for its value in any iteration from this one on.
  Integer getAnyValue(Value variable, Pass pass);

private:
  Integer getBound(const LoopRange::Bound &bound, bool isUpper);

  Conditions &conditions;
  Values &values;
  Integer lower, upper, step;
  bool isUnsigned = false;
};
} // namespace

Counter::Counter(Machine &machine, Operation *op)
    : conditions(machine.conditions), values(machine.values) {
  LoopRange range = getLoopRange(op);
  lower = getBound(range.lower, false);
  upper = getBound(range.upper, true);
  std::optional<int64_t> stride = getConstantIntValue(range.step);
  step = stride ? conditions.makeInteger(*stride)
                : values.getInteger(cast<Value>(range.step));
  isUnsigned = range.isUnsigned;
}

Integer Counter::getBound(const LoopRange::Bound &bound, bool isUpper) {
  if (!bound.map)
    return values.getInteger(bound.operands[0]);
  std::optional<Integer> tightest;
  for (AffineExpr expr : bound.map.getResults()) {
    Integer next =
        values.evaluate(expr, bound.map.getNumDims(), bound.operands);
    Condition isLess = conditions.isLess(next, tightest.value_or(next));
    tightest = conditions.choose(isUpper ? isLess : conditions.negate(isLess),
                                 next, tightest.value_or(next));
  }
  return tightest.value_or(Integer(unset));
}

Integer Counter::getValue(unsigned iteration) {
  if (iteration == 0)
    return lower;
  if (std::optional<int64_t> start = conditions.getInteger(lower);
      start && iteration == 1)
    return values.terms.add(step, *start);
  int64_t distance;
  if (std::optional<int64_t> stride = conditions.getInteger(step);
      stride && !llvm::MulOverflow<int64_t>(*stride, iteration, distance))
    return values.terms.add(lower, distance);
  return values.terms.apply(
      Role::Add,
      {lower, values.terms.apply(Role::Mul,
                                 {step, conditions.makeInteger(iteration)})});
}

Condition Counter::isInRange(Integer value) {
  return isUnsigned ? conditions.isLessUnsigned(value, upper)
                    : conditions.isLess(value, upper);
}

void Counter::prepare(unsigned first, unsigned count) {
  SmallVector<int64_t> constants;
  for (unsigned iteration : llvm::seq(first, first + count))
    if (std::optional<int64_t> value =
            conditions.getInteger(getValue(iteration)))
      constants.push_back(*value);
  conditions.prepareTests(upper, constants);
}

Integer Counter::getAnyValue(Value variable, Pass pass) {
  Integer first = getValue(pass.iteration);
  if (isUnsigned || !conditions.isLeaf(first) || !conditions.isLeaf(upper))
    return conditions.addSymbol({.isUncertain = true});
  Subject from = conditions.describe(first), to = conditions.describe(upper);
  Subject any{from.min, to.max > from.min ? to.max - 1 : from.min,
              from.roots | to.roots | counterRoot,
              pass.kind == Pass::Blind || from.isUncertain || to.isUncertain ||
                  conditions.getInteger(step) != 1};
  Integer value = conditions.addSymbol(any);
  if (llvm::any_of(variable.getUsers(), [](Operation *user) {
        return hasRole(user, Role::Compare, Role::AffineIf, Role::Call);
      }))
    conditions.assume(
        conditions.both(isInRange(value), conditions.isAtMost(first, value)));
  return value;
}

void Interpreter::finishOp(Operation *op, const Edge &edge) {
  conditions.path = edge.guard;
  for (auto [result, node] :
       llvm::zip(op->getResults().take_back(edge.values.size()), edge.values))
    machine.bindChoice(result, node);
}

SmallVector<Condition> Interpreter::getRegionGuards(Operation *op) {
  if (hasRole(op, Role::Switch))
    return getCaseGuards(op, *getCaseLabels(op));
  Condition holds = always;
  if (hasRole(op, Role::AffineIf)) {
    IntegerSet set = getIntegerSet(op);
    for (auto [expr, isEquality] :
         llvm::zip(set.getConstraints(), set.getEqFlags())) {
      Integer value =
          values.evaluate(expr, set.getNumDims(), op->getOperands());
      holds = conditions.both(isEquality ? conditions.isEqual(value, zero)
                                         : conditions.isAtMost(zero, value),
                              holds);
    }
    machine.log.decide({op}, holds);
  } else {
    holds = test(op, op->getOperand(0));
  }
  return {holds, conditions.negate(holds)};
}

void Interpreter::runBranch(Operation *op) {
  Condition path = conditions.path;
  SmallVector<Edge, 2> exits;
  for (auto [region, guard] :
       llvm::zip(op->getRegions(), getRegionGuards(op))) {
    conditions.path = conditions.both(guard, path);
    exits.push_back(runRegion(region, {}));
  }
  finishOp(op, machine.join(exits));
}

void Interpreter::runScope(Operation *op) {
  llvm::SaveAndRestore scope(
      machine.scope, hasRole(op, Role::AllocaScope) ? op : machine.scope);
  finishOp(op, runRegion(op->getRegion(0), {}));
}

static bool hasComputedBounds(Operation *loop) {
  return llvm::any_of(
      loop->getOperands().drop_back(loop->getNumResults()), [](Value bound) {
        Operation *op = bound.getDefiningOp();
        return op && op->getNumOperands() != 0 && !hasRole(op, Role::Dim) &&
               !isa<CastOpInterface>(op) && isMemoryEffectFree(op);
      });
}

void Interpreter::runFor(Operation *op) {
  Counter counter(machine, op);
  Region &body = op->getRegion(0);
  // One pass stands for all, and leaves nothing to undo or to widen.
  if (machine.nest && machine.care == Care::Full && isPlainNest(op)) {
    llvm::SaveAndRestore assumptions(conditions.assumptions);
    Value variable = body.getArgument(0);
    values.bind(variable, counter.getAnyValue(variable, {Pass::Onward, 0}));
    runOps(body.front());
    return;
  }
  auto runsMoreThan = [&](unsigned iterations) {
    Condition inRange = counter.isInRange(counter.getValue(iterations));
    Condition runs =
        iterations == 0 ? conditions.presumePossible(inRange) : inRange;
    machine.log.decide({.op = op, .iterations = iterations}, runs);
    // Whatever computed the bounds may have ruled out an empty range.
    if (iterations == 0 && !conditions.isLeaf(runs) &&
        (runs != inRange || hasComputedBounds(op)))
      conditions.usual = conditions.butNot(
          conditions.usual, conditions.butNot(conditions.path, runs));
    return runs;
  };
  auto prepare = [&](unsigned first, unsigned count) {
    counter.prepare(first, count);
  };
  auto step = [&](ArrayRef<Node> carried, Pass pass) {
    SmallVector<Node> arguments{
        pass.kind == Pass::Exact
            ? counter.getValue(pass.iteration)
            : counter.getAnyValue(body.getArgument(0), pass)};
    for (const Effect &effect : model.getEffects(op))
      if (effect.value == body.getArgument(0))
        machine.markSliced(Pointer(arguments[0] = values.get(effect.source)));
    llvm::append_range(arguments, carried);
    return Step{runRegion(body, arguments)};
  };
  runLoop(machine,
          {op, timeline.getSpan(op), body.getArguments().drop_front(),
           op->getResults(), step, runsMoreThan, prepare},
          getAll(cast<LoopLikeOpInterface>(op).getInits()));
}

void Interpreter::runWhile(Operation *op) {
  auto step = [&](ArrayRef<Node> carried, Pass pass) {
    Edge before = runRegion(op->getRegion(0), carried);
    if (before.guard == never)
      return Step();
    Condition goesOn(before.values.front());
    machine.log.decide({.op = op, .iterations = pass.iteration}, goesOn);
    SmallVector<Node> forwarded(llvm::drop_begin(before.values));
    conditions.path = conditions.both(goesOn, before.guard);
    return Step{runRegion(op->getRegion(1), forwarded),
                {{conditions.butNot(before.guard, goesOn)}},
                forwarded};
  };
  runLoop(machine,
          {op, timeline.getSpan(op), op->getRegion(0).getArguments(),
           op->getResults(), step},
          getAll(op->getOperands()));
}

void Interpreter::runTask(Operation *op) {
  Region &body = op->getRegion(0);
  Span span = timeline.getSpan(op);
  bool mayFree = llvm::any_of(
      timeline.getOps().slice(span.begin, span.end - span.begin),
      [&](Operation *nested) { return model.hasEffect(nested, Effect::Free); });
  llvm::SaveAndRestore scope(machine.scope, op);
  Condition path = conditions.path;
  machine.tasks.run(op, mayFree, [&] {
    Edge exit = runRegion(
        body, getAll(op->getOperands().take_back(body.getNumArguments())));
    exit.guard = path;
    finishOp(op, exit);
  });
}

/// For regions that may run any number of times, in any order.
void Interpreter::runUnordered(Operation *op) {
  Condition path = conditions.path, runs = path;
  bool runsTwice = false;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op);
      loop && loop.getLoopLowerBounds() && loop.getLoopUpperBounds() &&
      loop.getLoopSteps()) {
    auto get = [&](OpFoldResult bound) {
      std::optional<int64_t> constant = getConstantIntValue(bound);
      return constant ? conditions.makeInteger(*constant)
                      : values.getInteger(cast<Value>(bound));
    };
    auto lowers = *loop.getLoopLowerBounds(),
         uppers = *loop.getLoopUpperBounds();
    for (auto [lower, upper, step] :
         llvm::zip(lowers, uppers, *loop.getLoopSteps())) {
      runs = conditions.both(conditions.isLess(get(lower), get(upper)), runs);
      std::optional<int64_t> stride = getConstantIntValue(step);
      runsTwice |=
          stride && conditions.isLess(values.terms.add(get(lower), *stride),
                                      get(upper)) != never;
    }
  }

  bool isParallel = getRegionKind(op) == RegionKind::Parallel;
  llvm::SaveAndRestore scope(machine.scope,
                             isParallel ? machine.scope : nullptr);
  llvm::SaveAndRestore firstOfPass(machine.firstOfPass, heap.size());
  llvm::SaveAndRestore assumptions(conditions.assumptions);
  llvm::SaveAndRestore asserted(conditions.asserted);
  llvm::SaveAndRestore context(machine.log.context);
  machine.log.context.isUnderUnknownOp |= !isParallel;
  for (Region &region : op->getRegions()) {
    Heap::Checkpoint start = heap.getCheckpoint();
    auto runOnce = [&] {
      conditions.path = runs;
      runRegion(region, {});
    };
    runOnce();
    if (runsTwice &&
        llvm::any_of(heap.getChanges(start), [](const auto &change) {
          return change.first.second == field::freed;
        })) {
      machine.log.context.loop = op;
      machine.log.context.iteration = 1;
      runOnce();
    }
    machine.forgetChanges(start, path);
  }
  conditions.path = path;
}

void Interpreter::runRegionOp(Operation *op) {
  if (hasRole(op, Role::Task))
    return runTask(op);
  RegionKind kind = getRegionKind(op);
  bool isCheap = kind == RegionKind::Branch || kind == RegionKind::Scope;
  if (!hasEffects(op) && llvm::none_of(op->getResultTypes(), [&](Type type) {
        return isCheap ? type.isIntOrIndex() : type.isInteger(1);
      }))
    return;
  switch (kind) {
  case RegionKind::Branch:
    return runBranch(op);
  case RegionKind::Scope:
    return runScope(op);
  case RegionKind::For:
    return runFor(op);
  case RegionKind::While:
    return runWhile(op);
  default:
    return runUnordered(op);
  }
}

} // namespace memlint::symbolic
