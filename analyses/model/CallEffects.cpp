// The user's declaration of a callee comes first, then its body, then the table
// of runtime functions, and last the calling convention, which proves nothing.

#include "analyses/model/CallSummary.h"
#include "analyses/model/EffectBuilder.h"
#include "analyses/ops/RuntimeFunctions.h"

#include <set>

using namespace mlir;

namespace memlint {

void EffectBuilder::describeDeclared(Operation *op, ValueRange inputs,
                                     const Declaration &declaration,
                                     Allocator allocator) {
  model.declared.insert(op);
  if (declaration.neverReturns)
    model.deadEnds.insert(op);
  for (auto [index, input] : llvm::enumerate(inputs)) {
    if (!carries(input))
      continue;
    bool isViewed = false;
    for (const Declaration::View &view : declaration.views) {
      if (view.operand != index || view.result >= op->getNumResults())
        continue;
      list.shift(Effect::View, op->getResult(view.result), input);
      isViewed = true;
    }
    if (llvm::is_contained(declaration.frees, index))
      list.add(Effect::Free, input);
    else if (!isViewed)
      list.use(input);
    if (llvm::is_contained(declaration.captures, index))
      list.add(Effect::Capture, input);
  }
  for (OpResult result : op->getResults()) {
    if (llvm::is_contained(declaration.allocates, result.getResultNumber()))
      list.define(result, Storage::Heap,
                  isBufferType(result.getType()) ? allocator
                                                 : Allocator::Other);
    else if (llvm::is_contained(declaration.lends, result.getResultNumber()))
      list.define(result, Storage::Lent);
  }
}

Operation *EffectBuilder::findCallee(CallOpInterface call) {
  SymbolRefAttr symbol = getCallee(call);
  return symbol ? symbolTables.lookupNearestSymbolFrom(call, symbol) : nullptr;
}

static bool hasBody(Operation *function) {
  return function && function->getNumRegions() != 0 &&
         !function->getRegion(0).empty();
}

static bool isMarkedNoReturn(Operation *op) {
  if (!op)
    return false;
  for (StringRef name : {"passthrough", "llvm.passthrough"})
    if (auto list = op->getAttrOfType<ArrayAttr>(name);
        list &&
        llvm::is_contained(list, StringAttr::get(op->getContext(), "noreturn")))
      return true;
  return op->hasAttr("noreturn") || op->hasAttr("llvm.noreturn");
}

bool EffectBuilder::describeRuntimeCall(CallOpInterface call,
                                        StringRef callee) {
  const RuntimeFunction *function = findRuntimeFunction(callee);
  if (!function)
    return false;
  // A namesake that returns a buffer of its own is some other function.
  const Declaration &declaration = function->declaration;
  if (declaration.lends.empty() &&
      llvm::any_of(call->getResultTypes(), isBufferType))
    return false;
  describeDeclared(call, call.getArgOperands(), declaration, Allocator::Other);
  if (!declaration.views.empty())
    list.addToAll(Effect::Write);
  if (function->keepsAll)
    list.addToAll(Effect::Capture);
  return true;
}

void EffectBuilder::describeCall(CallOpInterface call) {
  std::string callee = getCalleeName(call);
  Operation *function = findCallee(call);
  bool isPlainCall = hasRole(call, Role::Call);
  if (isPlainCall && (isMarkedNoReturn(call) || isMarkedNoReturn(function)))
    model.deadEnds.insert(call);
  if (auto found = declarations.functions.find(callee);
      found != declarations.functions.end())
    return describeDeclared(call, call.getArgOperands(), found->second,
                            Allocator::MemRef);
  if (isDeallocHelperCall(call)) {
    for (Value operand : list.operands)
      list.use(operand);
    return;
  }
  if (isPlainCall && !hasBody(function) && describeRuntimeCall(call, callee))
    return;

  SummaryRef summary = callee.empty() ? getUnknownSummary() : summaries(callee);
  if (!summary)
    model.outsideCalls.push_back({call, "@" + callee});
  else if (summary->isUnknown || summary->callsOutside)
    model.outsideCalls.push_back({call, summary->callsOutside.value_or("")});

  bool fits = summary && !summary->isUnknown && isPlainCall &&
              !(summary->isCoroutine && postponed.contains(call)) &&
              (summary->outcomes.empty() ||
               (summary->arguments.size() == call.getArgOperands().size() &&
                summary->results.size() == call->getNumResults()));
  bool isOpaque = !isPlainCall || (summary && !fits);
  for (Value operand : list.operands) {
    Type type = operand.getType();
    if (isBufferOrPointer(type))
      list.use(operand);
    if (isOpaque ||
        !(isa<BaseMemRefType>(type) || (fits && isPointerType(type))))
      list.add(Effect::Capture, operand);
  }
  if (fits) {
    model.summaries[call] = summary;
    describeSummary(call, *summary);
  } else if (!isOpaque) {
    describeByConvention(call);
  }
}

void EffectBuilder::describeByConvention(CallOpInterface call) {
  model.externalCalls.insert(call);
  list.addToAll(Effect::Presume);
  // Under dynamic ownership, a flag at the end says who owns each result.
  if (call->getNumResults() == 0 ||
      call->getResults().back().getType().isInteger(1))
    return;
  for (Value result : call->getResults()) {
    if (!isa<BaseMemRefType>(result.getType()))
      continue;
    list.define(result, Storage::Heap);
    list.add(Effect::Presume, result);
  }
}

static void expose(Operation *call, Value value,
                   const CallSummary::Exposure &exposure, EffectList &list) {
  if (exposure.isHeld)
    list.hold(value, exposure.heldUntil ? call->getResult(*exposure.heldUntil)
                                        : Value());
  if (exposure.isAddressTaken)
    list.add(Effect::TakeAddress, value);
  if (exposure.isIsolated)
    list.add(Effect::Isolate, value);
  if (!exposure.presumed.empty())
    list.add(Effect::Presume, value);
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
  for (auto [input, argument] : llvm::zip(inputs, summary.arguments))
    if (carries(input))
      expose(call, input, argument, list);
  for (auto [value, result] : llvm::zip(call->getResults(), summary.results)) {
    expose(call, value, result, list);
    if (result.isShifted)
      model.shifted.insert(value);
  }
  for (unsigned index : freed)
    if (carries(inputs[index]))
      list.add(Effect::Free, inputs[index]);
  for (unsigned index : captured)
    if (carries(inputs[index]))
      list.add(Effect::Capture, inputs[index]);
  for (const auto &[index, result] : results) {
    Value value = call->getResult(index);
    if (result.kind == Result::Foreign ||
        (result.kind == Result::Argument && !carries(inputs[result.index])))
      list.define(value, Storage::Foreign);
    else if (result.kind == Result::Argument)
      list.add(Effect::Forward, value, inputs[result.index]);
    else if (result.kind == Result::Sibling)
      list.add(Effect::Forward, value, call->getResult(result.index));
    else if (result.kind == Result::Fresh)
      list.define(value, Storage::Heap, result.allocator);
    else if (result.kind == Result::Global)
      list.define(value, Storage::Global);
    else if (result.kind == Result::Lent)
      list.define(value, Storage::Lent);
  }
}

/// A kernel borrows its buffers, unless its body shows that it may do more.
void EffectBuilder::describeKernelLaunch(Operation *op) {
  auto kernel = op->getAttrOfType<SymbolRefAttr>("kernel");
  SummaryRef summary = kernel ? summaries(getSymbolPath(kernel)) : nullptr;
  if (!summary)
    return;
  auto takes = [](const CallSummary::Outcome &outcome) {
    return !outcome.freed.empty() || !outcome.captured.empty();
  };
  auto presumes = [](const CallSummary::Argument &argument) {
    return !argument.presumed.empty();
  };
  if (llvm::any_of(summary->outcomes, takes))
    list.addToAll(Effect::Capture);
  else if (llvm::any_of(summary->arguments, presumes))
    list.addToAll(Effect::Presume);
}

} // namespace memlint
