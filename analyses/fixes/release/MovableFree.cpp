#include "analyses/fixes/release/MovableFree.h"

#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint {

std::optional<MovableFree> getMovableFree(const FreeSite &site) {
  Operation *op = site.op;
  if (!op->use_empty() ||
      (op->getNumResults() != 0 && !isa<bufferization::DeallocOp>(op)) ||
      !op->getName().getStringRef().ends_with(".dealloc"))
    return std::nullopt;
  MovableFree free{&site, op};
  while (auto branch = dyn_cast<scf::IfOp>(free.op->getParentOp())) {
    if (!branch.getElseRegion().empty() ||
        !llvm::hasSingleElement(branch.thenBlock()->without_terminator()))
      break;
    if (!matchPattern(branch.getCondition(), m_One()))
      free.conditions.push_back(branch.getCondition());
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

/// An op later in the task's block that waits for it.
static Operation *findAwait(Operation *task) {
  Operation *first = nullptr;
  auto consider = [&](Operation *op, Operation *after) {
    if (op->getBlock() == after->getBlock() && after->isBeforeInBlock(op) &&
        (!first || op->isBeforeInBlock(first)))
      first = op;
  };
  for (Operation *user : task->getUsers()) {
    if (user->getBlock() != task->getBlock())
      continue;
    if (isa<async::AwaitOp>(user))
      consider(user, task);
    if (auto add = dyn_cast<async::AddToGroupOp>(user))
      for (Operation *other : add.getGroup().getUsers())
        if (isa<async::AwaitAllOp>(other))
          consider(other, add);
  }
  return first;
}

/// The op that waits for the transfer that `holder` starts; or `holder`, if it
/// has no way to run on by itself.
static Operation *findEndOfHold(Operation *holder) {
  if (holder->getName().stripDialect() == "dma_start") {
    for (Operation *op = holder; op; op = op->getNextNode())
      if (op->getName().stripDialect() == "dma_wait" &&
          llvm::is_contained(holder->getOperands(), op->getOperand(0)))
        return op;
    return nullptr;
  }
  auto isToken = [](Type type) {
    return type.getAbstractType().getName().contains("token");
  };
  bool isSynchronous =
      !isa<CallOpInterface>(holder) &&
      llvm::none_of(holder->getResultTypes(), isToken) &&
      (holder->getName().getDialectNamespace() == "gpu" ||
       !holder->getName().getDialectNamespace().ends_with("gpu"));
  return isSynchronous ? holder : nullptr;
}

static bool endsWithItsRegions(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return getRegionKind(op) <= RegionKind::Parallel ||
         (name == "gpu.launch" && op->getNumResults() == 0) ||
         (name.starts_with("omp.") && !name.contains("task") &&
          !name.contains("target"));
}

llvm::Expected<Operation *> findEndOfUse(const BufferFacts &facts,
                                         Operation *user, Value alias,
                                         Block *block) {
  if (facts.model.hasEffect(user, Effect::Capture, alias))
    return refuse(quote(user) + " may keep it");
  Operation *end = facts.model.hasEffect(user, Effect::Hold, alias)
                       ? findEndOfHold(user)
                       : user;
  Operation *pending = user;
  while (end) {
    if (isa<async::ExecuteOp>(end)) {
      pending = end;
      end = findAwait(end);
    } else if (end != user && end->getNumRegions() != 0 &&
               !endsWithItsRegions(end)) {
      pending = std::exchange(end, nullptr);
    } else if (end->getBlock() == block) {
      return end;
    } else if (end == facts.unit.getRoot()) {
      return refuse("it is used outside the block that would free it");
    } else {
      end = end->getParentOp();
    }
  }
  return refuse("there is no telling when " + quote(pending) +
                " is done with it");
}

} // namespace memlint
