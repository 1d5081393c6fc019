#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "analyses/ops/Table.h"

using namespace mlir;
using namespace mlir::affine;

namespace memlint {

IntegerSet getIntegerSet(Operation *affineIf) {
  return cast<AffineIfOp>(affineIf).getIntegerSet();
}

AffineMap getAffineMap(Operation *op) {
  return isa<AffineLoadOp, AffineStoreOp, AffineApplyOp, AffineMinOp,
             AffineMaxOp>(op)
             ? op->getAttrOfType<AffineMapAttr>("map").getValue()
             : AffineMap();
}

namespace models {

static LoopRange getRange(Operation *op) {
  auto loop = cast<AffineForOp>(op);
  return {{loop.getLowerBoundMap(), loop.getLowerBoundOperands()},
          {loop.getUpperBoundMap(), loop.getUpperBoundOperands()},
          loop.getStepAttr()};
}

static void describeDmaStart(Operation *op, EffectList &list) {
  auto start = cast<AffineDmaStartOp>(op);
  list.add(Effect::Read, start.getSrcMemRef());
  list.add(Effect::Write, start.getDstMemRef());
  list.use(start.getTagMemRef());
  list.addToAll(Effect::Hold);
}

static std::optional<Access> getTag(Operation *op) {
  if (auto start = dyn_cast<AffineDmaStartOp>(op))
    return Access{
        start.getTagMemRef(), {}, start.getTagMap(), start.getTagIndices()};
  if (auto wait = dyn_cast<AffineDmaWaitOp>(op))
    return Access{
        wait.getTagMemRef(), {}, wait.getTagMap(), wait.getTagIndices()};
  return std::nullopt;
}

static const OpModel ops[] = {
    {"load", Role::Load},
    {"store", Role::Store},
    {"prefetch", Role::None, describeAsInspected},
    {"apply", Role::AffineApply},
    {"min", Role::AffineMin},
    {"max", Role::AffineMax},
    {.name = "if", .role = Role::AffineIf, .regions = RegionKind::Branch},
    {.name = "for", .regions = RegionKind::For, .getLoopRange = getRange},
    {.name = "dma_start",
     .describe = describeDmaStart,
     .findEndOfHold = [](Operation *op) { return findDmaWait(op, getTag); }},
    {"dma_wait", Role::None, describeAsUsed},
};

const DialectModel affine{.name = "affine",
                          .isRead = true,
                          .ops = ops,
                          .regions = RegionKind::Parallel};

} // namespace models
} // namespace memlint
