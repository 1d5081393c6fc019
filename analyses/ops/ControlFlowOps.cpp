// `scf`, `cf` and `func`.

#include "analyses/ops/Table.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace memlint::models {

static LoopRange getRange(Operation *op) {
  auto loop = cast<scf::ForOp>(op);
  return {{{}, op->getOperands().slice(0, 1)},
          {{}, op->getOperands().slice(1, 1)},
          loop.getStep(),
          loop.getUnsignedCmp()};
}

static const OpModel scfOps[] = {
    {.name = "if", .role = Role::If, .regions = RegionKind::Branch},
    {.name = "index_switch",
     .role = Role::Switch,
     .regions = RegionKind::Branch},
    {.name = "execute_region", .regions = RegionKind::Scope},
    {.name = "for", .regions = RegionKind::For, .getLoopRange = getRange},
    {.name = "while", .regions = RegionKind::While},
    {"condition", Role::LoopCondition},
};

const DialectModel scf{.name = "scf",
                       .isRead = true,
                       .ops = scfOps,
                       .regions = RegionKind::Parallel};

static const OpModel cfOps[] = {
    {"cond_br", Role::CondBranch},
    {"switch", Role::Switch},
    {"assert", Role::Assert},
};

const DialectModel cf{.name = "cf", .isRead = true, .ops = cfOps};

static const OpModel funcOps[] = {
    {"call", Role::Call},
    {"call_indirect", Role::Call},
};

const DialectModel func{.name = "func", .isRead = true, .ops = funcOps};

} // namespace memlint::models
