#include "analyses/buffers/Effects.h"

#include "analyses/buffers/CallSummary.h"
#include "analyses/buffers/Forwarding.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

#include <set>

using namespace mlir;

namespace memlint {

bool isBufferType(Type type) {
  if (auto future = dyn_cast<async::ValueType>(type))
    type = future.getValueType();
  return isa<MemRefType, UnrankedMemRefType>(type);
}

std::string getSymbolPath(SymbolRefAttr symbol) {
  std::string path = symbol.getRootReference().str();
  for (FlatSymbolRefAttr part : symbol.getNestedReferences())
    path += ("::" + part.getValue()).str();
  return path;
}

std::string getCalleeName(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto symbol =
      call ? dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee())
           : SymbolRefAttr();
  return symbol ? getSymbolPath(symbol) : "";
}

bool isDeallocHelperCall(Operation *op) {
  if (op->getNumOperands() != 5 || op->getNumResults() != 0 ||
      !StringRef(getCalleeName(op)).starts_with("dealloc_helper"))
    return false;
  return llvm::all_of(op->getOpOperands(), [](OpOperand &operand) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    return type && type.getRank() == 1 &&
           (operand.getOperandNumber() < 2
                ? type.getElementType().isIndex()
                : type.getElementType().isInteger(1));
  });
}

Value getAccessedMemRef(Operation *op) {
  if (isa<memref::LoadOp, affine::AffineLoadOp>(op))
    return op->getOperand(0);
  if (isa<memref::StoreOp, affine::AffineStoreOp>(op))
    return op->getOperand(1);
  return {};
}

static bool isPointer(Type type) {
  return type.getAbstractType().getName() == "llvm.ptr";
}

static bool canHoldAddress(Type type) {
  return isPointer(type) || (type.isIntOrIndex() && !type.isInteger(1));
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

class EffectBuilder {
public:
  EffectBuilder(EffectModel &model, const Timeline &timeline,
                SummaryLookup summaries, const Declarations &declarations)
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

private:
  void add(Effect::Kind kind, Value value, Value source = {}) {
    model.effects.push_back({.kind = kind, .value = value, .source = source});
    if (!source || kind == Effect::Put)
      return;
    explained.insert(value);
    // An address that comes round a loop reaches ops that are already done.
    if (!isBufferType(value.getType()) && model.addresses.insert(value).second)
      isStale |= isa<BlockArgument>(value) || kind == Effect::Forward;
  }

  void addUse(Value value) {
    add(Effect::Read, value);
    add(Effect::Write, value);
  }

  void define(Value value, Storage storage,
              Allocator allocator = Allocator::MemRef) {
    defines.push_back({Effect::Define, storage, allocator, value});
    explained.insert(value);
    if (!isBufferType(value.getType()))
      model.addresses.insert(value);
  }

  bool carries(Value value) const { return model.carriesBuffer(value); }

  void describe(Operation *op);
  void describeRegionArguments(Operation *op);
  void describeOperands(Operation *op);
  bool describeKnownOp(Operation *op);
  bool describeContainerAccess(Operation *op);
  void describeDeclared(Operation *op, ValueRange inputs,
                        const Declaration &declaration, Allocator allocator);
  void describeCall(CallOpInterface call);
  void describeSummary(CallOpInterface call, const CallSummary &summary);
  void describeByInterfaces(Operation *op);
  void describeUnaffected(Operation *op, Value operand, bool isPure);
  const Declaration *findDeclaration(Operation *op) const;
  void findContainer(Value value);

  EffectModel &model;
  Operation *root;
  SummaryLookup summaries;
  const Declarations &declarations;
  /// For the op at hand: its carrying operands, and what explains its results.
  SmallVector<Value> operands;
  llvm::SmallDenseSet<Value> explained;
  SmallVector<Effect> defines;
  bool isStale = false;
};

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

void EffectBuilder::describeDeclared(Operation *op, ValueRange inputs,
                                     const Declaration &declaration,
                                     Allocator allocator) {
  for (auto [index, input] : llvm::enumerate(inputs)) {
    if (!carries(input))
      continue;
    bool isViewed = false;
    for (const Declaration::View &view : declaration.views) {
      if (view.operand != index || view.result >= op->getNumResults())
        continue;
      add(Effect::View, op->getResult(view.result), input);
      isViewed = true;
    }
    if (llvm::is_contained(declaration.frees, index))
      add(Effect::Free, input);
    else if (!isViewed)
      addUse(input);
    if (llvm::is_contained(declaration.captures, index))
      add(Effect::Capture, input);
  }
  for (unsigned result : declaration.allocates)
    if (result < op->getNumResults() &&
        !explained.contains(op->getResult(result)))
      define(op->getResult(result), Storage::Heap, allocator);
}

void EffectBuilder::describeCall(CallOpInterface call) {
  std::string callee = getCalleeName(call);
  if (auto found = declarations.functions.find(callee);
      found != declarations.functions.end())
    return describeDeclared(call, call.getArgOperands(), found->second,
                            Allocator::MemRef);
  if (isDeallocHelperCall(call)) {
    for (Value operand : operands)
      addUse(operand);
    return;
  }

  SummaryRef summary = callee.empty() ? getUnknownSummary() : summaries(callee);
  bool isPlainCall = isa<func::CallOp, func::CallIndirectOp>(call);
  bool fits = summary && !summary->isUnknown && isPlainCall &&
              (summary->outcomes.empty() ||
               (summary->arguments.size() == call.getArgOperands().size() &&
                summary->resultCount == call->getNumResults()));
  bool isOpaque = !isPlainCall || (summary && !fits);
  for (Value operand : operands) {
    bool isAddress = !isBufferType(operand.getType());
    if (!isAddress || isPointer(operand.getType()))
      addUse(operand);
    if (isOpaque || isAddress || isa<async::ValueType>(operand.getType()))
      add(Effect::Capture, operand);
  }
  if (fits) {
    model.summaries[call] = summary;
    return describeSummary(call, *summary);
  }
  if (isOpaque)
    return;

  // Under dynamic ownership, a flag at the end says who owns each result.
  if (call->getNumResults() != 0 &&
      !call->getResults().back().getType().isInteger(1))
    for (Value result : call->getResults())
      if (isa<BaseMemRefType>(result.getType()))
        define(result, Storage::Heap);
}

void EffectBuilder::describeSummary(CallOpInterface call,
                                    const CallSummary &summary) {
  using Result = CallSummary::Result;
  OperandRange inputs = call.getArgOperands();
  std::set<unsigned> freed, captured;
  std::set<std::pair<unsigned, Result>> results;
  for (const CallSummary::Outcome &outcome : summary.outcomes) {
    freed.insert(outcome.freed.begin(), outcome.freed.end());
    captured.insert(outcome.captured.begin(), outcome.captured.end());
    for (auto [index, result] : llvm::enumerate(outcome.results))
      results.emplace(index, result);
  }
  for (auto [input, argument] : llvm::zip(inputs, summary.arguments)) {
    if (argument.isHeld)
      add(Effect::Hold, input);
    if (argument.isAddressTaken)
      add(Effect::TakeAddress, input);
  }
  for (unsigned index : freed)
    add(Effect::Free, inputs[index]);
  for (unsigned index : captured)
    add(Effect::Capture, inputs[index]);
  for (auto [index, result] : results) {
    Value value = call->getResult(index);
    if (result.kind == Result::Argument)
      add(Effect::Forward, value, inputs[result.index]);
    else if (result.kind == Result::Sibling)
      add(Effect::Forward, value, call->getResult(result.index));
    else if (result.kind == Result::Fresh)
      define(value, Storage::Heap, result.allocator);
    else if (result.kind == Result::Global)
      define(value, Storage::Global);
    else if (result.kind == Result::Foreign)
      define(value, Storage::Foreign);
  }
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

EffectModel::EffectModel(const Timeline &timeline, SummaryLookup summaries,
                         const Declarations &declarations) {
  slices.reserve(timeline.getOps().size());
  EffectBuilder builder(*this, timeline, summaries, declarations);
}

ArrayRef<Effect> EffectModel::getEffects(Operation *op) const {
  auto [begin, size] = slices.lookup(op);
  return ArrayRef(effects).slice(begin, size);
}

Value EffectModel::getContainer(Value value) const {
  if (containers.empty())
    return {};
  while (auto cast = value.getDefiningOp<memref::CastOp>())
    value = cast.getSource();
  return containers.contains(value) ? value : Value();
}

const CallSummary *EffectModel::getSummary(Operation *call) const {
  auto found = summaries.find(call);
  return found == summaries.end() ? nullptr : found->second.get();
}

Value EffectModel::stripViews(Value value) const {
  while (Operation *op = value.getDefiningOp()) {
    ArrayRef<Effect> ofOp = getEffects(op);
    const Effect *view = llvm::find_if(ofOp, [&](const Effect &effect) {
      return effect.kind == Effect::View && effect.value == value;
    });
    // In a graph region, a view can be its own source.
    Operation *earlier =
        view == ofOp.end() ? nullptr : view->source.getDefiningOp();
    if (view == ofOp.end() ||
        (earlier && slices.lookup(earlier).first >= slices.lookup(op).first))
      break;
    value = view->source;
  }
  return value;
}

} // namespace memlint
