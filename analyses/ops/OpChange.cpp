#include "analyses/ops/OpChange.h"

#include "analyses/ops/Ops.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint {

bool isRealConstant(Operation *op) {
  return op->hasTrait<OpTrait::ConstantLike>() &&
         isa<FloatType>(op->getResult(0).getType());
}

bool isIdle(Operation *op) {
  if (op->getNumResults() != 1 || !op->use_empty() ||
      op->getNumRegions() != 0 || !op->getNextNode())
    return false;
  Type type = op->getResult(0).getType();
  if (op->hasTrait<OpTrait::ConstantLike>())
    return type.isIntOrIndexOrFloat();
  return isa<FloatType>(type) && op->hasTrait<OpTrait::Elementwise>() &&
         llvm::all_of(op->getOperandTypes(), llvm::IsaPred<FloatType>) &&
         isPure(op);
}

bool mayNameFunction(Operation *op) {
  return (!op->isRegistered() || isCall(op) || isa<SymbolUserOpInterface>(op) ||
          isDeviceOp(op)) &&
         !hasRole(op, Role::GetGlobal);
}

void OpChange::noteAddedOrRemoved(Operation *op, ArrayRef<Operation *> others) {
  // Whether a value is used at all matters to the analyses.
  auto isUsedAnyway = [&](Value operand) {
    return llvm::any_of(operand.getUsers(), [&](Operation *user) {
      return !llvm::is_contained(others, user);
    });
  };
  if (extent == Extent::Anything || !isIdle(op) ||
      !llvm::all_of(op->getOperands(), isUsedAnyway))
    extent =
        std::max(extent, hasRole(op, Role::Dealloc) && op->getNumResults() == 0
                             ? Extent::Frees
                             : Extent::Anything);
  op->walk([&](Operation *inner) {
    mayChangeCalls |= mayNameFunction(inner) || hasRole(inner, Role::Suspend);
  });
}

} // namespace memlint
