#include "analyses/access/Updates.h"

using namespace mlir;

namespace memlint::access {

/// The regions of one op share a scope, and an unknown op may run them in any
/// order.
static bool isInOrder(Operation *first, Operation *second) {
  Region *region = first->getParentRegion();
  while (!region->getParentOp()->isAncestor(second))
    region = region->getParentRegion();
  return region->findAncestorOpInRegion(*second) ||
         getRegionKind(region->getParentOp()) == RegionKind::While;
}

/// Whether every run of `common` reads all that the read ever does.
static bool readsAllEachTime(const AccessModel &model, const Access &read,
                             ScopeId common, ScopeId lifetime) {
  bool isSteady = true;
  auto check = [&](const Linear &value) {
    model.forEachLeaf(value, [&](unsigned leaf) {
      unsigned depth = model.getDepth(leaf);
      isSteady &= depth <= model.scopes[lifetime].depth ||
                  (depth > model.scopes[common].depth &&
                   model.variables[leaf].kind == Variable::Counter);
    });
  };
  llvm::for_each(*read.element, check);
  for (ScopeId id : model.getPath(common, read.scope)) {
    isSteady &= model.scopes[id].counter != none;
    check(model.scopes[id].limit);
  }
  return isSteady;
}

bool followsRead(const AccessModel &model, const Access &write,
                 const Access &read, ScopeId lifetime) {
  if (!read.element)
    return false;
  ScopeId common = model.findCommonScope(read.scope, write.scope);
  bool isUnordered = false, isParallel = false, isIndirect = false;
  for (ScopeId id : model.getPath(lifetime, common)) {
    isUnordered |= model.scopes[id].kind == Scope::Unordered;
    isParallel |= model.scopes[id].isParallel();
  }
  bool follows = false;
  if (common == read.scope && write.element == read.element) {
    for (const Linear &index : *read.element)
      model.forEachLeaf(index, [&](unsigned leaf) {
        isIndirect |= model.variables[leaf].kind == Variable::Unknown &&
                      model.getDepth(leaf) > model.scopes[lifetime].depth;
      });
    follows = isUnordered || isParallel || isIndirect;
  } else {
    follows = isUnordered && readsAllEachTime(model, read, common, lifetime);
  }
  return follows && isInOrder(read.op, write.op);
}

} // namespace memlint::access
