#include "analyses/ops/Table.h"

#include "analyses/common/SyntheticDialect.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/StringMap.h"

#include <array>

using namespace mlir;

namespace memlint {

const DialectModel *findDialectModel(StringRef name) {
  static const llvm::StringMap<const DialectModel *> table = [] {
    llvm::StringMap<const DialectModel *> table;
    for (const DialectModel *dialect :
         {&models::acc, &models::affine, &models::amdgpu, &models::arith,
          &models::async, &models::bufferization, &models::builtin, &models::cf,
          &models::func, &models::gpu, &models::index, &models::llvmIR,
          &models::memref, &models::nvgpu, &models::nvvm, &models::omp,
          &models::rocdl, &models::scf, &models::spirv})
      table[dialect->name] = dialect;
    for (const DialectModel &dialect : models::getPlainDialects())
      table[dialect.name] = &dialect;
    return table;
  }();
  return table.lookup(name);
}

namespace {
struct Entry {
  const DialectModel *dialect;
  const OpModel *op;
  const void *key = nullptr;
  bool isCall = false;
};
} // namespace

static const DialectModel otherDialect;
static const OpModel otherOp;

static Entry lookUp(Operation *op) {
  OperationName name = op->getName();
  const void *key = name.getTypeID().getAsOpaquePointer();
  // Every analysis asks about every op, so names are hashed once for a thread.
  thread_local std::array<Entry, 509> cache;
  Entry &cached = cache[reinterpret_cast<uintptr_t>(key) % cache.size()];
  if (cached.key == key)
    return cached;

  // Only a C++ class has an id that outlives its context.
  const DialectModel *dialect =
      name.isRegistered() ? findDialectModel(name.getDialectNamespace())
                          : nullptr;
  if (!dialect)
    return {&otherDialect, &otherOp, nullptr, isa<CallOpInterface>(op)};
  const OpModel *row = llvm::find_if(dialect->ops, [&](const OpModel &model) {
    return model.name == name.stripDialect();
  });
  return cached = {dialect, row == dialect->ops.end() ? &otherOp : row, key,
                   isa<CallOpInterface>(op)};
}

void describeOp(Operation *op, EffectList &list) {
  const DialectModel *dialect = lookUp(op).dialect;
  const OpModel *model = lookUp(op).op;
  Describe describe = model == &otherOp ? dialect->describe : model->describe;
  (describe ? describe : models::describeAsDeclared)(op, list);
  if (describe || dialect->isRead || model != &otherOp)
    return;
  for (Value operand : list.operands)
    if (llvm::none_of(list.effects, [&](const Effect &effect) {
          return effect.value == operand && (effect.kind == Effect::Free ||
                                             effect.kind == Effect::Capture);
        }))
      list.add(Effect::Presume, operand);
}

StringRef getDeclaredName(Operation *op) {
  OperationName name = op->getName();
  return name.getDialectNamespace() == syntheticDialect ? name.stripDialect()
                                                        : name.getStringRef();
}

StringRef getWrittenName(Operation *op) {
  StringRef name = getDeclaredName(op);
  if (op->getName().getDialectNamespace() == syntheticDialect)
    name.consume_front(hiddenPrefix);
  return name;
}

std::string quote(Operation *op) {
  return ("'" + getWrittenName(op) + "'").str();
}

Role getRole(Operation *op) { return op ? lookUp(op).op->role : Role::None; }

bool isCall(Operation *op) { return lookUp(op).isCall; }

RegionKind getRegionKind(Operation *op) {
  Entry entry = lookUp(op);
  return op->isRegistered() ? entry.op->regions.value_or(entry.dialect->regions)
                            : RegionKind::Unknown;
}

bool endsWithItsRegions(Operation *op) {
  auto ends = lookUp(op).dialect->endsWithItsRegions;
  return getRegionKind(op) <= RegionKind::Parallel || (ends && ends(op));
}

std::optional<Access> getAccess(Operation *op) {
  Role role = getRole(op);
  if (role != Role::Load && role != Role::Store)
    return std::nullopt;
  unsigned position = role == Role::Store;
  return Access{op->getOperand(position),
                position ? op->getOperand(0) : Value(), getAffineMap(op),
                op->getOperands().drop_front(position + 1)};
}

Value getAccessedMemRef(Operation *op) {
  Role role = getRole(op);
  return role == Role::Load || role == Role::Store
             ? op->getOperand(role == Role::Store)
             : Value();
}

LoopRange getLoopRange(Operation *loop) {
  return lookUp(loop).op->getLoopRange(loop);
}

std::optional<SmallVector<int64_t>> getCaseLabels(Operation *op) {
  if (auto cases = dyn_cast_if_present<DenseI64ArrayAttr>(
          op->getInherentAttr("cases").value_or(nullptr)))
    return SmallVector<int64_t>(cases.asArrayRef());
  if (op->getOperand(0).getType().getIntOrFloatBitWidth() > 64)
    return std::nullopt;
  SmallVector<int64_t> labels;
  if (auto cases = op->getAttrOfType<DenseIntElementsAttr>("case_values"))
    for (const APInt &label : cases)
      labels.push_back(label.getBitWidth() == 1 ? label.getBoolValue()
                                                : label.getSExtValue());
  return labels;
}

StringRef getPredicate(Operation *compare) {
  return lookUp(compare).op->getPredicate(compare);
}

OpFoldResult getDynamicSize(Value memref, unsigned dimension) {
  Operation *op = memref.getDefiningOp();
  auto get = op ? lookUp(op).op->getDynamicSize : nullptr;
  return get ? get(op, dimension) : OpFoldResult();
}

Value getCompletionToken(Operation *op) {
  auto get = lookUp(op).dialect->getCompletionToken;
  return get ? get(op) : Value();
}

bool dependsOn(Operation *op, Value handle) {
  auto depends = lookUp(op).dialect->dependsOn;
  return depends && depends(op, handle);
}

Operation *findEndOfHold(Operation *holder) {
  auto find = lookUp(holder).op->findEndOfHold;
  return find ? find(holder) : nullptr;
}

bool isDeviceOp(Operation *op) { return lookUp(op).dialect->isDevice; }

bool isKernel(Operation *op) {
  return op->hasAttr("gpu.kernel") || op->hasAttr("spirv.entry_point_abi");
}

Visibility getVisibility(Attribute memorySpace, bool isDeviceCode) {
  if (!memorySpace)
    return Visibility::Program;
  // NVIDIA and AMD agree on these numbers.
  if (auto number = dyn_cast<IntegerAttr>(memorySpace))
    return !isDeviceCode            ? Visibility::Program
           : number.getValue() == 5 ? Visibility::Thread
                                    : Visibility::Workgroup;
  const DialectModel *dialect =
      findDialectModel(memorySpace.getDialect().getNamespace());
  if (dialect && dialect->getVisibility)
    return dialect->getVisibility(memorySpace);
  return isDeviceCode ? Visibility::Workgroup : Visibility::Program;
}

} // namespace memlint
