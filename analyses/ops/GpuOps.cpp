#include "analyses/ops/Table.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace mlir::gpu;

namespace memlint::models {

static Value getToken(Operation *op) {
  auto async = dyn_cast<AsyncOpInterface>(op);
  return async ? async.getAsyncToken() : Value();
}

static bool isOrderedAfter(Operation *op, Value handle) {
  if (isa<AsyncTokenType>(handle.getType()))
    return isa<AsyncOpInterface>(op);
  return isa<DestroyDnTensorOp, DestroySpMatOp>(op);
}

static void holdUntil(Value token, EffectList &list) {
  if (token)
    for (Value operand : list.operands)
      list.hold(operand, token);
}

static void describeOnStream(Operation *op, EffectList &list) {
  describeAsDeclared(op, list);
  holdUntil(getToken(op), list);
}

static void describeWork(Operation *op, EffectList &list) {
  describeAsUsed(op, list);
  holdUntil(getToken(op), list);
}

static void describeLaunch(Operation *op, EffectList &list) {
  describeWork(op, list);
  if (cast<LaunchFuncOp>(op).getAsyncObject())
    list.addToAll(Effect::Hold);
}

static void describeAlloc(Operation *op, EffectList &list) {
  auto alloc = cast<AllocOp>(op);
  Value token = getToken(op);
  list.define(alloc.getMemref(), Storage::Heap,
              token || alloc.getHostShared() ? Allocator::GpuStream
                                             : Allocator::Gpu);
  if (token)
    list.hold(alloc.getMemref(), token);
}

/// A handle reads its buffers whenever it is used, until it is destroyed.
static void describeHandle(Operation *op, EffectList &list) {
  Value handle = op->getResult(0);
  if (!llvm::all_of(handle.getUsers(), llvm::IsaPred<AsyncOpInterface>))
    return describeAsKept(op, list);
  describeAsUsed(op, list);
  holdUntil(handle, list);
}

static void describeRegistration(Operation *op, EffectList &list) {
  describeAsUsed(op, list);
  list.addToAll(Effect::Hold);
}

static Operation *findUnregistration(Operation *op) {
  for (Operation *user : op->getOperand(0).getUsers())
    if (isa<HostUnregisterOp>(user) && user->getBlock() == op->getBlock() &&
        op->isBeforeInBlock(user))
      return user;
  return nullptr;
}

static OpFoldResult getAllocSize(Operation *op, unsigned dimension) {
  auto alloc = cast<AllocOp>(op);
  return alloc.getDynamicSizes()[alloc.getType().getDynamicDimIndex(dimension)];
}

static const OpModel ops[] = {
    {.name = "alloc",
     .describe = describeAlloc,
     .getDynamicSize = getAllocSize},
    {"dealloc", Role::DeviceDealloc},
    {"launch_func", Role::None, describeLaunch},
    {"create_dn_tensor", Role::None, describeHandle},
    {"create_coo", Role::None, describeHandle},
    {"create_coo_aos", Role::None, describeHandle},
    {"create_csr", Role::None, describeHandle},
    {"create_csc", Role::None, describeHandle},
    {"create_bsr", Role::None, describeHandle},
    {"create_2to4_spmat", Role::None, describeHandle},
    {"set_csr_pointers", Role::None, describeAsKept},
    // Its descriptor goes on using the workspace.
    {"spgemm_work_estimation_or_compute", Role::None, describeAsKept},
    {"spmv", Role::None, describeWork},
    {"spmm", Role::None, describeWork},
    {"sddmm", Role::None, describeWork},
    {.name = "host_register",
     .describe = describeRegistration,
     .findEndOfHold = findUnregistration},
    {"host_unregister", Role::None, describeAsUsed},
    {"barrier", Role::Barrier},
    {"thread_id", Role::ThreadIndex},
    {"block_id", Role::ThreadIndex},
    {"global_id", Role::ThreadIndex},
    {"lane_id", Role::ThreadIndex},
    {"subgroup_id", Role::ThreadIndex},
    {"block_dim", Role::ThreadIndex},
    {"grid_dim", Role::ThreadIndex},
};

static Visibility getSpaceVisibility(Attribute attribute) {
  auto space = dyn_cast<AddressSpaceAttr>(attribute);
  return !space || space.getValue() == AddressSpace::Global
             ? Visibility::Program
         : space.getValue() == AddressSpace::Workgroup ? Visibility::Workgroup
                                                       : Visibility::Thread;
}

const DialectModel gpu{
    .name = "gpu",
    .isRead = true,
    .ops = ops,
    .describe = describeOnStream,
    .isDevice = true,
    .endsWithItsRegions = [](Operation *op) { return !getToken(op); },
    .getCompletionToken = getToken,
    .dependsOn = isOrderedAfter,
    .getVisibility = getSpaceVisibility};

} // namespace memlint::models
