#include "analyses/buffers/Hoisting.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace memlint {

static constexpr unsigned maxMovedOps = 16;
static constexpr unsigned maxSizeDepth = 6;

/// Adds `op` after the ops in the loop that its operands need, if all can move.
static bool collectInvariant(Operation *op, Operation *loop, unsigned depth,
                             SmallVectorImpl<Operation *> &moved) {
  for (Value operand : op->getOperands()) {
    Operation *source = operand.getDefiningOp();
    if (!loop->isAncestor(operand.getParentBlock()->getParentOp()) ||
        llvm::is_contained(moved, source))
      continue;
    if (!source || source->getNumRegions() != 0 ||
        source->getNumResults() != 1 || !isPure(source) ||
        depth + moved.size() == maxMovedOps ||
        !collectInvariant(source, loop, depth + 1, moved))
      return false;
  }
  moved.push_back(op);
  return true;
}

static bool mayBeNegative(Value size, unsigned depth = 0) {
  Operation *op = size.getDefiningOp();
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return *constant < 0;
  if (!op || isa<memref::DimOp>(op) || !isMemoryEffectFree(op))
    return false;
  StringRef name = op->getName().stripDialect();
  auto mayBe = [&](Value operand) { return mayBeNegative(operand, depth + 1); };
  return depth == maxSizeDepth || name.starts_with("sub") ||
         isa<affine::AffineApplyOp, affine::AffineMinOp>(op) ||
         (name.starts_with("maxs") ? llvm::all_of(op->getOperands(), mayBe)
                                   : llvm::any_of(op->getOperands(), mayBe));
}

static bool alwaysRuns(Operation *loop, Operation *op) {
  if (isa<scf::WhileOp>(loop))
    return loop->getRegion(0).isAncestor(op->getParentRegion());
  if (auto counted = dyn_cast<affine::AffineForOp>(loop))
    return counted.hasConstantBounds() &&
           counted.getConstantLowerBound() < counted.getConstantUpperBound();
  std::optional<APInt> count = cast<scf::ForOp>(loop).getStaticTripCount();
  return count && !count->isZero();
}

static std::string findObstacleToSharing(const BufferFacts &facts,
                                         const Buffer &buffer) {
  const Reach &reach = buffer.reach;
  if (std::optional<Obstacle> obstacle =
          facts.findLifetimeObstacle(buffer, /*mayEscape=*/true))
    return obstacle->reason;
  if (reach.addressTaken)
    return "has its address observed";
  if (Operation *use = facts.findUntimedUse(buffer))
    return "may be kept by " + quote(use);
  const Group &group = facts.aliases.getGroup(buffer);
  if (group.buffers.size() > 1)
    return "shares a free with " +
           facts.getName(group.buffers[group.buffers[0] == &buffer]->value);
  return "";
}

/// Fills in `hoisting` for leaving one more loop, or returns why not.
static std::string leaveLoop(const BufferFacts &facts, const Buffer &buffer,
                             const Loop &loop, Hoisting &hoisting) {
  if (!loop.op)
    return "is in a cycle of blocks, not in a structured loop";
  if (!loop.isSequential)
    return "is in " + quote(loop.op) + ", which may run in parallel";
  hoisting.loop = loop.op;
  if (!collectInvariant(buffer.op, loop.op, 0, hoisting.moved))
    return "has a size that changes from one iteration to the next";
  if (buffer.op->getNumOperands() != 0)
    for (Operation *parent = buffer.op->getParentOp(); parent != loop.op;
         parent = parent->getParentOp())
      if (getRegionKind(parent) == RegionKind::Branch)
        return "has a size that may be valid only under its condition";

  if (!alwaysRuns(loop.op, buffer.op) &&
      llvm::any_of(buffer.op->getOperands(),
                   [](Value size) { return mayBeNegative(size); }))
    return "has a size that may be negative when the loop does not run";

  Group inside{{&buffer}};
  for (const FreeSite *free : facts.aliases.getGroup(buffer).frees)
    if (loop.op->isAncestor(free->op))
      inside.frees.push_back(free);
  if (std::optional<Obstacle> obstacle = facts.findFreeObstacle(inside))
    return obstacle->reason;

  auto forwarding = dyn_cast<scf::WhileOp>(loop.op);
  if (!forwarding)
    return "";
  DenseSet<Value> aliases(llvm::from_range,
                          facts.aliases.getAliases(buffer.value));
  for (Value passed : forwarding.getConditionOp().getArgs()) {
    if (!aliases.contains(passed))
      continue;
    hoisting.isResult = true;
    if (buffer.reach.free && facts.model.stripViews(passed) != buffer.value)
      return "leaves the loop on some paths only";
  }
  // An ownership flag that we changed could cancel the last free.
  if (hoisting.isResult && buffer.reach.compared)
    return "is freed in a way that cannot move with it";
  return "";
}

std::optional<Hoisting> findHoisting(const BufferFacts &facts,
                                     const Buffer &buffer) {
  const Loop *loop = facts.timeline.getLoop(buffer.getBlock());
  if (!loop || !isa<memref::AllocOp>(buffer.op) ||
      facts.model.isScratch(buffer.value))
    return std::nullopt;

  Hoisting best{.refusal = findObstacleToSharing(facts, buffer)};
  for (; loop && best.refusal.empty() && !best.isResult; loop = loop->parent) {
    Hoisting next;
    next.refusal = leaveLoop(facts, buffer, *loop, next);
    if (!next.refusal.empty())
      return best.loop ? best : Hoisting{.refusal = next.refusal};
    best = std::move(next);
  }
  return best;
}

} // namespace memlint
