#include "analyses/fixes/frees/MovableFree.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint {

std::optional<MovableFree> getMovableFree(const FreeSite &site) {
  Operation *op = site.op;
  if (!op->use_empty() || getCompletionToken(op) ||
      !hasRole(op, Role::Dealloc, Role::DeallocList, Role::DeviceDealloc))
    return std::nullopt;
  MovableFree free{&site, op};
  for (Operation *branch = op->getParentOp();
       hasRole(branch, Role::If) && branch->getRegion(1).empty() &&
       llvm::hasSingleElement(free.op->getBlock()->without_terminator());
       branch = branch->getParentOp()) {
    if (!matchPattern(branch->getOperand(0), m_One()))
      free.conditions.push_back(branch->getOperand(0));
    free.op = branch;
  }
  return free;
}

void moveFree(Editor &editor, const MovableFree &free, Operation *anchor,
              Value name) {
  Operation *op = free.site->op;
  Lines lines{editor.getText(op).str()};
  if (name && name != free.site->value)
    lines = {op->getName().getStringRef().str() + " " +
             editor.getOperand(name) + editor.getLoc(op)};
  for (Value condition : free.conditions)
    lines = wrapInBraces("scf.if " + editor.getName(condition), lines);
  editor.erase(op);
  editor.insertAfter(anchor, lines);
}

} // namespace memlint
