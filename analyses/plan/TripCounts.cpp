#include "analyses/plan/TripCounts.h"

#include "analyses/model/Sizes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace memlint {

static std::optional<uint64_t> countTrips(Operation *op) {
  if (hasRole(op, Role::Task))
    return 1;
  auto loop = dyn_cast_if_present<LoopLikeOpInterface>(op);
  if (!loop)
    return std::nullopt;
  auto lowers = loop.getLoopLowerBounds(), uppers = loop.getLoopUpperBounds(),
       steps = loop.getLoopSteps();
  if (!lowers || !uppers || !steps)
    return std::nullopt;
  bool isUnsigned =
      getRegionKind(op) == RegionKind::For && getLoopRange(op).isUnsigned;
  uint64_t trips = 1;
  for (auto [from, to, by] : llvm::zip(*lowers, *uppers, *steps)) {
    std::optional<int64_t> lower = getConstantIntValue(from),
                           upper = getUpperBound(to),
                           step = getConstantIntValue(by);
    if (!lower || !upper || step.value_or(0) <= 0 ||
        (isUnsigned &&
         (*lower < 0 || getConstantIntValue(to).value_or(-1) < 0)))
      return std::nullopt;
    std::optional<int64_t> length = llvm::checkedSub(*upper, *lower);
    if (!length)
      return std::nullopt;
    trips = llvm::SaturatingMultiply<uint64_t>(
        trips, llvm::divideCeilSigned(std::max<int64_t>(*length, 0), *step));
  }
  return trips;
}

std::optional<uint64_t> TripCounts::getOwn(const Loop &loop) {
  auto [entry, isNew] = counts.try_emplace(&loop);
  if (isNew)
    entry->second = countTrips(loop.op);
  return entry->second;
}

std::optional<uint64_t> TripCounts::getMost(const Loop *inner,
                                            const Loop *outer) {
  uint64_t product = 1;
  for (; inner != outer; inner = inner->parent) {
    std::optional<uint64_t> trips = getOwn(*inner);
    if (!trips)
      return std::nullopt;
    product = llvm::SaturatingMultiply(product, *trips);
  }
  return product;
}

uint64_t TripCounts::estimate(const Loop *inner) {
  uint64_t product = 1;
  for (; inner; inner = inner->parent)
    product = llvm::SaturatingMultiply(
        product, getOwn(*inner).value_or(guessedTripCount));
  return product;
}

} // namespace memlint
