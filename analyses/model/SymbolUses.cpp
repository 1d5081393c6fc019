#include "analyses/model/SymbolUses.h"

#include "analyses/model/Effects.h"
#include "analyses/ops/OpChange.h"
#include "analyses/ops/Ops.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace memlint {

static bool mayRunConcurrently(Operation *op, Operation *root) {
  if (!hasRole(op, Role::Call))
    return true;
  for (op = op->getParentOp(); op && op != root; op = op->getParentOp())
    if (getRegionKind(op) >= RegionKind::Parallel)
      return true;
  return false;
}

bool isInDeviceOp(Operation *op) {
  while ((op = op->getParentOp()))
    if (isDeviceOp(op) || isKernel(op))
      return true;
  return false;
}

static std::vector<CallEdge> collectCallEdges(Operation *root) {
  llvm::MapVector<Attribute, CallEdge> edges;
  bool suspends = false;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    suspends |= hasRole(op, Role::Suspend);
    if (!mayNameFunction(op))
      return;
    auto add = [&](SymbolRefAttr symbol) {
      CallEdge &edge = edges[symbol];
      edge.callee = getSymbolPath(symbol);
      edge.isConcurrent |= isCall(op) && mayRunConcurrently(op, root);
      edge.isAddressTaken |= !isCall(op);
      edge.isOnDevice &= isCall(op) && isInDeviceOp(op);
      return WalkResult::skip();
    };
    NamedAttrList attributes(op->getRawDictionaryAttrs());
    if (op->isRegistered())
      op->getName().populateInherentAttrs(op, attributes);
    else if (Attribute properties = op->getPropertiesAsAttribute())
      properties.walk<WalkOrder::PreOrder>(add);
    for (NamedAttribute attribute : attributes)
      attribute.getValue().walk<WalkOrder::PreOrder>(add);
  });
  std::vector<CallEdge> found;
  llvm::append_range(found, llvm::make_second_range(edges));
  for (CallEdge &edge : found)
    edge.isConcurrent |= suspends;
  return found;
}

void SymbolUses::read(Operation *root, bool mayNameSymbols) {
  isPrivate = isPrivateFunction(root);
  if (mayNameSymbols)
    calls = collectCallEdges(root);
}

} // namespace memlint
