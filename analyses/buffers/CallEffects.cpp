#include "analyses/buffers/CallSummary.h"
#include "analyses/buffers/EffectBuilder.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <set>

using namespace mlir;

namespace memlint {

void EffectBuilder::describeDeclared(Operation *op, ValueRange inputs,
                                     const Declaration &declaration,
                                     Allocator allocator) {
  for (auto [index, input] : llvm::enumerate(inputs)) {
    if (!carries(input))
      continue;
    bool isViewed = false;
    for (const Declaration::View &view : declaration.views) {
      if (view.operand != index || view.result >= op->getNumResults())
        continue;
      add(Effect::View, op->getResult(view.result), input);
      isViewed = true;
    }
    if (llvm::is_contained(declaration.frees, index))
      add(Effect::Free, input);
    else if (!isViewed)
      addUse(input);
    if (llvm::is_contained(declaration.captures, index))
      add(Effect::Capture, input);
  }
  for (unsigned result : declaration.allocates)
    if (result < op->getNumResults() &&
        !explained.contains(op->getResult(result)))
      define(op->getResult(result), Storage::Heap, allocator);
}

void EffectBuilder::describeCall(CallOpInterface call) {
  std::string callee = getCalleeName(call);
  if (auto found = declarations.functions.find(callee);
      found != declarations.functions.end())
    return describeDeclared(call, call.getArgOperands(), found->second,
                            Allocator::MemRef);
  if (isDeallocHelperCall(call)) {
    for (Value operand : operands)
      addUse(operand);
    return;
  }

  SummaryRef summary = callee.empty() ? getUnknownSummary() : summaries(callee);
  bool isPlainCall = isa<func::CallOp, func::CallIndirectOp>(call);
  bool fits = summary && !summary->isUnknown && isPlainCall &&
              (summary->outcomes.empty() ||
               (summary->arguments.size() == call.getArgOperands().size() &&
                summary->resultCount == call->getNumResults()));
  bool isOpaque = !isPlainCall || (summary && !fits);
  for (Value operand : operands) {
    bool isAddress = !isBufferType(operand.getType());
    if (!isAddress || isPointer(operand.getType()))
      addUse(operand);
    if (isOpaque || isAddress || isa<async::ValueType>(operand.getType()))
      add(Effect::Capture, operand);
  }
  if (fits) {
    model.summaries[call] = summary;
    return describeSummary(call, *summary);
  }
  if (isOpaque)
    return;

  // Under dynamic ownership, a flag at the end says who owns each result.
  if (call->getNumResults() != 0 &&
      !call->getResults().back().getType().isInteger(1))
    for (Value result : call->getResults())
      if (isa<BaseMemRefType>(result.getType()))
        define(result, Storage::Heap);
}

void EffectBuilder::describeSummary(CallOpInterface call,
                                    const CallSummary &summary) {
  using Result = CallSummary::Result;
  OperandRange inputs = call.getArgOperands();
  std::set<unsigned> freed, captured;
  std::set<std::pair<unsigned, Result>> results;
  for (const CallSummary::Outcome &outcome : summary.outcomes) {
    freed.insert(outcome.freed.begin(), outcome.freed.end());
    captured.insert(outcome.captured.begin(), outcome.captured.end());
    for (auto [index, result] : llvm::enumerate(outcome.results))
      results.emplace(index, result);
  }
  for (auto [input, argument] : llvm::zip(inputs, summary.arguments)) {
    if (argument.isHeld)
      add(Effect::Hold, input);
    if (argument.isAddressTaken)
      add(Effect::TakeAddress, input);
  }
  for (unsigned index : freed)
    add(Effect::Free, inputs[index]);
  for (unsigned index : captured)
    add(Effect::Capture, inputs[index]);
  for (const auto &[index, result] : results) {
    Value value = call->getResult(index);
    if (result.kind == Result::Argument)
      add(Effect::Forward, value, inputs[result.index]);
    else if (result.kind == Result::Sibling)
      add(Effect::Forward, value, call->getResult(result.index));
    else if (result.kind == Result::Fresh)
      define(value, Storage::Heap, result.allocator);
    else if (result.kind == Result::Global)
      define(value, Storage::Global);
    else if (result.kind == Result::Foreign)
      define(value, Storage::Foreign);
  }
}

} // namespace memlint
