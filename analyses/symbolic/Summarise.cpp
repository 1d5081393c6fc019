#include "analyses/model/Forwarding.h"
#include "analyses/model/Waits.h"
#include "analyses/symbolic/Calls.h"
#include "analyses/symbolic/Shapes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint::symbolic {

using Result = CallSummary::Result;

static constexpr unsigned maxOutcomes = 64;

/// Returns the target for a condition on formulas alone, adding its tests.
static unsigned addTests(Conditions &conditions, Condition node,
                         InputCondition &into, DenseMap<Node, unsigned> &done) {
  if (conditions.isLeaf(node) || conditions.isExhausted())
    return node == always;
  if (auto found = done.find(node); found != done.end())
    return found->second;
  const Subject *first = nullptr;
  for (Variable variable : conditions.getSupport(node))
    if (const Subject &owner = conditions.getOwner(variable);
        !first ||
        std::pair(owner.argument, &owner) < std::pair(first->argument, first))
      first = &owner;

  auto within = [&](Condition interval) {
    Condition rest = conditions.exists(
        conditions.both(node, interval), [&](Variable variable) {
          return &conditions.getOwner(variable) == first;
        });
    return addTests(conditions, rest, into, done);
  };
  auto &thresholds = first->thresholds;
  unsigned above = within(conditions.negate(thresholds.back().second));
  unsigned target = above;
  for (size_t index = thresholds.size(); index-- != 0;) {
    auto [limit, isAtMost] = thresholds[index];
    unsigned here = within(conditions.butNot(
        isAtMost, index == 0 ? never : thresholds[index - 1].second));
    if (here == std::exchange(above, here))
      continue;
    into.tests.push_back({*first->formula, limit, here, target});
    target = into.tests.size() + 1;
  }
  return done[node] = target;
}

InputCondition toInputCondition(Conditions &conditions, Condition node,
                                function_ref<bool(const Subject &)> isKept) {
  node = conditions.exists(node, [&](Variable variable) {
    return !isKept(conditions.getOwner(variable));
  });
  InputCondition condition;
  DenseMap<Node, unsigned> done;
  condition.root = addTests(conditions, node, condition, done);
  return condition;
}

static bool isArgument(const Subject &subject) {
  return subject.argument.has_value();
}

static Condition projectOnArguments(Conditions &conditions, Condition node) {
  return conditions.exists(node, [&](Variable variable) {
    return !isArgument(conditions.getOwner(variable));
  });
}

namespace {
class Summariser {
public:
  Summariser(Machine &machine, FunctionOpInterface function)
      : machine(machine), conditions(machine.conditions), heap(machine.heap),
        function(function) {}

  SummaryRef run(const Edge &exit, ObjectId firstLocal);

private:
  std::optional<ObjectId> getArgument(unsigned index) {
    Value argument = function.getArgument(index);
    return isBufferOrPointer(argument.getType())
               ? heap.getId(machine.values.get(argument))
               : std::nullopt;
  }
  Result describe(const Shapes &shapes, const Shape &shape, unsigned index);
  CallSummary::Argument describeArgument(unsigned index);
  CallSummary::Exposure describeResult(unsigned index);
  CallSummary::Exposure expose(ArrayRef<const Buffer *> buffers);
  void findHold(Value buffer, CallSummary::Exposure &exposure);

  Machine &machine;
  Conditions &conditions;
  Heap &heap;
  FunctionOpInterface function;
  CallSummary summary;
  SmallVector<Operation *> exits;
  /// By result index.
  SmallVector<bool> isData;
};
} // namespace

Result Summariser::describe(const Shapes &shapes, const Shape &shape,
                            unsigned index) {
  Shape::Slot slot = shape.slots[index];
  if (!isBufferOrPointer(function.getResultTypes()[index]))
    return {isData[index]         ? Result::Data
            : slot.leaf > always  ? Result::Untracked
            : slot.leaf == always ? Result::True
                                  : Result::False};
  if (slot.local < 0) {
    std::optional<ObjectId> id = heap.getId(slot.leaf);
    if (!id)
      return {Result::Foreign};
    if (!heap[*id].global.empty())
      return {.kind = Result::Global, .global = heap[*id].global.str()};
    const Buffer *buffer = machine.log.getBuffer(heap[*id].site);
    if (!buffer)
      return {Result::Foreign};
    Value argument = buffer->value;
    return {.kind = Result::Argument,
            .index = cast<BlockArgument>(argument).getArgNumber()};
  }

  unsigned first = llvm::find(shape.slots, slot) - shape.slots.begin();
  if (first != index)
    return {.kind = Result::Sibling, .index = first};
  const Shape::Local &local = shape.locals[slot.local];
  if (local.storage == Storage::Lent)
    return {Result::Lent};
  if (local.storage != Storage::Heap || local.has(field::freed) ||
      local.has(field::escaped))
    return {Result::Foreign};
  std::optional<Allocator> allocator;
  for (ObjectId id : shapes.members[slot.local])
    for (Node site : conditions.getLeaves(heap[id].site))
      if (const Buffer *buffer = machine.log.getBuffer(site))
        allocator =
            combine(allocator.value_or(buffer->allocator), buffer->allocator);
  return {Result::Fresh, allocator.value_or(Allocator::Other)};
}

/// Looks for uses that are still pending when the function returns.
void Summariser::findHold(Value buffer, CallSummary::Exposure &exposure) {
  auto holdUntil = [&](std::optional<unsigned> result) {
    exposure.heldUntil = !exposure.isHeld || exposure.heldUntil == result
                             ? result
                             : std::nullopt;
    exposure.isHeld = true;
  };
  if (summary.isCoroutine)
    holdUntil(summary.completions.empty()
                  ? std::nullopt
                  : std::optional(summary.completions.front()));
  const Reach &reach = machine.aliases.findBuffer(buffer)->reach;
  if (!reach.hold && !reach.detachedUse.op)
    return;
  for (Value alias : machine.aliases.getAliases(buffer))
    for (Operation *user : getUsersAndHolder(machine.model, alias))
      if (machine.timeline.isReachable(user))
        if (UseEnd end = findEndOfUse(machine.timeline, machine.model, user,
                                      alias, function.getFunctionBody());
            !end.isWithinUnit())
          holdUntil(end.result);
}

CallSummary::Exposure Summariser::expose(ArrayRef<const Buffer *> buffers) {
  CallSummary::Exposure exposure;
  for (const Buffer *buffer : buffers) {
    const Reach &reach = buffer->reach;
    findHold(buffer->value, exposure);
    exposure.isAddressTaken |= reach.addressTaken || reach.compared;
    exposure.isIsolated |= reach.isolated != nullptr;
    if (auto [op, value] = reach.presumption; op && exposure.presumed.empty())
      exposure.presumed = machine.model.getPresumed(op, value);
  }
  return exposure;
}

CallSummary::Argument Summariser::describeArgument(unsigned index) {
  BlockArgument value = function.getArgument(index);
  CallSummary::Argument argument;
  if (std::optional<ObjectId> id = getArgument(index)) {
    argument = {expose(machine.aliases.findBuffer(value)),
                toInputCondition(conditions, heap[*id].readIf, isArgument),
                toInputCondition(conditions, heap[*id].writtenIf, isArgument)};
    argument.mayHoldConstants = machine.values.contents.mayBeConstant(value);
  }
  if (!value.getType().isIntOrIndexOrFloat() &&
      !isPointerType(value.getType()) && !isa<ShapedType>(value.getType()))
    argument.isAwaited = isAwaited(machine.timeline, machine.model, value);
  return argument;
}

CallSummary::Exposure Summariser::describeResult(unsigned index) {
  if (!isBufferOrPointer(function.getResultTypes()[index]))
    return {};
  SmallVector<const Buffer *> own;
  bool isShifted = false, mayHoldConstants = false;
  DenseSet<Value> seen;
  for (Operation *exit : exits) {
    Value result = exit->getOperand(index);
    mayHoldConstants |= machine.values.contents.mayBeConstant(result);
    for (Value source : machine.aliases.getSources(
             result, [&](Value next) { return seen.insert(next).second; })) {
      isShifted |= machine.model.isShifted(source);
      if (const Buffer *buffer = machine.aliases.findBuffer(source);
          buffer && buffer->storage != Storage::Argument)
        own.push_back(buffer);
    }
  }
  CallSummary::Exposure exposure = expose(own);
  exposure.isShifted = isShifted;
  exposure.mayHoldConstants = mayHoldConstants;
  return exposure;
}

SummaryRef Summariser::run(const Edge &exit, ObjectId firstLocal) {
  unsigned resultCount = function.getNumResults();
  for (Block &block : function.getFunctionBody())
    if (!block.empty() && machine.timeline.isReachable(&block.back()) &&
        isExit(&block.back(), function) &&
        block.back().getNumOperands() == resultCount)
      exits.push_back(&block.back());
  if (exit.guard != never && exit.values.size() != resultCount)
    return getUnknownSummary();

  SmallVector<Node> slots;
  for (auto [type, value] : llvm::zip(function.getResultTypes(), exit.values)) {
    bool isTracked = isBufferOrPointer(type) || type.isInteger(1);
    slots.push_back(isTracked ? value : unset);
    isData.push_back(!isTracked &&
                     llvm::any_of(conditions.getLeaves(value), [&](Node leaf) {
                       Subject subject = conditions.describe(leaf);
                       return subject.roots == allRoots && !subject.isUncertain;
                     }));
    if (!isTracked)
      machine.escape(Pointer(value), exit.guard);
  }
  std::vector<unsigned> freeable, captured;
  for (unsigned index = 0; index != function.getNumArguments(); ++index) {
    std::optional<ObjectId> id = getArgument(index);
    if (id && heap.read(*id, field::escaped) != never)
      captured.push_back(index);
    if (id && heap.read(*id, field::freed) != never) {
      freeable.push_back(index);
      slots.push_back(heap.read(*id, field::freed));
    }
  }
  std::optional<Shapes> shapes = findShapes(
      conditions, heap, slots,
      conditions.both(exit.guard, conditions.assumptions.all), firstLocal);
  if (!shapes)
    return getUnknownSummary();

  std::map<std::pair<std::vector<Result>, std::vector<unsigned>>, Condition>
      outcomes;
  Condition returns = never;
  bool isAmbiguous = false;
  for (const auto &[shape, guard] : shapes->guards) {
    std::vector<Result> results;
    std::vector<unsigned> freed;
    for (unsigned index = 0; index != resultCount; ++index)
      results.push_back(describe(*shapes, shape, index));
    for (auto [index, slot] :
         llvm::zip(freeable, llvm::drop_begin(shape.slots, results.size())))
      if (slot.leaf == always)
        freed.push_back(index);
    Condition inputs = projectOnArguments(conditions, guard);
    isAmbiguous |= conditions.both(inputs, returns) != never;
    returns = conditions.either(inputs, returns);
    Condition &known = outcomes[{results, freed}];
    known = conditions.either(inputs, known);
  }
  summary.isDecidedByData =
      isAmbiguous &&
      llvm::all_of(llvm::make_second_range(shapes->guards),
                   [&](Condition guard) {
                     return llvm::all_of(conditions.getSupport(guard),
                                         [&](Variable variable) {
                                           const Subject &subject =
                                               conditions.getOwner(variable);
                                           return subject.argument ||
                                                  (!subject.isUncertain &&
                                                   subject.roots == allRoots &&
                                                   !subject.formula);
                                         }) &&
                            judge(conditions, always, guard).certainty ==
                                Judgement::Certain;
                   });
  // A test whose answer we cannot work out is as good as any other input.
  if (isAmbiguous && freeable.empty() &&
      llvm::none_of(function.getResultTypes(), isBufferOrPointer))
    outcomes = {
        {{std::vector<Result>(resultCount, {Result::Data}), {}}, returns}};
  if (outcomes.size() > maxOutcomes)
    return getUnknownSummary();

  // Ignoring the inputs for which it does not return lets recursion settle.
  for (auto &[what, inputs] : outcomes)
    summary.outcomes.push_back(
        {what.first, what.second, captured,
         toInputCondition(conditions, conditions.simplify(inputs, returns),
                          isArgument)});
  summary.returnsIf = toInputCondition(
      conditions, conditions.both(exit.guard, conditions.asserted), hasFormula);
  for (auto [objects, when] : machine.hazards) {
    const Buffer *freed = machine.log.getBuffer(heap[objects.first].site);
    const Buffer *used = machine.log.getBuffer(heap[objects.second].site);
    if (freed && used)
      summary.hazards.push_back(
          {cast<BlockArgument>(freed->value).getArgNumber(),
           cast<BlockArgument>(used->value).getArgNumber(),
           toInputCondition(conditions, when, hasFormula)});
  }
  machine.slots.summarise(exit, summary);
  summary.isCoroutine = machine.model.getSuspension() != nullptr;
  if (summary.isCoroutine)
    summary.completions = findCompletions(machine.timeline, machine.model);
  if (ArrayRef<OutsideCall> calls = machine.model.getOutsideCalls();
      !calls.empty())
    summary.callsOutside = calls.front().function;
  for (unsigned index = 0; index != resultCount; ++index)
    summary.results.push_back(describeResult(index));
  for (unsigned index = 0; index != function.getNumArguments(); ++index)
    summary.arguments.push_back(describeArgument(index));
  return std::make_shared<CallSummary>(std::move(summary));
}

SummaryRef summarise(Machine &machine, const Edge &exit, ObjectId firstLocal) {
  auto function = cast<FunctionOpInterface>(machine.timeline.getRoot());
  return Summariser(machine, function).run(exit, firstLocal);
}

} // namespace memlint::symbolic
