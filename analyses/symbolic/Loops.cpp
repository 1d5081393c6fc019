#include "analyses/symbolic/Loops.h"

#include "analyses/symbolic/Fixpoint.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace memlint::symbolic {

/// By depth: how many iterations are followed exactly while the loop is certain
/// to go on, and how many otherwise. The last row serves all deeper loops.
static constexpr struct {
  unsigned whenCertain, otherwise;
} exactIterations[] = {{32, 3}, {8, 2}, {4, 2}, {2, 1}, {1, 1}, {0, 0}};
static constexpr size_t deepest = std::size(exactIterations) - 1;
static constexpr unsigned maxUnrolledOps = 20'000;
/// What one function may spend on iterations beyond the table's.
static constexpr uint64_t maxStepsOnLateIterations = 2'000'000;
static constexpr unsigned preparedIterations = 256;
static constexpr unsigned maxFixpointPasses = 32;
static constexpr const char *tooIntricate =
    "its iterations are too intricate to follow";

namespace {
class LoopRunner {
public:
  LoopRunner(Machine &machine, const Repetition &loop)
      : machine(machine), conditions(machine.conditions), heap(machine.heap),
        log(machine.log), loop(loop) {}

  SmallVector<Edge> run(ArrayRef<Node> initial);

private:
  Step runPass(Edge head, Pass pass);
  void leave(const Step &step);
  void leaveCounted(Edge edge);
  void leaveForGood(Step step);
  bool hasEffect(function_ref<bool(const Effect &)> matches) const;
  bool freesOuterBuffer() const;
  bool mayReplaceItsBuffer() const;
  bool runOnce(const Edge &head);
  bool runFixpoint(const Edge &head, unsigned iteration,
                   Heap::Checkpoint loopStart);
  void runBlind(const Edge &head, unsigned iteration);
  void runInTurn(Edge head);
  void runWithCare(const Edge &head);
  enum class Attempt { Complete, Partial, Undone };
  Attempt tryNest(const Edge &head, Care care, bool acceptsGaps);
  void runNest(const Edge &head);

  Machine &machine;
  Conditions &conditions;
  Heap &heap;
  FaultLog &log;
  const Repetition &loop;
  SmallVector<Edge> exits, outcomes;
};
} // namespace

Step LoopRunner::runPass(Edge head, Pass pass) {
  conditions.path = head.guard;
  llvm::SaveAndRestore firstOfPass(machine.firstOfPass, heap.size());
  // Only an iteration that really runs has checked anything.
  std::optional<llvm::SaveAndRestore<Condition>> asserted;
  if (pass.kind != Pass::Exact)
    asserted.emplace(conditions.asserted);
  llvm::SaveAndRestore context(log.context);
  if (pass.iteration != 0) {
    log.context.loop = loop.op;
    log.context.iteration = pass.iteration;
  }
  for (auto [value, node] : llvm::zip(loop.carried, head.values))
    node = machine.fillIn(value.getType(), node);
  return loop.step(head.values, pass);
}

void LoopRunner::leave(const Step &step) {
  Condition guard = never;
  for (const Edge &exit : step.exits) {
    guard = conditions.either(exit.guard, guard);
    exits.push_back(exit);
  }
  outcomes.push_back({guard, step.results});
}

void LoopRunner::leaveCounted(Edge edge) {
  conditions.path = edge.guard;
  for (auto [value, node] : llvm::zip(loop.carried, edge.values))
    node = machine.fillIn(value.getType(), node);
  leave({{}, {{edge.guard}}, edge.values});
}

/// For a pass that stands for the last iteration. The way round is ruled out,
/// and joins an exit so that the path after the loop is the one before it.
void LoopRunner::leaveForGood(Step step) {
  auto *exit = llvm::find_if(
      step.exits, [](const Edge &edge) { return edge.guard != never; });
  if (exit == step.exits.end())
    return;
  conditions.ruleOut(step.again.guard);
  exit->guard = conditions.either(exit->guard, step.again.guard);
  leave(step);
}

bool LoopRunner::hasEffect(function_ref<bool(const Effect &)> matches) const {
  for (Time time = loop.span.begin; time <= loop.span.end; ++time)
    if (llvm::any_of(machine.model.getEffects(machine.timeline.getOps()[time]),
                     matches))
      return true;
  return false;
}

static bool managesBuffer(const Effect &effect) {
  return effect.kind == Effect::Free || effect.kind == Effect::Put ||
         effect.kind == Effect::Get ||
         (effect.kind == Effect::Define && effect.storage == Storage::Heap);
}

/// Such a free is right in one iteration at most, and a fixpoint forgets which.
bool LoopRunner::freesOuterBuffer() const {
  return hasEffect([&](const Effect &effect) {
    return effect.kind == Effect::Free &&
           machine.timeline.getTime(machine.model.stripViews(effect.value)) <
               loop.span.begin;
  });
}

/// As a loop does that grows a buffer whenever it is full.
bool LoopRunner::mayReplaceItsBuffer() const {
  return loop.prepare && llvm::any_of(loop.carried.getTypes(), isBufferType) &&
         hasEffect([&](const Effect &effect) {
           return effect.kind == Effect::Define &&
                  effect.storage == Storage::Heap &&
                  hasRole(effect.value.getDefiningOp(), Role::Alloc) &&
                  hasRole(effect.value.getDefiningOp()->getParentOp(),
                          Role::If);
         });
}

/// Tries one pass for all iterations.
bool LoopRunner::runOnce(const Edge &head) {
  auto matters = [&](Value value) {
    return machine.model.carriesBuffer(value) || value.getType().isInteger(1);
  };
  if (!loop.hasPlainExit || llvm::any_of(loop.carried, matters) ||
      llvm::any_of(loop.results, matters) ||
      machine.busyLoops.contains(loop.op))
    return false;

  Heap::Checkpoint start = heap.getCheckpoint();
  FaultLog::Mark mark = log.getMark();
  llvm::SaveAndRestore assumptions(conditions.assumptions);
  Condition runs = loop.runsMoreThan
                       ? conditions.both(loop.runsMoreThan(0), head.guard)
                       : head.guard;
  Step step = runPass({runs, SmallVector<Node>(head.values.size(), unset)},
                      {Pass::Onward, 0});
  Condition leaves = step.exits.empty() ? never : step.exits.front().guard;
  bool isDecided =
      machine.dropFrom(start.objectCount,
                       conditions.either(leaves, step.again.guard)) &&
      !log.hasDoubtsSince(mark);

  SmallVector<std::pair<Place, Node>> changes = heap.getChanges(start);
  heap.rollBack(start);
  if (llvm::any_of(llvm::make_first_range(changes),
                   [&](Place place) {
                     return heap.getTracking(place.second) == Tracking::Exact;
                   }) ||
      (!isDecided && hasEffect(managesBuffer)) || log.hasOpenCallsSince(mark)) {
    log.rollBack(mark);
    machine.busyLoops.insert(loop.op);
    return false;
  }

  // A cycle's counter is uncertain above, which can hide a use after a free.
  if (!isDecided && !loop.runsMoreThan &&
      machine.loopDepth < std::size(exactIterations)) {
    llvm::SaveAndRestore depth(machine.loopDepth, machine.loopDepth + 1);
    runPass(head, {Pass::Exact, 0});
    llvm::append_range(changes, heap.getChanges(start));
    heap.rollBack(start);
  }
  for (auto [id, field] : llvm::make_first_range(changes))
    if (heap.getTracking(field) == Tracking::Noted ||
        heap.getTracking(field) == Tracking::Growing)
      heap.raise(id, field, runs);

  // A loop that reads nothing may compute a constant.
  bool isUncertain =
      !loop.results.empty() && !hasEffect([](const Effect &effect) {
        return effect.kind == Effect::Read;
      });
  SmallVector<Node> results;
  for (Value result : loop.results)
    results.push_back(result.getType().isIntOrIndex()
                          ? machine.values.makeUnknown(
                                result.getType(), {.isUncertain = isUncertain})
                          : unset);
  if (loop.runsMoreThan || leaves != never)
    leave({{},
           {{head.guard, {}, leaves == never ? nullptr : step.exits[0].target}},
           results});
  return true;
}

bool LoopRunner::runFixpoint(const Edge &head, unsigned iteration,
                             Heap::Checkpoint loopStart) {
  llvm::SaveAndRestore isInFixpoint(machine.isInFixpoint, true);
  Fixpoint fixpoint(machine, head, loopStart);
  FaultLog::Mark mark = log.getMark();
  Conditions::Assumptions before = conditions.assumptions;
  for (unsigned pass = 0; pass != maxFixpointPasses && fixpoint.isViable() &&
                          !machine.isOutOfSteps();
       ++pass) {
    conditions.assumptions.recent = always;
    conditions.path = head.guard;
    Step step =
        runPass({head.guard, fixpoint.install()}, {Pass::Onward, iteration});
    if (fixpoint.extend(step.again)) {
      log.rollBack(mark);
      conditions.assumptions = before;
      continue;
    }
    fixpoint.checkDropped(step.again);
    if (loop.runsMoreThan) {
      fixpoint.rollBack();
      conditions.assumptions = before;
      leaveCounted({head.guard, fixpoint.install()});
    } else {
      conditions.assumptions.recent =
          conditions.both(conditions.assumptions.recent, before.recent);
      leaveForGood(std::move(step));
    }
    return true;
  }
  return false;
}

void LoopRunner::runBlind(const Edge &head, unsigned iteration) {
  if (machine.care != Care::Blind || machine.nest == loop.op)
    log.addGap(loop.op, tooIntricate);
  // What a free is right for may be one of the iterations that go unseen.
  for (Time time = loop.span.begin; time <= loop.span.end; ++time)
    if (Operation *op = machine.timeline.getOps()[time];
        machine.model.hasEffect(op, Effect::Free))
      log.markUseful(op);
  Edge unknown{head.guard, SmallVector<Node>(head.values.size(), unset)};
  for (Node value : head.values)
    machine.lose(Pointer(value), head.guard);
  Heap::Checkpoint start = heap.getCheckpoint();
  Step step = runPass(unknown, {Pass::Blind, iteration});
  for (Node value : step.again.values)
    machine.lose(Pointer(value), step.again.guard);
  machine.forgetChanges(start, head.guard);
  if (loop.runsMoreThan)
    leaveCounted(unknown);
  else
    leaveForGood(std::move(step));
}

void LoopRunner::runInTurn(Edge head) {
  if (machine.care == Care::Blind)
    return runBlind(head, 0);
  auto [whenCertain, otherwise] =
      exactIterations[machine.care == Care::Full
                          ? std::min<size_t>(machine.loopDepth, deepest)
                          : deepest];
  if (machine.isInFixpoint)
    otherwise = std::min(otherwise, 1U);
  unsigned affordable = maxUnrolledOps / (loop.span.end - loop.span.begin + 1);
  bool goesFurther = machine.loopDepth == 0 && machine.care == Care::Full &&
                     freesOuterBuffer();
  // What goes wrong when a buffer is replaced shows the second time at the
  // latest.
  unsigned replacementsWanted = machine.loopDepth == 0 &&
                                        machine.care == Care::Full &&
                                        mayReplaceItsBuffer()
                                    ? 2
                                    : 0;
  llvm::SaveAndRestore depth(machine.loopDepth, machine.loopDepth + 1);

  Heap::Checkpoint start = heap.getCheckpoint();
  Condition previous = head.guard;
  for (unsigned iteration = 0;; ++iteration) {
    if (loop.runsMoreThan && head.guard != never) {
      conditions.path = head.guard;
      Condition goesOn = loop.runsMoreThan(iteration);
      leaveCounted({conditions.butNot(head.guard, goesOn), head.values});
      head.guard = conditions.both(goesOn, head.guard);
    }
    if (head.guard == never || machine.isOutOfSteps())
      return;
    bool isWorthFollowing = head.guard == previous && iteration < affordable &&
                            (iteration < whenCertain ||
                             (goesFurther && machine.stepsOnLateIterations <
                                                 maxStepsOnLateIterations));
    if (replacementsWanted != 0 && iteration < affordable &&
        machine.stepsOnLateIterations < maxStepsOnLateIterations) {
      isWorthFollowing = true;
      if (iteration % preparedIterations == otherwise)
        loop.prepare(iteration + 1, preparedIterations);
    }
    if (iteration >= otherwise && !isWorthFollowing) {
      if (!runFixpoint(head, iteration, start))
        runBlind(head, iteration);
      return;
    }
    previous = head.guard;
    uint64_t stepsLeft = conditions.getStepsLeft();
    ObjectId objectCount = heap.size();
    Step step = runPass(head, {Pass::Exact, iteration});
    leave(step);
    if (replacementsWanted != 0 && heap.size() != objectCount)
      --replacementsWanted;
    if (iteration >= whenCertain)
      machine.stepsOnLateIterations += stepsLeft - conditions.getStepsLeft();
    head = std::move(step.again);
  }
}

void LoopRunner::runWithCare(const Edge &head) {
  if (!runOnce(head))
    runInTurn(head);
}

/// Runs an outermost loop within its allowance, or else undoes it.
LoopRunner::Attempt LoopRunner::tryNest(const Edge &head, Care care,
                                        bool acceptsGaps) {
  Heap::Checkpoint start = heap.getCheckpoint();
  FaultLog::Mark mark = log.getMark();
  Conditions::Assumptions assumptions = conditions.assumptions;
  Condition asserted = conditions.asserted;
  size_t taskCount = machine.tasks.size();
  uint64_t left = conditions.getStepsLeft();
  llvm::SaveAndRestore ownCare(machine.care, care);
  llvm::SaveAndRestore floor(
      machine.stepsAfterNest,
      left - std::min(left, machine.getAllowance(loop.span.end -
                                                 loop.span.begin + 1)));
  runWithCare(head);
  if (conditions.isExhausted()) {
    machine.ruinousNests.push_back(loop.op);
    return Attempt::Complete;
  }
  bool hasEnded = !machine.isOutOfSteps();
  if (care != Care::Full &&
      (log.hasDoubtsSince(mark) || log.hasOpenLeaksSince(mark)))
    log.addGap(loop.op, tooIntricate);
  if (hasEnded && (acceptsGaps || log.getMark().gaps == mark.gaps))
    return Attempt::Complete;
  heap.rollBack(start);
  log.rollBack(mark);
  conditions.assumptions = assumptions;
  conditions.asserted = asserted;
  machine.tasks.abandonFrom(taskCount);
  exits.clear();
  outcomes.clear();
  return hasEnded ? Attempt::Partial : Attempt::Undone;
}

/// Exact iterations prove faults, but also multiply the states after them, so a
/// nest that they leave open may yet be decided without them.
void LoopRunner::runNest(const Edge &head) {
  llvm::SaveAndRestore nest(machine.nest, loop.op);
  auto ruins = llvm::count(machine.ruinousNests, loop.op);
  if (ruins == 1 &&
      tryNest(head, Care::FixpointOnly, true) == Attempt::Complete)
    return;
  if (ruins == 0) {
    Attempt full = tryNest(head, Care::Full, /*acceptsGaps=*/false);
    if (full == Attempt::Complete ||
        tryNest(head, Care::FixpointOnly, full == Attempt::Undone) ==
            Attempt::Complete ||
        (full == Attempt::Partial &&
         tryNest(head, Care::Full, true) == Attempt::Complete))
      return;
  }
  llvm::SaveAndRestore care(machine.care, Care::Blind);
  runBlind(head, 0);
}

SmallVector<Edge> LoopRunner::run(ArrayRef<Node> initial) {
  Edge head{conditions.path, SmallVector<Node>(initial)};
  if (machine.nest)
    runWithCare(head);
  else
    runNest(head);
  Edge outcome = machine.join(outcomes);
  conditions.path = outcome.guard;
  for (auto [result, node] : llvm::zip(loop.results, outcome.values))
    machine.bindChoice(result, node);
  return std::move(exits);
}

SmallVector<Edge> runLoop(Machine &machine, const Repetition &loop,
                          ArrayRef<Node> initial) {
  return LoopRunner(machine, loop).run(initial);
}

} // namespace memlint::symbolic
