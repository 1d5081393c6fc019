// Reads an op's own interfaces, and the other descriptions that rows share.

#include "analyses/ops/Table.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;

namespace memlint::models {

/// Whether an op with these operands may store `value` in another of them.
static bool isElementOfAnother(Value value, ArrayRef<Value> operands) {
  return llvm::any_of(operands, [&](Value other) {
    auto type = dyn_cast<BaseMemRefType>(other.getType());
    return type && type.getElementType() == value.getType();
  });
}

static bool canHoldAddress(Type type) {
  return isPointerType(type) || (type.isIntOrIndex() && !type.isInteger(1));
}

/// For an operand on which the op declares no effect.
static void describeUnaffected(Operation *op, Value operand, bool isPure,
                               EffectList &list) {
  bool isAddress = !isBufferType(operand.getType());
  auto view = dyn_cast<ViewLikeOpInterface>(op);
  if (view && view.getViewSource() == operand && op->getNumResults() != 0 &&
      view.getViewDest().getDefiningOp() == op)
    return list.shift(Effect::View, view.getViewDest(), operand);

  if (isPure && op->getNumResults() == 1 && op->getNumRegions() == 0) {
    Value result = op->getResult(0);
    if (result.getType().isInteger(1))
      return list.add(Effect::Inspect, operand);
    if (list.operands.size() == 1 && isAddress &&
        canHoldAddress(result.getType()))
      return list.shift(Effect::View, result, operand,
                        op->getNumOperands() > 1 || !isa<CastOpInterface>(op));
    return list.add(Effect::Capture, operand);
  }

  if (isAddress || op->hasTrait<OpTrait::IsTerminator>())
    return list.add(Effect::Capture, operand);
  list.use(operand);
  // Such an op declares nothing for an input that its body ignores.
  if (!isa<DestinationStyleOpInterface>(op) ||
      llvm::any_of(op->getResultTypes(), isBufferType))
    list.add(Effect::Capture, operand);
}

void describeAsDeclared(Operation *op, EffectList &list) {
  SmallVector<MemoryEffects::EffectInstance> declared;
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (interface)
    interface.getEffects(declared);

  llvm::SmallDenseSet<Value> affected;
  for (const MemoryEffects::EffectInstance &effect : declared) {
    Value value = effect.getValue();
    if (!value)
      continue;
    if (isa<MemoryEffects::Allocate>(effect.getEffect())) {
      if (!isBufferType(value.getType()))
        continue;
      if (isa<SideEffects::AutomaticAllocationScopeResource>(
              effect.getResource()))
        list.define(value, Storage::Stack);
      else if (value.getDefiningOp() == op)
        list.define(value, Storage::Heap, Allocator::Other);
    } else if (llvm::is_contained(list.operands, value)) {
      affected.insert(value);
      list.add(isa<MemoryEffects::Free>(effect.getEffect())   ? Effect::Free
               : isa<MemoryEffects::Read>(effect.getEffect()) ? Effect::Read
                                                              : Effect::Write,
               value);
    }
  }
  for (Value operand : list.operands) {
    if (!isa<ViewLikeOpInterface>(op) &&
        isElementOfAnother(operand, list.operands))
      list.add(Effect::Capture, operand);
    else if (!affected.contains(operand))
      describeUnaffected(op, operand, interface && declared.empty(), list);
  }
}

void describeAsHeld(Operation *op, EffectList &list) {
  describeAsDeclared(op, list);
  list.addToAll(Effect::Hold);
}

void describeAsKept(Operation *op, EffectList &list) {
  for (Value operand : list.operands) {
    if (isBufferType(operand.getType()))
      list.use(operand);
    list.add(Effect::Capture, operand);
  }
}

void describeAsUsed(Operation *op, EffectList &list) {
  for (Value operand : list.operands) {
    if (isBufferType(operand.getType()))
      list.use(operand);
    else
      list.add(Effect::Capture, operand);
  }
}

void describeAsInspected(Operation *op, EffectList &list) {
  list.addToAll(Effect::Inspect);
}

void describeAsView(Operation *op, EffectList &list) {
  for (Value operand : list.operands) {
    if (operand == op->getOperand(0))
      list.add(Effect::View, op->getResult(0), operand);
    else
      list.add(isBufferType(operand.getType()) ? Effect::Read : Effect::Capture,
               operand);
  }
}

} // namespace memlint::models
