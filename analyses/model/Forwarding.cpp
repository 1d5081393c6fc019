#include "analyses/model/Forwarding.h"

#include "analyses/model/Timeline.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace memlint {

bool hasForwardingRegions(Operation *op) {
  if (op->getNumRegions() == 0)
    return false;
  RegionKind kind = getRegionKind(op);
  return kind == RegionKind::Branch || kind == RegionKind::Scope ||
         kind == RegionKind::For || kind == RegionKind::While ||
         hasRole(op, Role::Task);
}

bool forEachForward(Operation *op, function_ref<void(Value, Value)> visit) {
  auto pair = [&](ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip(from, to))
      visit(source, target);
    return true;
  };
  auto enterOrLeave = [&](ValueRange from, Operation *loop) {
    pair(from, loop->getRegion(0).getArguments().drop_front());
    return pair(from, loop->getResults());
  };

  if (hasRole(op, Role::Select)) {
    visit(op->getOperand(1), op->getResult(0));
    visit(op->getOperand(2), op->getResult(0));
    return true;
  }
  if (op->getNumRegions() != 0) {
    Region &first = op->getRegion(0);
    RegionKind kind = getRegionKind(op);
    if (kind == RegionKind::For)
      return enterOrLeave(cast<LoopLikeOpInterface>(op).getInits(), op);
    // A task's tokens come before the values that it hands to its region.
    if (kind == RegionKind::While || hasRole(op, Role::Task))
      return pair(op->getOperands().take_back(first.getNumArguments()),
                  first.getArguments());
  }
  if (!op->hasTrait<OpTrait::IsTerminator>())
    return false;

  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, next] : llvm::enumerate(op->getSuccessors())) {
      SuccessorOperands passed = branch.getSuccessorOperands(index);
      pair(passed.getForwardedOperands(),
           next->getArguments().drop_front(passed.getProducedOperandCount()));
    }
    return !isCall(op);
  }

  Operation *parent = op->getParentOp();
  if (op->getNumSuccessors() != 0 || !hasForwardingRegions(parent))
    return false;
  if (getRegionKind(parent) == RegionKind::While) {
    if (!hasRole(op, Role::LoopCondition))
      return pair(op->getOperands(), parent->getRegion(0).getArguments());
    pair(op->getOperands().drop_front(), parent->getRegion(1).getArguments());
    return pair(op->getOperands().drop_front(), parent->getResults());
  }
  if (hasRole(parent, Role::Task))
    return pair(op->getOperands(), parent->getResults().drop_front());
  if (getRegionKind(parent) == RegionKind::For)
    return enterOrLeave(op->getOperands(), parent);
  return pair(op->getOperands(), parent->getResults());
}

SmallVector<BlockArgument> getUnexplainedArguments(Operation *op) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  SmallVector<BlockArgument> arguments;
  for (auto [index, next] : llvm::enumerate(op->getSuccessors()))
    llvm::append_range(
        arguments,
        next->getArguments().take_front(
            branch
                ? branch.getSuccessorOperands(index).getProducedOperandCount()
                : next->getNumArguments()));
  return arguments;
}

llvm::iota_range<unsigned> getTakenSuccessors(Operation *terminator) {
  unsigned count = terminator->getNumSuccessors();
  return count > 1 && hasRole(terminator, Role::Suspend) ? llvm::seq(1U, 2U)
                                                         : llvm::seq(count);
}

bool isExit(Operation *op, Operation *root) {
  return op->getParentOp() == root && op->getNumSuccessors() == 0 &&
         op->hasTrait<OpTrait::IsTerminator>() &&
         !hasRole(op, Role::Unreachable);
}

} // namespace memlint
