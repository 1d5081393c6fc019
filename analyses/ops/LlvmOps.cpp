// `llvm` takes no memrefs, only their addresses, and `builtin` bridges the two.

#include "analyses/ops/Table.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace memlint {

bool isPointerType(Type type) { return isa<LLVM::LLVMPointerType>(type); }

bool isPrivateFunction(Operation *op) {
  if (op->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName()))
    return false;
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
      function && (function.getLinkage() == LLVM::Linkage::Internal ||
                   function.getLinkage() == LLVM::Linkage::Private))
    return true;
  auto symbol = dyn_cast<SymbolOpInterface>(op);
  return symbol && symbol.isPrivate();
}

namespace models {

static void describeStore(Operation *op, EffectList &list) {
  auto store = cast<LLVM::StoreOp>(op);
  if (llvm::is_contained(list.operands, store.getAddr()))
    list.add(Effect::Write, store.getAddr());
  if (llvm::is_contained(list.operands, store.getValue()))
    list.add(Effect::Capture, store.getValue());
}

static void describeAddressCast(Operation *op, EffectList &list) {
  Type result = op->getResult(0).getType();
  if (isPointerType(result) || (result.isIntOrIndex() && !result.isInteger(1)))
    describeAsView(op, list);
  else
    list.addToAll(Effect::Capture);
}

/// A struct that carries a buffer is its descriptor: pointers, and then sizes.
static void describeField(Operation *op, EffectList &list) {
  Type field = op->getResult(0).getType();
  for (Value descriptor : list.operands) {
    if (isPointerType(field))
      list.shift(Effect::View, op->getResult(0), descriptor);
    else
      list.add(Effect::Inspect, descriptor);
  }
}

static bool isRankedDescriptor(Type type) {
  auto fields = dyn_cast<LLVM::LLVMStructType>(type);
  return fields && fields.getBody().size() >= 3;
}

static const OpModel llvmOps[] = {
    {"call", Role::Call},
    {"cond_br", Role::CondBranch},
    {"switch", Role::Switch},
    {"unreachable", Role::Unreachable},
    {"intr.trap", Role::Unreachable},
    {"intr.ubsantrap", Role::Unreachable},
    {"intr.assume", Role::Assert, describeAsInspected},
    {"intr.coro.suspend", Role::Suspend},
    {"alloca", Role::Variable},
    {"load", Role::Load},
    {"store", Role::Store, describeStore},
    {"getelementptr"},
    {"inttoptr", Role::None, describeAddressCast},
    {"ptrtoint", Role::None, describeAddressCast},
    {"intr.memcpy"},
    {"intr.memmove"},
    {"intr.memset"},
    {"select", Role::Select},
    {.name = "icmp",
     .role = Role::Compare,
     .getPredicate =
         [](Operation *op) {
           return stringifyEnum(cast<LLVM::ICmpOp>(op).getPredicate());
         }},
    {"and", Role::And},
    {"or", Role::Or},
    {"xor", Role::Xor},
    {"add", Role::Add},
    {"sub", Role::Sub},
    {"mul", Role::Mul},
    {"shl", Role::ShiftLeft},
    {"ashr", Role::ShiftRightSigned},
    {"lshr", Role::ShiftRightUnsigned},
    {"intr.smin", Role::MinSigned},
    {"intr.umin", Role::MinUnsigned},
    {"intr.smax", Role::MaxSigned},
    {"intr.umax", Role::MaxUnsigned},
    {"sext", Role::ResizeSigned},
    {"trunc", Role::ResizeSigned},
    {"zext", Role::ResizeUnsigned},
    {"sdiv", Role::DivSigned},
    {"udiv", Role::DivUnsigned},
    {"srem", Role::RemSigned},
    {"urem", Role::RemUnsigned},
    {.name = "fcmp",
     .role = Role::CompareFloats,
     .getPredicate =
         [](Operation *op) {
           return stringifyEnum(cast<LLVM::FCmpOp>(op).getPredicate());
         }},
    {"intr.fabs", Role::Magnitude},
    {"intr.sqrt", Role::Magnitude},
    {"intr.exp", Role::Magnitude},
    {"mlir.zero", Role::NullPointer},
    {"fadd", Role::Mix},
    {"fsub", Role::Mix},
    {"fmul", Role::Mix},
    {"fdiv", Role::Mix},
    {"fneg", Role::Mix},
    {"extractvalue", Role::Mix, describeField},
};

const DialectModel llvmIR{.name = "llvm", .ops = llvmOps};

static void describeConversion(Operation *op, EffectList &list) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
      list.operands.empty())
    return list.addToAll(Effect::Capture);
  auto isWhole = [](Type type) {
    return isBufferType(type) || isRankedDescriptor(type);
  };
  if (!isWhole(op->getOperand(0).getType()))
    return describeAddressCast(op, list);
  if (isWhole(op->getResult(0).getType()))
    return describeAsView(op, list);
  list.addToAll(Effect::Capture);
}

static const OpModel builtinOps[] = {
    {"unrealized_conversion_cast", Role::ResizeSigned, describeConversion},
};

const DialectModel builtin{
    .name = "builtin", .isRead = true, .ops = builtinOps};

} // namespace models
} // namespace memlint
