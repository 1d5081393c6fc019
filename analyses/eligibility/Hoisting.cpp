#include "analyses/eligibility/Hoisting.h"

#include "analyses/eligibility/Obstacles.h"
#include "analyses/model/Sizes.h"
#include "analyses/ops/Indexing.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint {

static constexpr unsigned maxMovedOps = 16;
static constexpr unsigned maxSizeDepth = 6;
/// What an alloca may take on a path that had no need of it.
static constexpr uint64_t maxSpareStackBytes = 4096;

/// MLIR calls some ops speculatable that divide by an operand.
static bool cannotTrap(Operation *op) {
  Role role = getRole(op);
  if (isDivision(role))
    return getConstantIntValue(op->getOperand(1)) > 0;
  if (role >= Role::AffineApply && role <= Role::AffineMax)
    return llvm::all_of(getAffineMap(op).getResults(), [](AffineExpr expr) {
      return !expr.walk([](AffineExpr part) {
                    auto binary = dyn_cast<AffineBinaryOpExpr>(part);
                    if (!binary || part.getKind() == AffineExprKind::Add ||
                        part.getKind() == AffineExprKind::Mul)
                      return WalkResult::advance();
                    auto divisor =
                        dyn_cast<AffineConstantExpr>(binary.getRHS());
                    return divisor && divisor.getValue() > 0
                               ? WalkResult::advance()
                               : WalkResult::interrupt();
                  })
                  .wasInterrupted();
    });
  return isPure(op) &&
         (isIntegerArithmetic(role) || matchPattern(op, m_Constant()) ||
          hasRole(op, Role::Select, Role::Compare, Role::Dim, Role::Cast));
}

/// Adds `op` after the ops in the loop that its operands need, if all can move.
static bool collectInvariant(Operation *op, Operation *loop, unsigned depth,
                             SmallVectorImpl<Operation *> &moved) {
  for (Value operand : op->getOperands()) {
    Operation *source = operand.getDefiningOp();
    if (!loop->isAncestor(operand.getParentBlock()->getParentOp()) ||
        llvm::is_contained(moved, source))
      continue;
    if (!source || source->getNumRegions() != 0 ||
        source->getNumResults() != 1 || !isMemoryEffectFree(source) ||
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
  if (!op || hasRole(op, Role::Dim) || !isMemoryEffectFree(op))
    return false;
  auto mayBe = [&](Value operand) { return mayBeNegative(operand, depth + 1); };
  return depth == maxSizeDepth ||
         hasRole(op, Role::Sub, Role::AffineApply, Role::AffineMin) ||
         (hasRole(op, Role::MaxSigned)
              ? llvm::all_of(op->getOperands(), mayBe)
              : llvm::any_of(op->getOperands(), mayBe));
}

static bool alwaysRuns(Operation *loop, Operation *op) {
  if (getRegionKind(loop) == RegionKind::While)
    return loop->getRegion(0).isAncestor(op->getParentRegion());
  return surelyRuns(loop);
}

static bool isConditional(Operation *op, Operation *loop) {
  while ((op = op->getParentOp()) != loop)
    if (getRegionKind(op) == RegionKind::Branch)
      return true;
  return false;
}

static std::string findObstacleToSharing(const BufferFacts &facts,
                                         const Buffer &buffer) {
  const Reach &reach = buffer.reach;
  if (buffer.storage == Storage::Stack) {
    if (facts.getVerdict(buffer).hasError || reach.free || reach.returned)
      return "is on the stack, and may be freed or returned";
    if (facts.isLoopCarried(buffer))
      return "is carried to the next iteration, so two instances may be alive "
             "at once";
  } else if (std::optional<Obstacle> obstacle =
                 findLifetimeObstacle(facts, buffer, /*mayEscape=*/true)) {
    return obstacle->reason;
  }
  if (reach.addressTaken)
    return "has its address observed";
  if (facts.findUntimedUse(buffer))
    return blameUntimedUse(facts, buffer, "may be kept by ");
  if (buffer.visibility == Visibility::Workgroup)
    return "is shared by threads that may be in different iterations";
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
  for (Operation *op : ArrayRef(hoisting.moved).drop_back())
    if (!cannotTrap(op))
      return "has a size from " + quote(op) +
             ", which may trap if it runs early";
  if (buffer.op->getNumOperands() != 0 && isConditional(buffer.op, loop.op))
    return "has a size that may be valid only under its condition";

  if (!alwaysRuns(loop.op, buffer.op) &&
      llvm::any_of(buffer.op->getOperands(),
                   [](Value size) { return mayBeNegative(size); }))
    return "has a size that may be negative when the loop does not run";

  if (buffer.storage == Storage::Stack) {
    bool isSpare =
        !alwaysRuns(loop.op, buffer.op) || isConditional(buffer.op, loop.op);
    return isSpare && getByteSize(buffer.value).value_or(UINT64_MAX) >
                          maxSpareStackBytes
               ? "may be large, and would take stack even where it takes none "
                 "now"
               : "";
  }

  Group inside{{&buffer}};
  for (const FreeSite *free : facts.aliases.getGroup(buffer).frees)
    if (loop.op->isAncestor(free->op))
      inside.frees.push_back(free);
  if (!buffer.reach.free && !buffer.reach.returned &&
      (!alwaysRuns(loop.op, buffer.op) || isConditional(buffer.op, loop.op)))
    return "is never freed, and would then leak even where it is not allocated "
           "now";
  if (std::optional<Obstacle> obstacle = findFreeObstacle(facts, inside))
    return obstacle->reason;

  if (getRegionKind(loop.op) != RegionKind::While)
    return "";
  DenseSet<Value> aliases(llvm::from_range,
                          facts.aliases.getAliases(buffer.value));
  for (Value passed : loop.op->getRegion(0).front().back().getOperands()) {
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

bool isScopedWithin(const Buffer &buffer, const Loop &loop,
                    const Timeline &timeline) {
  if (buffer.storage != Storage::Stack)
    return false;
  Operation *scope = buffer.op;
  while (scope && !hasRole(scope, Role::AllocaScope))
    scope = scope->getParentOp();
  return (scope && loop.span.contains(timeline.getSpan(scope).begin)) ||
         timeline.restoresStackIn(
             {timeline.getSpan(buffer.op).begin, loop.span.end});
}

std::optional<Hoisting> findHoisting(const BufferFacts &facts,
                                     const Buffer &buffer) {
  const Loop *loop = facts.timeline.getLoop(buffer.getBlock());
  if (!loop || !hasRole(buffer.op, Role::Alloc, Role::Alloca) ||
      isScopedWithin(buffer, *loop, facts.timeline) ||
      facts.model.isScratch(buffer.value))
    return std::nullopt;

  Hoisting best{.refusal = findObstacleToSharing(facts, buffer)};
  for (; loop && best.refusal.empty() && !best.isResult; loop = loop->parent) {
    if (isScopedWithin(buffer, *loop, facts.timeline))
      break;
    Hoisting next;
    next.refusal = leaveLoop(facts, buffer, *loop, next);
    if (!next.refusal.empty())
      return best.loop ? best : Hoisting{.refusal = next.refusal};
    best = std::move(next);
  }
  return best;
}

} // namespace memlint
