#include "analyses/ops/Table.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint {

DeallocList getDeallocList(Operation *op) {
  auto dealloc = cast<bufferization::DeallocOp>(op);
  return {dealloc.getMemrefs(), dealloc.getConditions(), dealloc.getRetained()};
}

namespace models {

static void describeClone(Operation *op, EffectList &list) {
  list.addToAll(Effect::Read);
  list.define(op->getResult(0), Storage::Heap);
}

static void describeDealloc(Operation *op, EffectList &list) {
  DeallocList entries = getDeallocList(op);
  for (auto [buffer, condition] :
       llvm::zip(entries.memrefs, entries.conditions))
    if (!matchPattern(condition, m_Zero()))
      list.add(Effect::Free, buffer);
  list.addToAll(Effect::Compare);
}

/// Bufferization may turn the tensor back into this very buffer.
static void describeToTensor(Operation *op, EffectList &list) {
  list.addToAll(Effect::Read);
  list.addToAll(Effect::Capture);
}

static const OpModel ops[] = {
    {"clone", Role::Clone, describeClone},
    {"dealloc", Role::DeallocList, describeDealloc},
    {"to_tensor", Role::None, describeToTensor},
};

const DialectModel bufferization{
    .name = "bufferization", .isRead = true, .ops = ops};

} // namespace models
} // namespace memlint
