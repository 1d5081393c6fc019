// The values that no arithmetic gives: arguments, sizes, loads and calls.

#include "analyses/model/CallSummary.h"
#include "analyses/symbolic/Values.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint::symbolic {

Roots Values::getRoot(BlockArgument argument) {
  Roots own = Roots(1) << argument.getArgNumber() % argumentRootCount;
  bool isBitField =
      !argument.getType().isInteger(1) &&
      llvm::any_of(argument.getUsers(), [](Operation *user) {
        return hasRole(user, Role::And, Role::ShiftRightSigned,
                       Role::ShiftRightUnsigned) ||
               (hasRole(user, Role::ResizeSigned) &&
                llvm::any_of(user->getResultTypes(),
                             [](Type type) { return type.isInteger(1); }));
      });
  return isBitField ? own | bitRoots : own;
}

/// An index is a count unless the program itself asks whether it is negative.
static bool isCount(Value value) {
  return value.getType().isIndex() &&
         llvm::none_of(value.getUsers(), [](Operation *user) {
           APInt constant;
           return hasRole(user, Role::Compare) &&
                  llvm::any_of(user->getOperands(), [&](Value operand) {
                    return matchPattern(operand, m_ConstantInt(&constant)) &&
                           constant.isNonPositive();
                  });
         });
}

bool Values::isArgument(Value value) const {
  return isa<BlockArgument>(value) && value.getParentBlock()->isEntryBlock() &&
         value.getParentBlock()->getParentOp() == timeline.getRoot();
}

bool Values::isData(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !op->isRegistered())
    return false;
  if (const CallSummary *summary = model.getSummary(op)) {
    auto isConstant = [](Value input) {
      return matchPattern(input, m_Constant());
    };
    return llvm::all_of(
               summary->outcomes,
               [&](const CallSummary::Outcome &outcome) {
                 return outcome.results[cast<OpResult>(value).getResultNumber()]
                            .kind == CallSummary::Result::Data;
               }) &&
           !(value.getType().isInteger(1) &&
             llvm::any_of(op->getOperands(), isConstant));
  }
  if (isCall(op))
    return model.isDeclared(op) || model.isExternalCall(op);
  if (op->getNumRegions() != 0)
    return getRegionKind(op) > RegionKind::Scope &&
           getRegionKind(op) <= RegionKind::Parallel && !isMemoryEffectFree(op);

  bool reads = false;
  for (const Effect &effect : model.getEffects(op)) {
    if (effect.kind == Effect::Presume ||
        (effect.kind == Effect::Read && contents.mayBeConstant(effect.value)))
      return false;
    reads |= effect.kind == Effect::Read;
  }
  return reads;
}

Node Values::computeOpaque(Value value) {
  if (isArgument(value)) {
    auto argument = cast<BlockArgument>(value);
    Formula formula{.kind = Formula::Argument,
                    .value = argument.getArgNumber()};
    return makeUnknown(value.getType(),
                       {.roots = getRoot(argument),
                        .argument = argument.getArgNumber(),
                        .isCount = isCount(value),
                        .formula = std::make_shared<Formula>(formula)});
  }
  Operation *op = value.getDefiningOp();
  if (hasRole(op, Role::Wait)) {
    Value future = op->getOperand(0);
    if (getDefiningOp(future, Role::Task) && isTracked(value) &&
        bound.contains(future) &&
        (!value.getType().isInteger(1) || conditions.isCondition(get(future))))
      return get(future);
    return makeUnknown(value.getType(), {.isUncertain = !isArgument(future)});
  }
  Value memref = op ? getAccessedMemRef(op) : Value();
  Subject subject{.isUncertain = !isData(value) ||
                                 (doAddressesEscape &&
                                  (!memref || contents.mayBeComputed(memref)))};
  return hasRole(op, Role::Load) && !subject.isUncertain
             ? computeLoad(op, std::move(subject))
             : makeUnknown(value.getType(), std::move(subject));
}

Node Values::computeLoad(Operation *load, Subject subject) {
  Type type = load->getResult(0).getType();
  Value memref = getAccessedMemRef(load);
  if (type.isInteger(1) && isArgument(memref))
    subject.formula = std::make_shared<Formula>(Formula{
        .kind = Formula::Flag,
        .operands = {{.kind = Formula::Argument,
                      .value = cast<BlockArgument>(memref).getArgNumber()}}});

  // Two ops that load one element may well agree.
  Terms::Key key{toKey(getAffineMap(load).getAsOpaquePointer())};
  for (Value operand : load->getOperands())
    key.push_back(toKey(operand.getAsOpaquePointer()));
  auto [first, isNew] =
      loads.try_emplace(key, load, conditions.countSubjects());
  if (first->second.first != load)
    subject.sources = {first->second.second};
  return makeUnknown(type, std::move(subject));
}

SmallVector<Integer, 0> Values::getSizes(Value alloc) {
  SmallVector<Integer, 0> sizes;
  if (auto type = dyn_cast<MemRefType>(alloc.getType());
      type && asksForSizes &&
      hasRole(alloc.getDefiningOp(), Role::Alloc, Role::Alloca, Role::Realloc))
    for (int64_t dimension : llvm::seq(type.getRank()))
      sizes.push_back(getSize(alloc, dimension));
  return sizes;
}

/// For a name that control flow has given to whole buffers.
std::optional<Integer> Values::findCarriedSize(Value memref,
                                               int64_t dimension) {
  auto isReshaped = [&](Value source) {
    return model.stripViews(source) != source &&
           !getDefiningOp(source, Role::Cast);
  };
  if (!asksForSizes || dimension < 0 || aliases.findBuffer(memref) ||
      conditions.getWeight(get(memref)) > Heap::maxTargets)
    return std::nullopt;
  auto [entry, isNew] = wholeNames.try_emplace(memref);
  if (isNew)
    entry->second =
        llvm::none_of(aliases.getSources(memref), [&](Value source) {
          return isReshaped(source) ||
                 isa_and_present<CallOpInterface>(source.getDefiningOp());
        });
  if (!entry->second)
    return std::nullopt;
  return conditions.map(get(memref), [&](Node leaf) {
    std::optional<ObjectId> id = heap.getId(leaf);
    return id && size_t(dimension) < heap[*id].sizes.size()
               ? heap[*id].sizes[dimension]
               : terms.find({uint64_t(Role::Dim), leaf.id, uint64_t(dimension)},
                            64, {.min = 0, .isUncertain = true});
  });
}

Integer Values::getSize(Value memref, int64_t dimension) {
  while (true) {
    auto type = dyn_cast<ShapedType>(memref.getType());
    if (type && !type.hasRank())
      type = {};
    if (type && dimension == rankDimension)
      return conditions.makeInteger(type.getRank());
    if (type && (dimension < 0 || dimension >= type.getRank()))
      return conditions.addSymbol({.isUncertain = true});
    if (type && !type.isDynamicDim(dimension))
      return conditions.makeInteger(type.getDimSize(dimension));
    Operation *op = memref.getDefiningOp();
    if (!hasRole(op, Role::Cast, Role::Clone) || !followsItsOperands(op))
      break;
    memref = op->getOperand(0);
  }
  if (OpFoldResult size = getDynamicSize(memref, dimension);
      size && followsItsOperands(memref.getDefiningOp())) {
    std::optional<int64_t> constant = getConstantIntValue(size);
    return constant ? conditions.makeInteger(*constant)
                    : getInteger(cast<Value>(size));
  }

  if (std::optional<Integer> size = findCarriedSize(memref, dimension))
    return *size;

  Subject subject{.min = 0};
  const Buffer *buffer = aliases.findBuffer(memref);
  if (isArgument(memref)) {
    auto argument = cast<BlockArgument>(memref);
    subject.roots = getRoot(argument);
    // A copy or a linalg op ties the sizes of its operands to one another.
    for (Operation *user : memref.getUsers())
      for (Value other : user->getOperands())
        if (!isCall(user) && isa<BaseMemRefType>(other.getType()) &&
            isArgument(other))
          subject.roots |= getRoot(cast<BlockArgument>(other));
    subject.formula = std::make_shared<Formula>(
        Formula{.kind = Formula::Size,
                .value = dimension,
                .operands = {{.kind = Formula::Argument,
                              .value = argument.getArgNumber()}}});
  } else {
    // Only what comes from outside the file is sure to have any size at all.
    subject.isUncertain = !buffer || !(model.isExternalCall(buffer->op) ||
                                       model.isDeclared(buffer->op));
  }
  return terms.find(
      {toKey(memref.getAsOpaquePointer()), uint64_t(dimension), get(memref).id},
      64, std::move(subject));
}

} // namespace memlint::symbolic
