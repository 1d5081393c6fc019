#include "analyses/ops/Table.h"
#include "mlir/Dialect/Async/IR/Async.h"

using namespace mlir;
using namespace mlir::async;

namespace memlint {

bool isBufferType(Type type) {
  if (auto future = dyn_cast<ValueType>(type))
    type = future.getValueType();
  return isa<MemRefType, UnrankedMemRefType>(type);
}

bool isAsyncFunction(Operation *op) { return isa<FuncOp>(op); }

bool isGroupType(Type type) { return isa<GroupType>(type); }

namespace models {

static const OpModel ops[] = {
    {"execute", Role::Task},
    {"await", Role::Wait, describeAsView},
    {"await_all", Role::Wait},
    {"create_group", Role::MakeToken},
    {"add_to_group", Role::AddToGroup},
    {"coro.suspend", Role::Suspend},
    {"runtime.await", Role::Wait},
    {"runtime.await_and_resume", Role::WaitOnResume},
    {"runtime.create", Role::MakeToken},
    {"runtime.create_group", Role::MakeToken},
    {"runtime.add_to_group", Role::AddToGroup},
    {"runtime.set_available", Role::Signal},
    {"runtime.set_error", Role::Signal},
    {"runtime.is_error", Role::IsError},
};

const DialectModel async{
    .name = "async",
    .isRead = true,
    .ops = ops,
    .getCompletionToken =
        [](Operation *op) {
          return isa<ExecuteOp>(op) ? op->getResult(0) : Value();
        },
    .dependsOn = [](Operation *op, Value) { return isa<ExecuteOp>(op); }};

} // namespace models
} // namespace memlint
