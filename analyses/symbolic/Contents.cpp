#include "analyses/symbolic/Contents.h"

#include "analyses/model/CallSummary.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace memlint::symbolic {

/// Whether the buffer has no data until the unit puts some there.
bool Contents::startsEmpty(Value base) const {
  const Buffer *buffer = aliases.findBuffer(base);
  if (!buffer)
    return false;
  if (const CallSummary *summary = model.getSummary(buffer->op))
    return !summary->results.empty() &&
           summary->results[cast<OpResult>(base).getResultNumber()]
               .mayHoldConstants;
  if (isCall(buffer->op))
    return !model.isExternalCall(buffer->op) && !model.isDeclared(buffer->op);
  if (hasRole(buffer->op, Role::GetGlobal))
    return mayBeInitialised(buffer->op);
  return buffer->storage == Storage::Heap || buffer->storage == Storage::Stack;
}

/// Whether a later load may read just what the op has written, and not data.
bool Contents::writesConstant(Operation *op, Value written) const {
  if (const CallSummary *summary = model.getSummary(op)) {
    for (auto [input, argument] : llvm::zip(
             cast<CallOpInterface>(op).getArgOperands(), summary->arguments))
      if (input == written && argument.mayHoldConstants)
        return true;
    return false;
  }
  if (model.isExternalCall(op) || model.isDeclared(op))
    return false;
  if (hasRole(op, Role::Store))
    return op->getOperand(0).getType().isInteger(1) ||
           matchPattern(op->getOperand(0), m_Constant());
  return model.hasEffect(op, Effect::Capture, written) ||
         !isBufferType(written.getType());
}

SmallVector<Value>
Contents::getAllSources(const DenseSet<Value> &values) const {
  SmallVector<Value> sources;
  DenseSet<Value> seen;
  for (Value value : values)
    llvm::append_range(sources, aliases.getSources(value, [&](Value next) {
      return seen.insert(next).second;
    }));
  return sources;
}

void Contents::findConstants() {
  DenseSet<Value> filled, fixed;
  auto isData = [&](Value value) {
    if (!isBufferType(value.getType()))
      return !matchPattern(value, m_Constant());
    Value base = model.stripViews(value);
    return !fixed.contains(base) &&
           (filled.contains(base) || !startsEmpty(base));
  };
  for (auto [op, effects] : model.getActors()) {
    for (const Effect &effect : effects) {
      bool isWrite = effect.kind == Effect::Write;
      if (!isWrite && !(effect.kind == Effect::Define &&
                        hasRole(op, Role::Clone, Role::Realloc)))
        continue;
      Value base = model.stripViews(effect.value);
      ValueRange inputs = op->getOperands();
      if (isWrite && writesConstant(op, effect.value))
        fixed.insert(base);
      else if (model.isExternalCall(op) || model.isDeclared(op) ||
               llvm::any_of(hasRole(op, Role::Store) ? inputs.take_front()
                                                     : inputs,
                            isData))
        filled.insert(base);
    }
  }

  SmallVector<Value> roots = getAllSources(fixed);
  for (const Buffer &buffer : aliases.getBuffers())
    if (!filled.contains(buffer.value) && startsEmpty(buffer.value))
      roots.push_back(buffer.value);
  constants.emplace(llvm::from_range, aliases.getAliases(roots));
}

bool Contents::mayBeConstant(Value memref) {
  if (!constants)
    findConstants();
  return constants->contains(memref);
}

bool Contents::mayBeComputed(Value memref) {
  if (!computed) {
    DenseSet<Value> written;
    for (auto [op, effects] : model.getActors()) {
      auto stored = hasRole(op, Role::Store)
                        ? dyn_cast<BlockArgument>(op->getOperand(0))
                        : nullptr;
      bool storesArgument =
          stored && stored.getOwner()->isEntryBlock() &&
          stored.getOwner()->getParentOp() == timeline.getRoot();
      for (const Effect &effect : effects)
        if ((effect.kind == Effect::Write && !storesArgument) ||
            (effect.kind == Effect::Define &&
             effect.storage != Storage::Argument &&
             !hasRole(op, Role::Alloc, Role::Alloca)))
          written.insert(effect.value);
    }
    computed.emplace(llvm::from_range,
                     aliases.getAliases(getAllSources(written)));
  }
  return computed->contains(memref);
}

} // namespace memlint::symbolic
