#include "analyses/ops/OpChange.h"

#include "analyses/ops/Ops.h"

using namespace mlir;

namespace memlint {

bool isRealConstant(Operation *op) {
  return op->hasTrait<OpTrait::ConstantLike>() &&
         isa<FloatType>(op->getResult(0).getType());
}

void OpChange::noteAddedOrRemoved(Operation *op) {
  bool isPlainFree = hasRole(op, Role::Dealloc) && op->getNumResults() == 0;
  extent =
      std::max(extent, isPlainFree || isRealConstant(op) ? Extent::FreesAndReals
                                                         : Extent::Anything);
}

} // namespace memlint
