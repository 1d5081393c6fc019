#include "analyses/engine/report/Unbufferized.h"

#include "analyses/engine/cache/FileAnalysis.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace memlint {

/// A constant becomes a global, a call's result is its callee's to allocate,
/// and `to_tensor` is what bufferization leaves at a function's boundary.
static bool needsBuffer(Operation *op) {
  return llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) &&
         !op->hasTrait<OpTrait::ConstantLike>() && !isCall(op) &&
         op->getName().getStringRef() != "bufferization.to_tensor";
}

/// Spares most bufferized functions a second parse. A `!` may start an alias.
static bool mayNameTensor(StringRef text) {
  return text.contains('%') && (text.contains("tensor") || text.contains('!'));
}

std::vector<SkippedFunction> findUnbufferizedFunctions(FileAnalysis &file) {
  std::vector<SkippedFunction> found;
  for (auto [index, unit] : llvm::enumerate(file.source.getUnits())) {
    if (!file.getRecord(index).isAnalysable ||
        !mayNameTensor(file.source.getText().share(unit.range).text))
      continue;
    std::shared_ptr<const ParsedUnit> parsed = file.getParsedUnit(index);
    if (!parsed)
      continue;
    parsed->getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (!needsBuffer(op))
        return WalkResult::advance();
      found.push_back(
          {unit.symbol.str(),
           unit.range.begin +
               parsed->getOpRange(op).value_or(TextRange()).begin,
           "it still computes on tensors, so bufferize it first: mlir-opt "
           "--one-shot-bufferize=bufferize-function-boundaries "
           "--buffer-deallocation-pipeline"});
      return WalkResult::interrupt();
    });
  }
  return found;
}

} // namespace memlint
