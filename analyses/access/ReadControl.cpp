// Turns regions and blocks into scopes.

#include "analyses/access/ModelBuilder.h"

#include "analyses/ops/IndexMaps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint::access {

/// A query reads every guard around it, so deeper ones become one unknown.
constexpr unsigned maxGuardDepth = 48;
constexpr size_t maxRunningTasks = 64;

void ModelBuilder::open(ScopeId id, Operation *op) {
  current = id;
  Scope &scope = model.scopes[id];
  scope.begin = model.accesses.size();
  scope.firstPhase = phase;
  scope.op = op;
}

void ModelBuilder::closeUpTo(ScopeId outer) {
  for (; current > outer; current = model.scopes[current].parent) {
    model.scopes[current].end = model.accesses.size();
    model.scopes[current].lastPhase = phase;
  }
}

void ModelBuilder::openGuard(Formula guard) {
  if (guard != always())
    open(model.addScope(current, Scope::Guarded, std::move(guard)));
}

void ModelBuilder::openUnordered() {
  open(model.addScope(current, Scope::Unordered));
  openGuard(indices.makeUnknownTest(current).yes);
}

Linear ModelBuilder::openLoop(Operation *op, Scope::Kind kind, Value variable,
                              const Linear &lower, const Linear &upper,
                              const Linear &step) {
  Linear value;
  if (step.getConstant() > 0) {
    open(model.addLoop(current, kind, lower, upper - lower - 1, step.constant),
         op);
    Scope &loop = model.scopes[current];
    loop.privateDepth = loop.depth;
    model.variables[loop.counter].value = variable;
    value = model.getInductionValue(current);
  } else {
    openUnordered();
    value = model.makeUnknown(current, {}, variable);
    if (!step.getConstant())
      openGuard(both(atLeast(value, lower), less(value, upper)));
  }
  if (variable)
    indices.bind(variable, value);
  return value;
}

Linear ModelBuilder::openLanes(Operation *op, const Linear &count) {
  return count == 1 ? 0 : openLoop(op, Scope::Lanes, {}, 0, count, 1);
}

void ModelBuilder::readArguments(Block &entry) {
  bool isPublic = !isPrivateFunction(facts.getRoot());
  for (BlockArgument argument : entry.getArguments()) {
    unsigned position = argument.getArgNumber();
    if (argument.getType().isIntOrIndex()) {
      unsigned variable = indices.read(argument).terms[0].variable;
      if (isPublic && argument.getType().isInteger(1))
        model.variables[variable].kind = Variable::Flag;
      inputs.push_back({variable, position});
    } else if (isa<BaseMemRefType>(argument.getType())) {
      Memory &memory = define(argument, Memory::Argument, makeSizes(argument));
      for (auto [dimension, size] : llvm::enumerate(memory.sizes))
        if (!size.terms.empty())
          inputs.push_back(
              {size.terms[0].variable, position, unsigned(dimension)});
    }
  }
}

void ModelBuilder::build() {
  Operation *root = facts.getRoot();
  if (root->getNumRegions() == 0 || root->getRegion(0).empty())
    return;
  // A vector that grows would copy them, and not move them.
  size_t effects = 0;
  for (const Actor &actor : facts.model.getActors())
    effects += actor.effects.size();
  model.accesses.reserve(effects);
  if (!isa<FunctionOpInterface>(root))
    return visitRegions(root, getRole(root));
  readArguments(root->getRegion(0).front());
  model.inputCount = model.variables.size();
  if (std::optional<ParallelLoop> grid = getParallelLoop(root))
    visitParallel(root, *grid);
  else
    walk(root->getRegion(0));
}

/// The constant that `next` adds to `value`, if they cannot be taken to wrap.
static std::optional<int64_t> getIncrement(Value value, Value next) {
  Operation *sum = getDefiningOp(next, Role::Add);
  Type type = value.getType();
  if (!sum || !(type.isIndex() || type.isInteger(32) || type.isInteger(64)) ||
      !llvm::is_contained(sum->getOperands(), value))
    return std::nullopt;
  return getConstantIntValue(sum->getOperand(sum->getOperand(0) == value));
}

Formula ModelBuilder::getEdgeGuard(Block *from, Block *to) {
  Operation *branch = from->getTerminator();
  if (hasRole(branch, Role::CondBranch)) {
    Test test = indices.readTest(branch->getOperand(0));
    return branch->getSuccessor(0) == to ? test.yes : test.no;
  }
  return branch->getNumSuccessors() == 1 ? always()
                                         : indices.makeUnknownTest(current).yes;
}

/// An argument that only rises as its cycle goes round is never below its
/// start.
void ModelBuilder::bindRisingArguments(Block *header, Block *entering) {
  auto getPassed = [&](Block::pred_iterator edge, unsigned position) {
    auto branch = dyn_cast<BranchOpInterface>((*edge)->getTerminator());
    return branch
               ? branch.getSuccessorOperands(edge.getSuccessorIndex())[position]
               : Value();
  };
  for (BlockArgument argument : header->getArguments()) {
    SmallVector<Value> starts;
    bool rises = true;
    for (auto edge = header->pred_begin(); edge != header->pred_end(); ++edge) {
      Value passed = getPassed(edge, argument.getArgNumber());
      if (passed && *edge == entering)
        starts.push_back(passed);
      else
        rises &= passed && getIncrement(argument, passed) > 0;
    }
    if (rises && starts.size() == 1)
      indices.bind(argument, indices.read(starts[0]) +
                                 model.makeUnknown(current, {0, infinity}));
  }
}

void ModelBuilder::walk(Region &region) {
  if (region.empty())
    return;
  ScopeId outer = current;
  walk(region.front());
  if (region.hasOneBlock())
    return closeUpTo(outer);

  ArrayRef<Block *> order = facts.timeline.getOrder(region).drop_front();
  if (llvm::any_of(order, [&](Block *block) {
        return facts.timeline.getLoop(block) !=
               facts.timeline.getLoop(&region.front());
      }))
    openUnordered();
  ScopeId base = current;
  DenseMap<Block *, ScopeId> ends{{&region.front(), base}};
  for (Block *block : order) {
    // A block lies within all that the ways into it have in common.
    SmallVector<Block *> entering;
    bool isHeader = false;
    for (Block *from : block->getPredecessors()) {
      isHeader |= !ends.contains(from);
      if (!ends.contains(from))
        continue;
      current = entering.empty()
                    ? ends.at(from)
                    : model.findCommonScope(current, ends.at(from));
      entering.push_back(from);
    }
    if (entering.empty() || facts.timeline.isIrreducible(region) ||
        model.scopes[current].depth >= maxGuardDepth) {
      current = base;
      entering.clear();
    }
    openGuard(entering.size() == 1 ? getEdgeGuard(entering[0], block)
                                   : indices.makeUnknownTest(current).yes);
    if (isHeader)
      openUnordered();
    if (isHeader && entering.size() == 1)
      bindRisingArguments(block, entering[0]);
    walk(*block);
    ends[block] = current;
  }
  current = base;
  closeUpTo(outer);
}

void ModelBuilder::walk(Block &block) {
  indices.enter(&block, current);
  bool isVague = false;
  for (Operation &op : block) {
    unsigned exitsBefore = exits;
    visit(&op);
    bool isAssert = hasRole(&op, Role::Assert);
    if (isVague || (!isAssert && exits == exitsBefore))
      continue;
    isVague = !isAssert || model.scopes[current].depth >= maxGuardDepth;
    Test goesOn = isVague ? indices.makeUnknownTest(current)
                          : indices.readTest(op.getOperand(0));
    exits += isAssert && goesOn.yes.empty();
    openGuard(std::move(goesOn.yes));
  }
}

void ModelBuilder::visit(Operation *op) {
  Role role = getRole(op);
  exits += facts.model.isDeadEnd(op);
  if (role == Role::Dim)
    return visitDim(op);
  if (role == Role::ThreadIndex)
    return visitGridQuery(op);
  if (AffineMap map = role == Role::None ? getIndexMap(op) : AffineMap()) {
    for (auto [result, value] :
         llvm::zip(op->getResults(), indices.read(map, op->getOperands())))
      indices.bind(result, value);
    return;
  }
  if (role >= Role::Select)
    indices.visit(op, role);
  if (visitMemoryOp(op, role))
    return;
  if (role == Role::None && !loopIndices.empty())
    if (std::optional<unsigned> loop = getLoopIndex(op))
      return indices.bind(op->getResult(0), loopIndices[*loop]);

  exposeOperands(op);
  if (op->getNumRegions() != 0)
    visitRegions(op, role);
  else if (role < Role::Select && maySynchronise(op))
    synchronise(op);
}

void ModelBuilder::visitRegions(Operation *op, Role role) {
  ScopeId outer = current;
  RegionKind kind = getRegionKind(op);
  if (role == Role::If) {
    visitBranch(op, indices.readTest(op->getOperand(0)));
  } else if (role == Role::AffineIf) {
    visitBranch(
        op, indices.readTest(getIntegerSet(op), op->getOperands(), current));
  } else if (role == Role::Switch) {
    visitSwitch(op);
  } else if (kind == RegionKind::For) {
    visitFor(op);
  } else if (role == Role::Task) {
    visitTask(op);
  } else if (kind == RegionKind::Scope || isWrapper(op)) {
    if (role == Role::AllocaScope)
      open(model.addScope(current, Scope::Frame));
    walk(op->getRegion(0));
  } else if (std::optional<ParallelLoop> loop = getParallelLoop(op)) {
    visitParallel(op, *loop);
  } else if (kind != RegionKind::While || !visitCountedWhile(op)) {
    if (!endsWithItsRegions(op))
      open(model.addScope(current, Scope::Task));
    openUnordered();
    for (Region &region : op->getRegions())
      walk(region);
    if (kind == RegionKind::Unknown)
      synchronise(op);
  }
  closeUpTo(outer);
}

void ModelBuilder::visitBranch(Operation *op, const Test &test) {
  ScopeId outer = current;
  for (Region &region : op->getRegions()) {
    const Formula &guard = region.getRegionNumber() == 0 ? test.yes : test.no;
    if (guard.empty() || region.empty())
      continue;
    openGuard(guard);
    walk(region);
    closeUpTo(outer);
  }
  for (OpResult result : op->getResults()) {
    if (!result.getType().isIntOrIndex())
      continue;
    auto getYielded = [&](unsigned region) {
      return indices.read(op->getRegion(region).front().back().getOperand(
          result.getResultNumber()));
    };
    Linear chosen = getYielded(0);
    indices.bind(result, model.choose(test, chosen, getYielded(1)));
  }
}

void ModelBuilder::visitSwitch(Operation *op) {
  ScopeId outer = current;
  std::optional<SmallVector<int64_t>> labels = getCaseLabels(op);
  Linear selector = indices.read(op->getOperand(0));
  for (Region &region : op->getRegions()) {
    unsigned number = region.getRegionNumber();
    if (labels && number != 0)
      openGuard(equal(selector, (*labels)[number - 1]));
    else if (labels && labels->size() < maxGuardDepth / 4)
      for (int64_t label : *labels)
        openGuard(differ(selector, label));
    else
      openGuard(indices.makeUnknownTest(current).yes);
    walk(region);
    closeUpTo(outer);
  }
}

/// For `while (i < n) { ...; i += step; }`. False for any other shape.
bool ModelBuilder::visitCountedWhile(Operation *op) {
  Block &before = op->getRegion(0).front(), &after = op->getRegion(1).front();
  Operation *condition = &before.back();
  Operation *test = getDefiningOp(condition->getOperand(0), Role::Compare);
  if (!test || !llvm::all_of(before.without_terminator(), [](Operation &each) {
        return isMemoryEffectFree(&each);
      }))
    return false;
  auto counter = dyn_cast<BlockArgument>(test->getOperand(0));
  Value bound = test->getOperand(1);
  StringRef predicate = getPredicate(test);
  OperandRange passed = condition->getOperands().drop_front();
  size_t position = llvm::find(passed, counter) - passed.begin();
  if (!counter || counter.getOwner() != &before || position == passed.size() ||
      (bound.getParentBlock() == &before && !getConstantIntValue(bound)) ||
      !llvm::is_contained({"slt", "sle"}, predicate))
    return false;
  Value inBody = after.getArgument(position);
  std::optional<int64_t> step =
      getIncrement(inBody, after.back().getOperand(counter.getArgNumber()));
  if (step <= 0)
    return false;

  Linear lower = indices.read(op->getOperand(counter.getArgNumber()));
  Linear upper = indices.read(bound) + (predicate == "sle");
  indices.bind(counter,
               openLoop(op, Scope::Sequential, inBody, lower, upper, *step));
  walk(op->getRegion(0));
  walk(op->getRegion(1));
  return true;
}

void ModelBuilder::visitFor(Operation *op) {
  LoopRange range = getLoopRange(op);
  Linear lower = indices.readMaximum(range.lower.map, range.lower.operands);
  Linear upper = indices.readMinimum(range.upper.map, range.upper.operands);
  Linear step = indices.read(range.step);
  if (range.isUnsigned &&
      !(model.isNeverNegative(lower) && model.isNeverNegative(upper)))
    step = 0;
  else if (model.isNeverNegative(lower - upper))
    return;
  openLoop(op, Scope::Sequential, op->getRegion(0).getArgument(0), lower, upper,
           step);
  // A carried value that rises by a constant is a counter too.
  if (unsigned counter = model.scopes[current].counter;
      counter != none && op->getNumResults() != 0) {
    auto loop = cast<LoopLikeOpInterface>(op);
    for (auto [carried, first, next] :
         llvm::zip(loop.getRegionIterArgs(), loop.getInits(),
                   loop.getYieldedValues()))
      if (std::optional<int64_t> increment = getIncrement(carried, next))
        indices.bind(carried,
                     indices.read(first) + Linear::of(counter) * *increment);
  }
  walk(op->getRegion(0));
}

void ModelBuilder::visitParallel(Operation *op, const ParallelLoop &loop) {
  if (!endsWithItsRegions(op))
    open(model.addScope(current, Scope::Task));
  Point values, sizes;
  for (auto [position, dimension] : llvm::enumerate(loop.dimensions)) {
    const auto &[index, from, to, step, size] = dimension;
    if (loop.isGrid && position == 3)
      for (Value buffer : loop.workgroupBuffers)
        if (isa<MemRefType>(buffer.getType()))
          define(buffer, Memory::Local, makeSizes(buffer));
    if (!to.value && !to.map) {
      values.push_back(model.makeUnknown(current, {0, infinity}));
      sizes.push_back(model.makeUnknown(current, {1, infinity}));
      continue;
    }
    Linear lower = from.map ? indices.readMaximum(from.map, from.operands)
                            : indices.read(from.value);
    sizes.push_back(to.map ? indices.readMinimum(to.map, to.operands)
                           : indices.read(to.value) + loop.includesUpper);
    if (size)
      indices.bind(size, sizes.back());
    values.push_back(openLoop(
        op, loop.isGrid && position < 3 ? Scope::Workgroups : Scope::Parallel,
        index, lower, sizes.back(), indices.read(step)));
    if (loop.team)
      model.scopes[current].privateDepth =
          model.scopes[indices.getScope(&loop.team->getRegion(0).front())]
              .depth;
  }
  for (Value buffer : loop.threadBuffers)
    if (isa<MemRefType>(buffer.getType()))
      define(buffer, Memory::Local, makeSizes(buffer));

  if (loop.isGrid) {
    std::swap(values, gridIndices);
    std::swap(sizes, gridSizes);
  }
  walk(op->getRegion(0));
  if (loop.isGrid) {
    gridIndices = std::move(values);
    gridSizes = std::move(sizes);
  }
}

void ModelBuilder::visitGridQuery(Operation *op) {
  std::optional<GridQuery> query = getGridQuery(op);
  if (!query || gridIndices.empty())
    return;
  unsigned dimension = query->dimension;
  Linear value =
      (query->kind == GridQuery::Size ? gridSizes : gridIndices)[dimension];
  if (query->kind == GridQuery::GlobalIndex)
    value.add(model.multiply(gridIndices[dimension - 3], gridSizes[dimension]));
  indices.bind(op->getResult(0), value);
}

void ModelBuilder::visitTask(Operation *op) {
  open(model.addScope(current, Scope::Task), op);
  Task task{current};
  for (Value operand : op->getOperands()) {
    auto found = taskPositions.find(operand.getDefiningOp());
    if (found == taskPositions.end() || model.tasks[found->second].isAfterAll) {
      task.isAfterAll = true;
      continue;
    }
    task.after.push_back(found->second);
    llvm::append_range(task.after, model.tasks[found->second].after);
  }
  llvm::erase_if(task.after,
                 [&](unsigned each) { return model.tasks[each].end != none; });
  llvm::sort(task.after);
  task.after.erase(llvm::unique(task.after), task.after.end());
  if (runningTasks.size() == maxRunningTasks) {
    model.tasks[runningTasks.front()].end = model.accesses.size();
    runningTasks.erase(runningTasks.begin());
  }
  taskPositions[op] = model.tasks.size();
  runningTasks.push_back(model.tasks.size());
  model.tasks.push_back(std::move(task));
  walk(op->getRegion(0));
}

void ModelBuilder::synchronise(Operation *op) {
  ++phase;
  if (!hasRole(op, Role::Barrier))
    model.lockPhases.push_back(phase);
  unsigned awaited =
      hasRole(op, Role::Wait)
          ? taskPositions.lookup_or(op->getOperand(0).getDefiningOp(), none)
          : none;
  llvm::erase_if(runningTasks, [&](unsigned each) {
    if (awaited != none && each != awaited &&
        !model.tasks[awaited].isAfterAll &&
        !llvm::binary_search(model.tasks[awaited].after, each))
      return false;
    model.tasks[each].end = model.accesses.size();
    return true;
  });
}

} // namespace memlint::access
