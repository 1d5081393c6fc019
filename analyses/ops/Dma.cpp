// Pairs the start of a DMA with its wait, for `memref` and `affine` alike.

#include "analyses/ops/Table.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace memlint::models {

namespace {
enum class Overlap { Never, Perhaps, Always };
} // namespace

static std::optional<int64_t> getConstantIndex(const Access &tag,
                                               unsigned dimension) {
  if (!tag.map)
    return getConstantIntValue(tag.operands[dimension]);
  AffineExpr index = tag.map.getResult(dimension);
  if (auto constant = dyn_cast<AffineConstantExpr>(index))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(index))
    return getConstantIntValue(tag.operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(index))
    return getConstantIntValue(
        tag.operands[tag.map.getNumDims() + symbol.getPosition()]);
  return std::nullopt;
}

static Overlap compare(const Access &lhs, const Access &rhs) {
  if (lhs.map == rhs.map && llvm::equal(lhs.operands, rhs.operands))
    return Overlap::Always;
  Overlap overlap = Overlap::Always;
  for (unsigned dimension :
       llvm::seq(cast<MemRefType>(lhs.memref.getType()).getRank())) {
    std::optional<int64_t> left = getConstantIndex(lhs, dimension);
    std::optional<int64_t> right = getConstantIndex(rhs, dimension);
    if (!left || !right)
      overlap = Overlap::Perhaps;
    else if (left != right)
      return Overlap::Never;
  }
  return overlap;
}

Operation *findDmaWait(Operation *start, GetTag getTag) {
  Access tag = *getTag(start);
  // A wait ends the oldest transfer on its tag, so each block must end as many
  // as it starts, or we cannot tell which one that is.
  llvm::SmallDenseMap<Block *, int> open;
  SmallVector<std::pair<Operation *, int>> steps;
  for (Operation *user : tag.memref.getUsers()) {
    std::optional<Access> other = getTag(user);
    if (!other || other->memref != tag.memref)
      continue;
    Overlap overlap = compare(tag, *other);
    int step = user->getName() == start->getName()
                   ? overlap != Overlap::Never
                   : -(overlap == Overlap::Always);
    open[user->getBlock()] += step;
    if (user->getBlock() == start->getBlock())
      steps.emplace_back(user, step);
  }
  if (llvm::any_of(open.values(), [](int count) { return count > 0; }))
    return nullptr;

  llvm::sort(steps, [](auto lhs, auto rhs) {
    return lhs.first != rhs.first && lhs.first->isBeforeInBlock(rhs.first);
  });
  int count = 0;
  for (auto [op, step] : steps) {
    count = std::max(count + step, 0);
    if (count == 0 && start->isBeforeInBlock(op))
      return op;
  }
  return nullptr;
}

} // namespace memlint::models
