#include "analyses/ops/Threads.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint {

static bool isNamed(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name;
}

static OpFoldResult getIndex(Operation *op, int64_t value) {
  return getAsIndexOpFoldResult(op->getContext(), value);
}

static ParallelLoop describeLaunch(gpu::LaunchOp launch) {
  ParallelLoop loop{.isGrid = true,
                    .workgroupBuffers = launch.getWorkgroupAttributions(),
                    .threadBuffers = launch.getPrivateAttributions()};
  auto add = [&](gpu::KernelDim3 ids, gpu::KernelDim3 limits,
                 gpu::KernelDim3 sizes) {
    for (auto axis :
         {&gpu::KernelDim3::x, &gpu::KernelDim3::y, &gpu::KernelDim3::z})
      loop.dimensions.push_back({ids.*axis,
                                 {getIndex(launch, 0)},
                                 {limits.*axis},
                                 getIndex(launch, 1),
                                 sizes.*axis});
  };
  add(launch.getBlockIds(), launch.getGridSizeOperandValues(),
      launch.getGridSize());
  add(launch.getThreadIds(), launch.getBlockSizeOperandValues(),
      launch.getBlockSize());
  return loop;
}

static ParallelLoop describeKernel(gpu::GPUFuncOp kernel) {
  ParallelLoop loop{.isGrid = true};
  for (DenseI32ArrayAttr sizes :
       {kernel.getKnownGridSizeAttr(), kernel.getKnownBlockSizeAttr()})
    for (unsigned axis : llvm::seq(3))
      loop.dimensions.push_back(
          {{},
           {getIndex(kernel, 0)},
           {sizes && sizes.size() == 3 ? getIndex(kernel, sizes[axis])
                                       : OpFoldResult()},
           getIndex(kernel, 1)});
  return loop;
}

/// Its only integer operands are those of `if` and `num_threads`.
static bool hasOneThread(Operation *team) {
  return llvm::any_of(team->getOperands(), [](Value operand) {
    return operand.getType().isInteger(1) ? matchPattern(operand, m_Zero())
                                          : matchPattern(operand, m_One());
  });
}

/// Its operands are the lower bounds, the upper bounds and the steps.
static std::optional<ParallelLoop> describeLoopNest(Operation *op) {
  Operation *sharing = op->getParentOp();
  if (isNamed(sharing, "omp.simd"))
    sharing = sharing->getParentOp();
  Block &body = op->getRegion(0).front();
  unsigned rank = body.getNumArguments();
  auto collapsed = op->getAttrOfType<IntegerAttr>("collapse_num_loops");
  if (!isNamed(sharing, "omp.wsloop") ||
      (rank > 1 && (!collapsed || collapsed.getInt() != rank)))
    return std::nullopt;
  ParallelLoop loop{.includesUpper = op->hasAttr("loop_inclusive"),
                    .team = sharing};
  while (loop.team && !isNamed(loop.team, "omp.parallel"))
    loop.team = loop.team->getParentOp();
  if (!loop.team || hasOneThread(loop.team))
    return std::nullopt;
  for (unsigned index : llvm::seq(rank))
    loop.dimensions.push_back({body.getArgument(index),
                               {op->getOperand(index)},
                               {op->getOperand(rank + index)},
                               op->getOperand(2 * rank + index)});
  return loop;
}

std::optional<ParallelLoop> getParallelLoop(Operation *op) {
  if (auto launch = dyn_cast<gpu::LaunchOp>(op))
    return describeLaunch(launch);
  if (auto kernel = dyn_cast<gpu::GPUFuncOp>(op); kernel && kernel.isKernel())
    return describeKernel(kernel);
  if (isNamed(op, "omp.loop_nest"))
    return describeLoopNest(op);
  ParallelLoop loop;
  if (auto parallel = dyn_cast<affine::AffineParallelOp>(op)) {
    for (auto [index, step] : llvm::enumerate(parallel.getSteps()))
      loop.dimensions.push_back({parallel.getIVs()[index],
                                 {{},
                                  parallel.getLowerBoundMap(index),
                                  parallel.getLowerBoundsOperands()},
                                 {{},
                                  parallel.getUpperBoundMap(index),
                                  parallel.getUpperBoundsOperands()},
                                 getIndex(op, step)});
    return loop;
  }
  if (!isa<scf::ParallelOp, scf::ForallOp>(op))
    return std::nullopt;
  auto like = cast<LoopLikeOpInterface>(op);
  SmallVector<Value> indices = *like.getLoopInductionVars();
  SmallVector<OpFoldResult> lower = *like.getLoopLowerBounds(),
                            upper = *like.getLoopUpperBounds(),
                            steps = *like.getLoopSteps();
  for (auto [at, index] : llvm::enumerate(indices))
    loop.dimensions.push_back({index, {lower[at]}, {upper[at]}, steps[at]});
  return loop;
}

std::optional<GridQuery> getGridQuery(Operation *op) {
  auto axis = op->getAttrOfType<gpu::DimensionAttr>("dimension");
  if (!axis)
    return std::nullopt;
  unsigned dimension = unsigned(axis.getValue()) +
                       (isa<gpu::BlockIdOp, gpu::GridDimOp>(op) ? 0 : 3);
  if (isa<gpu::BlockIdOp, gpu::ThreadIdOp>(op))
    return GridQuery{GridQuery::Index, dimension};
  if (isa<gpu::GridDimOp, gpu::BlockDimOp>(op))
    return GridQuery{GridQuery::Size, dimension};
  if (isa<gpu::GlobalIdOp>(op))
    return GridQuery{GridQuery::GlobalIndex, dimension};
  return std::nullopt;
}

bool isWrapper(Operation *op) {
  return isNamed(op, "vector.mask") || isNamed(op, "omp.wsloop") ||
         isNamed(op, "omp.simd");
}

bool maySynchronise(Operation *op) {
  if (isCall(op))
    return true;
  static constexpr StringRef sequential[] = {
      "arith",  "linalg", "memref", "affine", "scf",    "cf",
      "vector", "math",   "func",   "index",  "tensor", "bufferization"};
  return !llvm::is_contained(sequential, op->getName().getDialectNamespace()) &&
         !hasRole(op, Role::MakeToken, Role::AddToGroup) &&
         !isa<gpu::PrintfOp>(op) && !op->hasTrait<OpTrait::IsTerminator>() &&
         !isMemoryEffectFree(op);
}

} // namespace memlint
