#include "analyses/ops/IndexMaps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace memlint {

/// The last `count` sizes of a basis, whose dynamic ones are the op's last
/// operands. Symbols keep products and quotients of them well formed.
static SmallVector<AffineExpr> readBasis(Operation *op, ArrayRef<int64_t> basis,
                                         size_t count) {
  unsigned operand =
      op->getNumOperands() - llvm::count_if(basis, ShapedType::isDynamic);
  SmallVector<AffineExpr> sizes;
  for (int64_t size : basis)
    sizes.push_back(ShapedType::isDynamic(size)
                        ? getAffineSymbolExpr(operand++, op->getContext())
                        : getAffineConstantExpr(size, op->getContext()));
  return llvm::to_vector(ArrayRef(sizes).take_back(count));
}

AffineMap getIndexMap(Operation *op) {
  MLIRContext *context = op->getContext();
  SmallVector<AffineExpr> results;
  if (auto split = dyn_cast<affine::AffineDelinearizeIndexOp>(op)) {
    AffineExpr rest = getAffineSymbolExpr(0, context);
    SmallVector<AffineExpr> sizes =
        readBasis(op, split.getStaticBasis(), op->getNumResults() - 1);
    for (AffineExpr size : llvm::reverse(sizes)) {
      results.push_back(rest % size);
      rest = rest.floorDiv(size);
    }
    results.push_back(rest);
    std::ranges::reverse(results);
  } else if (auto join = dyn_cast<affine::AffineLinearizeIndexOp>(op);
             join && !join.getMultiIndex().empty()) {
    AffineExpr sum = getAffineSymbolExpr(0, context);
    for (auto [position, size] : llvm::enumerate(readBasis(
             op, join.getStaticBasis(), join.getMultiIndex().size() - 1)))
      sum = sum * size + getAffineSymbolExpr(position + 1, context);
    results.push_back(sum);
  }
  return results.empty()
             ? AffineMap()
             : AffineMap::get(0, op->getNumOperands(), results, context);
}

} // namespace memlint
