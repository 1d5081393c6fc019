#include "analyses/buffers/EffectBuilder.h"

#include "analyses/buffers/Forwarding.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace memlint {

static bool canHoldAddress(Type type) {
  return EffectBuilder::isPointer(type) ||
         (type.isIntOrIndex() && !type.isInteger(1));
}

/// Upstream ops of these dialects free nothing without declaring it.
static bool neverTakesOwnership(Operation *op) {
  static constexpr StringRef dialects[] = {
      "memref", "affine", "vector", "linalg", "gpu", "nvgpu", "amdgpu", "amx"};
  return op->isRegistered() &&
         llvm::is_contained(dialects, op->getName().getDialectNamespace());
}

/// Whether an op with these operands may store `value` in another of them.
static bool isElementOfAnother(Value value, ArrayRef<Value> operands) {
  return llvm::any_of(operands, [&](Value other) {
    auto type = dyn_cast<BaseMemRefType>(other.getType());
    return type && type.getElementType() == value.getType();
  });
}

/// Whether the op may be an unknown terminator that hands its operands on.
static bool mayYield(Operation *op) {
  return op->mightHaveTrait<OpTrait::IsTerminator>() &&
         op == &op->getBlock()->back();
}

EffectBuilder::EffectBuilder(EffectModel &model, const Timeline &timeline,
                             SummaryLookup summaries,
                             const Declarations &declarations)
    : model(model), root(timeline.getRoot()), summaries(summaries),
      declarations(declarations) {
  do {
    isStale = false;
    model.effects.clear();
    model.slices.clear();
    describe(root);
    for (Operation *op : timeline.getOps())
      describe(op);
  } while (isStale);
}

void EffectBuilder::add(Effect::Kind kind, Value value, Value source) {
  model.effects.push_back({.kind = kind, .value = value, .source = source});
  if (!source || kind == Effect::Put)
    return;
  explained.insert(value);
  // An address that comes round a loop reaches ops that are already done.
  if (!isBufferType(value.getType()) && model.addresses.insert(value).second)
    isStale |= isa<BlockArgument>(value) || kind == Effect::Forward;
}

void EffectBuilder::addUse(Value value) {
  add(Effect::Read, value);
  add(Effect::Write, value);
}

void EffectBuilder::define(Value value, Storage storage, Allocator allocator) {
  defines.push_back({Effect::Define, storage, allocator, value});
  explained.insert(value);
  if (!isBufferType(value.getType()))
    model.addresses.insert(value);
}

void EffectBuilder::describe(Operation *op) {
  unsigned begin = model.effects.size();
  operands.clear();
  explained.clear();
  defines.clear();
  if (op != root) {
    describeOperands(op);
    if (!hasForwardingRegions(op))
      for (Value result : op->getResults())
        if (isBufferType(result.getType()) && !explained.contains(result))
          define(result, Storage::Foreign);
  }
  if (op == root || !hasForwardingRegions(op))
    describeRegionArguments(op);
  llvm::append_range(model.effects, defines);
  if (unsigned size = model.effects.size() - begin)
    model.slices[op] = {begin, size};
}

void EffectBuilder::describeRegionArguments(Operation *op) {
  bool isFunction = op == root && isa<FunctionOpInterface>(op);
  for (Region &region : op->getRegions())
    for (BlockArgument argument : region.getArguments())
      if (isBufferType(argument.getType()))
        define(argument, isFunction ? Storage::Argument : Storage::Foreign);
}

const Declaration *EffectBuilder::findDeclaration(Operation *op) const {
  if (auto found = declarations.ops.find(op->getName().getStringRef());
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
      operands.push_back(operand);

  // A branch that we cannot follow defines its successors' arguments.
  if (op->getNumSuccessors() != 0)
    for (BlockArgument argument : getUnexplainedArguments(op))
      if (isBufferType(argument.getType()))
        define(argument, Storage::Foreign);

  const Declaration *declaration = findDeclaration(op);
  if (operands.empty() && !declaration && !isa<CallOpInterface>(op) &&
      llvm::none_of(op->getResultTypes(), isBufferType))
    return;

  auto forward = [&](Value from, Value to) {
    if (carries(from))
      add(Effect::Forward, to, from);
  };
  if (isExit(op, root)) {
    for (Value operand : operands)
      add(Effect::Return, operand);
  } else if (forEachForward(op, forward)) {
    return;
  } else if (declaration &&
             (!mayYield(op) ||
              declarations.ops.contains(op->getName().getStringRef()))) {
    describeDeclared(op, op->getOperands(), *declaration, Allocator::Other);
  } else if (auto call = dyn_cast<CallOpInterface>(op)) {
    describeCall(call);
  } else if (!describeContainerAccess(op) && !describeKnownOp(op)) {
    describeByInterfaces(op);
  }
}

bool EffectBuilder::describeContainerAccess(Operation *op) {
  Value memref = getAccessedMemRef(op);
  Value container = memref ? model.getContainer(memref) : Value();
  if (!container)
    return false;
  if (op->getNumResults() == 0) {
    add(Effect::Write, memref);
    Value stored = op->getOperand(0);
    if (isBufferType(stored.getType()) ||
        (carries(stored) && model.isScratch(container)))
      add(Effect::Put, container, stored);
    else if (carries(stored))
      add(Effect::Capture, stored);
  } else {
    add(Effect::Read, memref);
    if (carries(op->getResult(0)))
      add(Effect::Get, op->getResult(0), container);
  }
  return true;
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
      if (isa<memref::CastOp>(user))
        pending.push_back(user->getResult(0));
      else if (isDeallocHelperCall(user))
        feedsHelper = true;
      else if (getAccessedMemRef(user) != alias &&
               !isa<memref::DeallocOp, memref::DimOp>(user))
        return;
      if (getAccessedMemRef(user) && user->getNumResults() != 0) {
        isLoaded = true;
        isCompared |= llvm::any_of(
            user->getUsers(), llvm::IsaPred<arith::CmpIOp, arith::TruncIOp>);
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

/// The ops whose declared effects are missing or mislead.
bool EffectBuilder::describeKnownOp(Operation *op) {
  bool isKnown = true;
  TypeSwitch<Operation *>(op)
      .Case<memref::AllocOp, memref::AllocaOp>([&](auto alloc) {
        define(alloc,
               isa<memref::AllocOp>(op) ? Storage::Heap : Storage::Stack);
        findContainer(alloc);
      })
      .Case([&](memref::GetGlobalOp get) { define(get, Storage::Global); })
      .Case([&](memref::ReallocOp realloc) {
        add(Effect::Free, realloc.getSource());
        define(realloc, Storage::Heap);
      })
      .Case([&](bufferization::DeallocOp dealloc) {
        for (auto [memref, condition] :
             llvm::zip(dealloc.getMemrefs(), dealloc.getConditions()))
          if (!matchPattern(condition, m_Zero()))
            add(Effect::Free, memref);
        for (Value operand : operands)
          add(Effect::Compare, operand);
      })
      .Case<memref::ExtractStridedMetadataOp, memref::TransposeOp,
            memref::MemorySpaceCastOp, async::AwaitOp>(
          [&](auto) { add(Effect::View, op->getResult(0), op->getOperand(0)); })
      .Case([&](memref::DistinctObjectsOp) {
        for (auto [from, to] : llvm::zip(op->getOperands(), op->getResults()))
          add(Effect::View, to, from);
      })
      .Case([&](memref::ExtractAlignedPointerAsIndexOp extract) {
        add(Effect::TakeAddress, extract.getSource());
        add(Effect::View, extract, extract.getSource());
      })
      .Case([&](memref::PrefetchOp) { add(Effect::Inspect, operands.front()); })
      .Case([&](bufferization::ToTensorOp) {
        // Bufferization may turn the tensor back into this very buffer.
        add(Effect::Read, operands.front());
        add(Effect::Capture, operands.front());
      })
      .Case([&](UnrealizedConversionCastOp) {
        if (op->getNumOperands() == 1 && op->getNumResults() == 1 &&
            !operands.empty() &&
            (isBufferType(operands[0].getType())
                 ? isBufferType(op->getResult(0).getType())
                 : canHoldAddress(op->getResult(0).getType())))
          return add(Effect::View, op->getResult(0), operands[0]);
        for (Value operand : operands)
          add(Effect::Capture, operand);
      })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown;
}

void EffectBuilder::describeByInterfaces(Operation *op) {
  SmallVector<MemoryEffects::EffectInstance> declared;
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (interface)
    interface.getEffects(declared);
  StringRef dialect = op->getName().getDialectNamespace();
  bool isAsynchronous = dialect == "gpu" || dialect == "nvgpu" ||
                        dialect == "amdgpu" ||
                        op->getName().getStringRef().contains(".dma_");

  llvm::SmallDenseSet<Value> affected;
  for (const MemoryEffects::EffectInstance &effect : declared) {
    Value value = effect.getValue();
    if (!value || !carries(value))
      continue;
    if (isa<MemoryEffects::Allocate>(effect.getEffect())) {
      if (isa<SideEffects::AutomaticAllocationScopeResource>(
              effect.getResource()))
        define(value, Storage::Stack);
      else if (isa<bufferization::CloneOp>(op))
        define(value, Storage::Heap);
      else if (value.getDefiningOp() == op)
        define(value, Storage::Heap,
               dialect == "gpu" ? Allocator::Gpu : Allocator::Other);
    } else if (llvm::is_contained(operands, value)) {
      affected.insert(value);
      if (isa<MemoryEffects::Free>(effect.getEffect())) {
        add(Effect::Free, value);
        continue;
      }
      add(isa<MemoryEffects::Read>(effect.getEffect()) ? Effect::Read
                                                       : Effect::Write,
          value);
      if (isAsynchronous)
        add(Effect::Hold, value);
    }
  }
  for (Value operand : operands) {
    if (!isa<ViewLikeOpInterface>(op) && isElementOfAnother(operand, operands))
      add(Effect::Capture, operand);
    else if (!affected.contains(operand))
      describeUnaffected(op, operand, interface && declared.empty());
  }
}

/// For an operand on which the op declares no effect.
void EffectBuilder::describeUnaffected(Operation *op, Value operand,
                                       bool isPure) {
  auto view = dyn_cast<ViewLikeOpInterface>(op);
  if (view && view.getViewSource() == operand && op->getNumResults() != 0 &&
      view.getViewDest().getDefiningOp() == op)
    return add(Effect::View, view.getViewDest(), operand);

  bool isAddress = !isBufferType(operand.getType());
  if (isPure && op->getNumResults() == 1 && op->getNumRegions() == 0) {
    Value result = op->getResult(0);
    if (result.getType().isInteger(1) || isa<memref::DimOp, memref::RankOp>(op))
      return add(Effect::Inspect, operand);
    if (operands.size() == 1 && isAddress && canHoldAddress(result.getType()))
      return add(Effect::View, result, operand);
    return add(Effect::Capture, operand);
  }

  if (isAddress || op->hasTrait<OpTrait::IsTerminator>())
    return add(Effect::Capture, operand);
  addUse(operand);
  bool mayAlias = llvm::any_of(op->getResultTypes(), isBufferType);
  if (!neverTakesOwnership(op) || mayAlias)
    add(Effect::Capture, operand);
  else if (!isa<DestinationStyleOpInterface>(op))
    add(Effect::Hold, operand);
}

} // namespace memlint
