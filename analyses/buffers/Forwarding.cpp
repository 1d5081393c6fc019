#include "analyses/buffers/Forwarding.h"

#include "analyses/buffers/Timeline.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace memlint {

bool hasForwardingRegions(Operation *op) {
  if (op->getNumRegions() == 0)
    return false;
  RegionKind kind = getRegionKind(op);
  return kind == RegionKind::Branch || kind == RegionKind::Scope ||
         kind == RegionKind::For || kind == RegionKind::While ||
         isa<async::ExecuteOp>(op);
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

  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    visit(select.getTrueValue(), select);
    visit(select.getFalseValue(), select);
    return true;
  }
  if (isa<scf::ForOp, affine::AffineForOp>(op))
    return enterOrLeave(cast<LoopLikeOpInterface>(op).getInits(), op);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return pair(loop.getInits(), loop.getBeforeArguments());
  if (auto task = dyn_cast<async::ExecuteOp>(op))
    return pair(task.getBodyOperands(), task.getBody()->getArguments());
  if (!op->hasTrait<OpTrait::IsTerminator>())
    return false;

  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, next] : llvm::enumerate(op->getSuccessors())) {
      SuccessorOperands passed = branch.getSuccessorOperands(index);
      pair(passed.getForwardedOperands(),
           next->getArguments().drop_front(passed.getProducedOperandCount()));
    }
    return !isa<CallOpInterface>(op);
  }

  Operation *parent = op->getParentOp();
  if (op->getNumSuccessors() != 0 || !hasForwardingRegions(parent))
    return false;
  if (auto loop = dyn_cast<scf::WhileOp>(parent)) {
    auto condition = dyn_cast<scf::ConditionOp>(op);
    if (!condition)
      return pair(op->getOperands(), loop.getBeforeArguments());
    pair(condition.getArgs(), loop.getAfterArguments());
    return pair(condition.getArgs(), loop.getResults());
  }
  if (auto task = dyn_cast<async::ExecuteOp>(parent))
    return pair(op->getOperands(), task.getBodyResults());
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

bool isDeadEnd(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return llvm::is_contained({"abort", "exit", "_exit"}, call.getCallee());
  return op->hasTrait<OpTrait::IsTerminator>() &&
         op->getName().stripDialect() == "unreachable";
}

bool isExit(Operation *op, Operation *root) {
  return op->getParentOp() == root && op->getNumSuccessors() == 0 &&
         op->hasTrait<OpTrait::IsTerminator>() && !isDeadEnd(op);
}

} // namespace memlint
