#include "analyses/model/EffectBuilder.h"

#include "analyses/model/Forwarding.h"
#include "analyses/ops/Table.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace memlint {

/// Whether the op may be an unknown terminator that hands its operands on.
static bool mayYield(Operation *op) {
  return op->mightHaveTrait<OpTrait::IsTerminator>() &&
         op == &op->getBlock()->back();
}

EffectBuilder::EffectBuilder(EffectModel &model, const Timeline &timeline,
                             SummaryLookup summaries,
                             const Declarations &declarations)
    : model(model), timeline(timeline), root(timeline.getRoot()),
      summaries(summaries), declarations(declarations) {
  findPostponedOps();
  do {
    isStale = false;
    model.effects.clear();
    model.slices.clear();
    model.outsideCalls.clear();
    model.actors.clear();
    model.calls.clear();
    describe(root);
    for (Operation *op : timeline.getOps())
      describe(op);
  } while (isStale);
  for (Actor &actor : model.actors)
    actor.effects = model.getEffects(actor.op);
}

/// The interpreter runs a task where it starts, which is too early for one that
/// waits for a token or a group that later ops make ready.
void EffectBuilder::findPostponedOps() {
  auto isReadyLater = [&](Value handle, Operation *waiter) {
    Operation *source = handle.getDefiningOp();
    return postponed.contains(source) ||
           (hasRole(source, Role::MakeToken) &&
            llvm::any_of(handle.getUsers(), [&](Operation *user) {
              return hasRole(user, Role::AddToGroup, Role::Signal) &&
                     timeline.getSpan(user).begin >
                         timeline.getSpan(waiter).begin;
            }));
  };
  if (!timeline.has(Role::MakeToken))
    return;
  bool hasTokens = false;
  for (Operation *op : timeline.getOps()) {
    Role role = getRole(op);
    hasTokens |= role == Role::MakeToken;
    if (!hasTokens ||
        (role != Role::Task && role != Role::Wait && role != Role::Call) ||
        llvm::none_of(op->getOperands(),
                      [&](Value handle) { return isReadyLater(handle, op); }))
      continue;
    if (role != Role::Wait)
      postponed.insert(op);
    else if (Operation *task = timeline.getDetachedParent(op->getBlock()))
      postponed.insert(task);
  }
}

void EffectBuilder::describe(Operation *op) {
  list.operands.clear();
  list.effects.clear();
  if (op != root) {
    if (isCall(op))
      model.calls.push_back(op);
    describeOperands(op);
    auto isExplained = [&](Value result) {
      return llvm::any_of(list.effects, [&](const Effect &effect) {
        return effect.value == result &&
               (effect.source || effect.kind == Effect::Define);
      });
    };
    if (!hasForwardingRegions(op))
      for (Value result : op->getResults())
        if (isBufferType(result.getType()) && !isExplained(result))
          list.define(result, Storage::Foreign);
  }
  if (op == root || !hasForwardingRegions(op))
    describeRegionArguments(op);
  if (!list.effects.empty())
    record(op);
}

void EffectBuilder::record(Operation *op) {
  bool isPostponed =
      !postponed.empty() &&
      postponed.contains(timeline.getDetachedParent(op->getBlock()));
  model.slices[op] = {model.effects.size(), list.effects.size()};
  if (op != root)
    model.actors.push_back({op});
  for (bool isDefine : {false, true}) {
    for (Effect effect : list.effects) {
      if ((effect.kind == Effect::Define) != isDefine)
        continue;
      if (isPostponed && effect.kind == Effect::Free)
        effect.kind = Effect::Capture;
      model.effects.push_back(effect);
      model.touchesTable |= holdsBuffers(effect.value);
      if (effect.isShifted)
        model.shifted.insert(effect.value);
      bool isNamed = isDefine || (effect.source && effect.kind != Effect::Put);
      // An address that comes round a loop reaches ops that are already done.
      if (isNamed && !isBufferType(effect.value.getType()) &&
          model.addresses.insert(effect.value).second)
        isStale |=
            isa<BlockArgument>(effect.value) || effect.kind == Effect::Forward;
    }
  }
}

void EffectBuilder::describeRegionArguments(Operation *op) {
  bool isFunction = op == root && isa<FunctionOpInterface>(op);
  for (Region &region : op->getRegions())
    for (BlockArgument argument : region.getArguments())
      if (isFunction ? isBufferOrPointer(argument.getType())
                     : isBufferType(argument.getType()))
        list.define(argument,
                    isFunction ? Storage::Argument : Storage::Foreign);
}

const Declaration *EffectBuilder::findDeclaration(Operation *op) const {
  if (auto found = declarations.ops.find(getDeclaredName(op));
      found != declarations.ops.end())
    return &found->second;
  if (declarations.dialects.empty())
    return nullptr;
  auto found = declarations.dialects.find(op->getName().getDialectNamespace());
  return found == declarations.dialects.end() ? nullptr : &found->second;
}

void EffectBuilder::describeOperands(Operation *op) {
  for (Value operand : op->getOperands())
    if (carries(operand))
      list.operands.push_back(operand);

  // A branch that we cannot follow defines its successors' arguments.
  if (op->getNumSuccessors() != 0)
    for (BlockArgument argument : getUnexplainedArguments(op))
      if (isBufferType(argument.getType()))
        list.define(argument, Storage::Foreign);

  Role role = getRole(op);
  if (role == Role::Unreachable)
    model.deadEnds.insert(op);
  if (role == Role::Suspend)
    model.suspension = op;
  if (role == Role::Variable && model.getContainer(op->getResult(0)))
    return list.define(op->getResult(0), Storage::Stack);
  if (role == Role::Store && carries(op->getOperand(0)))
    findVariable(op->getOperand(1));

  const Declaration *declaration = findDeclaration(op);
  if (list.operands.empty() && !declaration && !isCall(op) &&
      llvm::none_of(op->getResultTypes(), isBufferType))
    return;

  if (isExit(op, root)) {
    list.addToAll(Effect::Return);
  } else if (describeForwarding(op)) {
    return;
  } else if (declaration && (!mayYield(op) ||
                             declarations.ops.contains(getDeclaredName(op)))) {
    describeDeclared(op, op->getOperands(), *declaration, Allocator::Other);
  } else if (auto call = dyn_cast<CallOpInterface>(op)) {
    describeCall(call);
  } else if (!describeContainerAccess(op)) {
    describeOp(op, list);
    if (role == Role::Alloc || role == Role::Alloca)
      findContainer(op->getResult(0));
    if (isDeviceOp(op))
      describeKernelLaunch(op);
  }
}

bool EffectBuilder::describeForwarding(Operation *op) {
  if (!forEachForward(op, [&](Value from, Value to) {
        if (carries(from))
          list.add(Effect::Forward, to, from);
      }))
    return false;
  // A loop may count through a buffer's addresses.
  if (op->getNumRegions() != 0 && getRegionKind(op) == RegionKind::For)
    for (Value bound : op->getOperands().drop_back(op->getNumResults()))
      if (carries(bound))
        list.shift(Effect::Forward, op->getRegion(0).getArgument(0), bound);
  return true;
}

bool EffectBuilder::describeContainerAccess(Operation *op) {
  Value memref = getAccessedMemRef(op);
  Value container = memref ? model.getContainer(memref) : Value();
  if (!container)
    return false;
  bool isVariable = isPointerType(container.getType());
  if (op->getNumResults() == 0) {
    list.add(Effect::Write, memref);
    Value stored = op->getOperand(0);
    if (isBufferType(stored.getType()) ||
        (carries(stored) && (isVariable || model.isScratch(container))))
      list.add(Effect::Put, container, stored);
    else if (carries(stored))
      list.add(Effect::Capture, stored);
  } else {
    list.add(Effect::Read, memref);
    if (isVariable || carries(op->getResult(0)))
      list.add(Effect::Get, op->getResult(0), container);
  }
  return true;
}

void EffectBuilder::findVariable(Value pointer) {
  if (!getDefiningOp(pointer, Role::Variable) || model.getContainer(pointer))
    return;
  Type held;
  for (Operation *user : pointer.getUsers()) {
    std::optional<Access> access = getAccess(user);
    if (!access || access->stored == pointer)
      return;
    Type type =
        (access->stored ? access->stored : user->getResult(0)).getType();
    if (Type other = std::exchange(held, type); other && other != type)
      return;
  }
  model.containers.insert(pointer);
  isStale = true;
}

static bool isTest(Operation *op) {
  return hasRole(op, Role::Compare) ||
         (hasRole(op, Role::ResizeSigned) && op->getNumResults() == 1 &&
          op->getResult(0).getType().isInteger(1));
}

void EffectBuilder::findContainer(Value value) {
  auto type = cast<MemRefType>(value.getType());
  Type element = type.getElementType();
  if (!isBufferType(element) && !element.isIntOrIndex())
    return;
  bool feedsHelper = false, isLoaded = false, isCompared = false;
  for (SmallVector<Value> pending{value}; !pending.empty();) {
    Value alias = pending.pop_back_val();
    for (Operation *user : alias.getUsers()) {
      if (hasRole(user, Role::Cast))
        pending.push_back(user->getResult(0));
      else if (isDeallocHelperCall(user))
        feedsHelper = true;
      else if (getAccessedMemRef(user) != alias &&
               !hasRole(user, Role::Dealloc, Role::Dim))
        return;
      if (getAccessedMemRef(user) && user->getNumResults() != 0) {
        isLoaded = true;
        isCompared |= llvm::any_of(user->getUsers(), isTest);
      }
    }
  }
  if (feedsHelper)
    model.scratch.insert(value);
  bool isVariable =
      isCompared &&
      llvm::all_of(type.getShape(), [](int64_t size) { return size == 1; });
  if (isBufferType(element) || element.isInteger(1) ||
      (feedsHelper ? !isLoaded : isVariable))
    model.containers.insert(value);
}

} // namespace memlint
