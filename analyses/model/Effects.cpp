#include "analyses/model/Effects.h"

#include "analyses/model/CallSummary.h"
#include "analyses/model/EffectBuilder.h"
#include "llvm/Support/FormatVariadic.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint {

std::string getSymbolPath(SymbolRefAttr symbol) {
  std::string path = symbol.getRootReference().str();
  for (FlatSymbolRefAttr part : symbol.getNestedReferences())
    path += ("::" + part.getValue()).str();
  return path;
}

SymbolRefAttr getCallee(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  CallInterfaceCallable callee =
      call ? call.getCallableForCallee() : CallInterfaceCallable();
  if (auto value = dyn_cast_if_present<Value>(callee)) {
    SymbolRefAttr constant;
    return matchPattern(value, m_Constant(&constant)) ? constant : nullptr;
  }
  return dyn_cast_if_present<SymbolRefAttr>(callee);
}

std::string getCalleeName(Operation *op) {
  SymbolRefAttr symbol = getCallee(op);
  return symbol ? getSymbolPath(symbol) : "";
}

bool isDeallocHelperCall(Operation *op) {
  if (op->getNumOperands() != 5 || op->getNumResults() != 0 ||
      !StringRef(getCalleeName(op)).starts_with("dealloc_helper"))
    return false;
  return llvm::all_of(op->getOpOperands(), [](OpOperand &operand) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    return type && type.getRank() == 1 &&
           (operand.getOperandNumber() < 2
                ? type.getElementType().isIndex()
                : type.getElementType().isInteger(1));
  });
}

std::string getGlobalName(Operation *op) {
  return hasRole(op, Role::GetGlobal)
             ? llvm::formatv("{0} : {1}", Attribute(getGlobalSymbol(op)),
                             op->getResult(0).getType())
                   .str()
             : "";
}

bool holdsBuffers(Value value) {
  auto type = dyn_cast<BaseMemRefType>(value.getType());
  return type && isBufferType(type.getElementType());
}

EffectModel::EffectModel(const Timeline &timeline, SummaryLookup summaries,
                         const Declarations &declarations) {
  slices.reserve(timeline.getOps().size());
  EffectBuilder builder(*this, timeline, summaries, declarations);
}

ArrayRef<Effect> EffectModel::getEffects(Operation *op) const {
  auto [begin, size] = slices.lookup(op);
  return ArrayRef(effects).slice(begin, size);
}

Value EffectModel::getContainer(Value value) const {
  if (containers.empty())
    return {};
  while (Operation *cast = getDefiningOp(value, Role::Cast))
    value = cast->getOperand(0);
  return containers.contains(value) ? value : Value();
}

const CallSummary *EffectModel::getSummary(Operation *call) const {
  auto found = summaries.find(call);
  return found == summaries.end() ? nullptr : found->second.get();
}

SmallVector<std::string, 1> EffectModel::getGlobals(Value value) const {
  SmallVector<std::string, 1> names;
  auto add = [&](const std::string &name) {
    if (!name.empty() && !llvm::is_contained(names, name))
      names.push_back(name);
  };
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return names;
  add(getGlobalName(result.getOwner()));
  if (const CallSummary *summary = getSummary(result.getOwner()))
    for (const CallSummary::Outcome &outcome : summary->outcomes)
      add(outcome.results[result.getResultNumber()].global);
  return names;
}

std::string EffectModel::getPresumed(Operation *op, Value value) const {
  if (const CallSummary *summary = getSummary(op)) {
    if (value.getDefiningOp() == op)
      return summary->results[cast<OpResult>(value).getResultNumber()].presumed;
    for (auto [input, argument] : llvm::zip(
             cast<CallOpInterface>(op).getArgOperands(), summary->arguments))
      if (input == value && !argument.presumed.empty())
        return argument.presumed;
  }
  std::string callee = getCalleeName(op);
  return callee.empty() ? quote(op) : "@" + callee;
}

Value EffectModel::stripViews(Value value) const {
  while (Operation *op = value.getDefiningOp()) {
    ArrayRef<Effect> ofOp = getEffects(op);
    const Effect *view = llvm::find_if(ofOp, [&](const Effect &effect) {
      return effect.kind == Effect::View && effect.value == value;
    });
    // In a graph region, a view can be its own source.
    Operation *earlier =
        view == ofOp.end() ? nullptr : view->source.getDefiningOp();
    if (view == ofOp.end() ||
        (earlier && slices.lookup(earlier).first >= slices.lookup(op).first))
      break;
    value = view->source;
  }
  return value;
}

} // namespace memlint
