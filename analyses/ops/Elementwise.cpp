#include "analyses/ops/Elementwise.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint {

std::optional<uint64_t> countIterations(Operation *op, uint64_t guess) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return std::nullopt;
  uint64_t count = 1;
  for (int64_t range : structured.getStaticLoopRanges())
    count = llvm::SaturatingMultiply<uint64_t>(
        count, ShapedType::isDynamic(range) ? guess : range);
  return count;
}

Value getOverwrittenOperand(Operation *op) {
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return copy.getSource() == copy.getTarget() ? Value() : copy.getTarget();
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !structured.hasPureBufferSemantics() ||
      structured.getNumDpsInits() != 1 || op->hasAttr("library_call") ||
      structured.getNumReductionLoops() != 0)
    return {};
  OpOperand *output = structured.getDpsInitOperand(0);
  Block *payload = structured.getBlock();
  if (!structured.getMatchingIndexingMap(output).isPermutation() ||
      llvm::count(op->getOperands(), output->get()) != 1 ||
      (payload->getNumArguments() == op->getNumOperands() &&
       !payload->getArguments().back().use_empty()))
    return {};
  return output->get();
}

static bool hasPurePayload(linalg::LinalgOp op) {
  return llvm::all_of(*op.getBlock(), [](Operation &each) {
    return isMemoryEffectFree(&each);
  });
}

SmallVector<Value> getReusableInputs(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  Value output = structured ? getOverwrittenOperand(op) : Value();
  if (!output || !hasPurePayload(structured))
    return {};
  AffineMap written =
      structured.getMatchingIndexingMap(structured.getDpsInitOperand(0));
  // A dimension of size 1 has one index, however a map spells it.
  auto isInStep = [&](OpOperand *input) {
    return llvm::all_of(
        llvm::zip(cast<MemRefType>(output.getType()).getShape(),
                  structured.getMatchingIndexingMap(input).getResults(),
                  written.getResults()),
        [](auto dimension) {
          auto [size, read, write] = dimension;
          return read == write || (size == 1 && read == 0);
        });
  };
  SmallVector<Value> inputs, outOfStep;
  for (OpOperand *input : structured.getDpsInputOperands())
    if (input->get().getType() == output.getType())
      (isInStep(input) ? inputs : outOfStep).push_back(input->get());
  llvm::erase_if(inputs, [&](Value input) {
    return llvm::is_contained(outOfStep, input);
  });
  return inputs;
}

FlatSymbolRefAttr getConstantSource(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !getOverwrittenOperand(op) || !hasPurePayload(structured))
    return {};
  FlatSymbolRefAttr source;
  for (Value input : structured.getDpsInputs()) {
    auto get = input.getDefiningOp<memref::GetGlobalOp>();
    auto global = get ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                            get, get.getNameAttr())
                      : nullptr;
    if (global && global.getConstant())
      source = get.getNameAttr();
    else if (!matchPattern(input, m_Constant()))
      return {};
  }
  for (Operation &each : *structured.getBlock())
    for (Value operand : each.getOperands())
      if (operand.getParentBlock() != structured.getBlock() &&
          !matchPattern(operand, m_Constant()))
        return {};
  return source;
}

} // namespace memlint
