// Records what loads, stores, structured ops and calls do to elements.

#include "analyses/access/ModelBuilder.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

#include <numeric>

using namespace mlir;

namespace memlint::access {

/// A value that feeds more results than this counts as used.
constexpr size_t maxFollowed = 32;

static bool runsWithBlock(Operation *op, Block *block) {
  while (op->getBlock() != block) {
    op = op->getParentOp();
    if (!op || (getRegionKind(op) != RegionKind::For && !isMasking(op)))
      return false;
  }
  return true;
}

/// Whether the store may leave out lanes that were read for `loaded`.
static bool mayDropLanes(const ElementAccess &store, Value loaded) {
  Operation *op = loaded.getDefiningOp();
  std::optional<ElementAccess> load = op ? getElementAccess(op) : std::nullopt;
  if (!load)
    return false;
  if (load->mask)
    return store.mask && store.mask != load->mask;
  auto getShape = [](const ElementAccess &access) {
    return cast<MemRefType>(access.memref.getType()).getShape();
  };
  return store.mask ||
         (getShape(store) != getShape(*load) &&
          llvm::any_of(store.lanes,
                       std::mem_fn(&ElementAccess::Lanes::isClipped)));
}

/// Storing a value, or handing it on as it is, only copies it.
static bool mayOnlyCopy(OpOperand &use) {
  Operation *user = use.getOwner();
  if (mayIgnore(use))
    return true;
  if (auto store = getAccess(user))
    return store->stored == use.get();
  Operation *parent = user->getParentOp();
  return user->hasTrait<OpTrait::IsTerminator>() &&
         (isa<BlockArgument>(use.get()) || getStructuredOp(parent) ||
          getRegionKind(parent) == RegionKind::For);
}

/// For a use of something that is computed from `loaded`.
static bool mayDiscard(OpOperand &use, Value loaded) {
  Operation *user = use.getOwner();
  if (std::optional<ElementAccess> store = getElementAccess(user))
    return store->stored == use.get() && mayDropLanes(*store, loaded);
  return (hasRole(user, Role::Select) && mayIgnore(use)) || picksLanes(user);
}

/// Whether what the program does surely depends on the value, if its block
/// runs. Arithmetic is no use by itself, as its result may be dropped.
static bool isUsed(Value loaded) {
  llvm::SmallSetVector<Value, 8> values;
  values.insert(getUnmasked(loaded));
  Block *block = getUnmasked(loaded).getParentBlock();
  for (size_t next = 0; next != values.size(); ++next) {
    if (next == maxFollowed)
      return true;
    for (OpOperand &use : values[next].getUses()) {
      Operation *user = use.getOwner();
      if (isOpTriviallyDead(user) || !runsWithBlock(user, block))
        continue;
      // Each lane of a masked sum goes on, whether or not it is added to.
      bool isMaskedSum = isMasking(user->getParentOp()) && isSum(use);
      if (!isMaskedSum &&
          (next == 0 ? mayOnlyCopy(use) : mayDiscard(use, loaded)))
        continue;
      if (!isMaskedSum &&
          (!user->hasTrait<OpTrait::Elementwise>() || !isPure(user)))
        return true;
      for (Value result : user->getResults())
        values.insert(getUnmasked(result));
    }
  }
  return false;
}

static bool usesOldValue(Operation *update) {
  if (isUsed(update->getResult(0)))
    return true;
  return update->getNumRegions() == 0
             ? !mayOverwrite(update)
             : isUsed(update->getRegion(0).getArgument(0));
}

Access &ModelBuilder::record(Access::Kind kind, Operation *op, Value memref,
                             std::optional<Point> element) {
  const View &view = getView(memref);
  if (element)
    element = locate(view, std::move(*element));
  if ((kind == Access::Expose || kind == Access::Return) && view.source &&
      model.memories[view.memory].kind != Memory::Argument) {
    Point any = llvm::map_to_vector<0>(view.sizes, [&](const Linear &size) {
      return model.minimum(model.makeUnknown(current, {0, infinity}), size - 1);
    });
    if (std::optional<Point> located = locate(view, std::move(any)))
      model.givenSlices[model.accesses.size()] = std::move(*located);
  }
  return model.accesses.emplace_back(Access{.kind = kind,
                                            .memory = view.memory,
                                            .scope = current,
                                            .element = std::move(element),
                                            .phase = phase,
                                            .op = op,
                                            .view = memref});
}

void ModelBuilder::require(Bound bound) {
  if (!model.isNeverNegative(bound.index) ||
      !model.isNeverNegative(bound.size - bound.index - 1))
    model.bounds.push_back(std::move(bound));
}

void ModelBuilder::requireInside(Operation *op, Value memref,
                                 const Point &element) {
  const View &view = getView(memref);
  for (auto [dimension, index] : llvm::enumerate(element)) {
    const Linear &size = view.sizes[dimension];
    // Most indices are plain counters, which this proves without any copy.
    if (!Interval{0, size.getConstant().value_or(0) - 1}.contains(
            model.getRoughRange(index)))
      require({Bound::Element, current, index, size, unsigned(dimension), 0, op,
               memref});
  }
}

void ModelBuilder::requireAligned(Operation *op, Value memref,
                                  const Point &element, int64_t alignment) {
  const View &view = getView(memref);
  const Memory &memory = model.memories[view.memory];
  int64_t known = std::gcd(alignment, memory.alignment);
  if (known <= 1 || memory.elementBytes == 0)
    return;
  std::optional<Point> located = locate(view, element);
  std::optional<Linear> place =
      located ? model.flatten(memory, *located) : std::nullopt;
  if (place)
    require({Bound::Misalignment, current,
             model.modulo(memory.offset + *place * memory.elementBytes, known),
             1, 0, alignment, op, memref});
}

/// Carries an index that passes the end of its row over into the next.
void ModelBuilder::wrapRows(const View &view, Point &element) {
  if (model.isNeverNegative(view.sizes.back() - element.back() - 1))
    return;
  if (std::optional<Linear> place =
          model.flatten({.sizes = view.sizes, .isRowMajor = true}, element))
    element = unflatten(*place, view.sizes).value_or(element);
}

void ModelBuilder::visitElementAccess(Operation *op,
                                      const ElementAccess &access) {
  ScopeId outer = current;
  Point element = indices.read(access.map, access.indices);
  std::optional<SmallVector<OpFoldResult>> limits;
  if (access.mask)
    limits = getMaskLimits(access.mask);
  if (access.mask && (!limits || limits->size() != access.lanes.size())) {
    if (access.stored)
      record(Access::Expose, op, access.memref);
    return;
  }

  Point start =
      access.isContiguous || access.alignment != 0 ? element : Point();
  for (auto [position, lanes] : llvm::enumerate(access.lanes)) {
    Linear count = lanes.count;
    if (limits)
      count = model.minimum(count, indices.read((*limits)[position]));
    if (lanes.isClipped)
      count =
          model.minimum(count, getView(access.memref).sizes[lanes.dimension] -
                                   element[lanes.dimension]);
    element[lanes.dimension].add(openLanes(op, count));
  }
  if (access.isContiguous && element.size() > 1) {
    requireInside(op, access.memref, start);
    wrapRows(getView(access.memref), element);
  }
  requireInside(op, access.memref, element);
  if (access.alignment != 0)
    requireAligned(op, access.memref, start, access.alignment);

  bool isAtomic = access.loaded && access.stored;
  if (isAtomic) {
    record(usesOldValue(op) ? Access::Read : Access::Fetch, op, access.memref,
           element)
        .isSynchronised = true;
    record(Access::Write, op, access.memref, element).isSynchronised = true;
    synchronise(op);
  } else if (access.stored) {
    // Lanes are counted by each op for itself, so only scalars are followed.
    record(Access::Write, op, access.memref, std::move(element)).source =
        fetches.lookup_or(access.stored, none);
  } else if (!access.loaded.use_empty()) {
    bool isRead = isUsed(access.loaded);
    if (!isRead && access.lanes.empty())
      fetches[access.loaded] = model.accesses.size();
    record(isRead ? Access::Read : Access::Fetch, op, access.memref,
           std::move(element));
  }
  closeUpTo(outer);
}

void ModelBuilder::visitStructuredOp(Operation *op,
                                     const StructuredOp &structured) {
  // A loop takes its length from the first operand that it indexes plainly.
  std::vector<std::optional<Linear>> lengths(structured.loops);
  for (const StructuredOp::Operand &operand : structured.operands) {
    const Point &sizes = getSizes(operand.value);
    for (auto [result, size] : llvm::zip(operand.map.getResults(), sizes))
      if (auto loop = dyn_cast<AffineDimExpr>(result))
        if (!lengths[loop.getPosition()])
          lengths[loop.getPosition()] = size;
  }
  ScopeId outer = current;
  Point counters;
  counters.reserve(lengths.size());
  for (const std::optional<Linear> &length : lengths)
    counters.push_back(
        openLanes(op, length ? *length : model.makeUnknown(current)));

  SmallVector<Point> elements;
  SmallVector<unsigned> reads;
  for (const StructuredOp::Operand &operand : structured.operands) {
    Point &element = elements.emplace_back();
    reads.push_back(none);
    if (!isa<MemRefType>(operand.value.getType()))
      continue;
    element.reserve(operand.map.getNumResults());
    for (AffineExpr result : operand.map.getResults())
      element.push_back(indices.read(result, counters, counters.size()));
    if (!operand.isOutput && operand.element && operand.element.use_empty())
      continue;
    requireInside(op, operand.value, element);
    if (operand.element ? operand.element.use_empty() : operand.isOutput)
      continue;
    reads.back() = model.accesses.size();
    bool isRead = operand.element && isUsed(operand.element);
    record(isRead ? Access::Read : Access::Fetch, op, operand.value,
           operand.isOutput ? element : std::move(element))
        .isSynchronised = structured.isAsync;
  }

  std::swap(counters, loopIndices);
  for (Region &body : op->getRegions())
    walk(body);
  loopIndices = std::move(counters);

  for (auto [operand, element] : llvm::zip(structured.operands, elements)) {
    if (!operand.isOutput || !isa<MemRefType>(operand.value.getType()))
      continue;
    Access &write =
        record(Access::Write, op, operand.value, std::move(element));
    write.isSynchronised = structured.isAsync;
    if (operand.copied)
      write.source = reads[*operand.copied];
  }
  closeUpTo(outer);
}

void ModelBuilder::visitDma(Operation *op, const DmaSide &side) {
  Point element = indices.read(side.map, side.indices);
  const View &view = getView(side.memref);
  ScopeId outer = current;
  Linear count = side.count ? indices.read(side.count) : 1;
  openGuard(less(0, count));
  requireInside(op, side.memref, element);
  if (const Memory &memory = model.memories[view.memory]; !view.source)
    if (std::optional<Linear> first = model.flatten(memory, element)) {
      Linear total = 1;
      for (const Linear &size : memory.sizes)
        total = model.multiply(total, size);
      require({Bound::FlatElement, current, *first + count - 1, total, 0, 0, op,
               side.memref});
    }
  closeUpTo(outer);
}

bool ModelBuilder::visitCall(Operation *op) {
  const CallSummary *whole = facts.model.getSummary(op);
  if (!whole || !whole->accesses.summary || whole->isCoroutine)
    return false;
  const auto &callee = static_cast<const Summary &>(*whole->accesses.summary);
  OperandRange arguments = cast<CallOpInterface>(op).getArgOperands();
  if (arguments.size() != whole->arguments.size())
    return false;
  if (callee.stackBytes != 0)
    model.stackUses.push_back({current, callee.stackBytes, true, op});
  exits += whole->returnsIf != InputCondition{.root = 1};

  Transplant transplant(callee.model, model, current);
  for (auto [variable, argument, dimension] : callee.inputs) {
    if (dimension == none && arguments[argument].getType().isIntOrIndex())
      transplant.bind(variable, indices.read(arguments[argument]));
    else if (Point sizes = getSizes(arguments[argument]);
             dimension < sizes.size())
      transplant.bind(variable, sizes[dimension]);
  }
  for (auto [origin, bound] : llvm::enumerate(callee.model.bounds)) {
    Bound copy = transplant.copy(bound);
    copy.op = op;
    copy.origin = origin;
    require(std::move(copy));
  }
  ScopeId outer = current;
  unsigned first = model.accesses.size();
  for (const Access &access : callee.model.accesses) {
    Access copy = transplant.copy(access);
    current = copy.scope;
    Access &own =
        record(access.kind, op, arguments[access.memory], copy.element);
    own.isSynchronised = access.isSynchronised || callee.maySynchronise;
    if (access.source != none)
      own.source = first + access.source;
  }
  current = outer;
  for (unsigned position : callee.unwrittenResults)
    if (position < op->getNumResults())
      define(op->getResult(position), Memory::Local,
             makeSizes(op->getResult(position)));
  if (callee.maySynchronise)
    synchronise(op);
  return true;
}

void ModelBuilder::exposeOperands(Operation *op) {
  for (Value operand : op->getOperands()) {
    if (!isa<BaseMemRefType>(operand.getType()))
      continue;
    bool isSeen = false, isHarmless = true;
    for (const Effect &effect : facts.model.getEffects(op))
      if (effect.value == operand || effect.source == operand) {
        isSeen = true;
        isHarmless &= llvm::is_contained(
            {Effect::Read, Effect::Inspect, Effect::Free}, effect.kind);
      }
    if (facts.model.hasEffect(op, Effect::Return, operand))
      record(Access::Return, op, operand);
    else if (!isSeen || !isHarmless)
      record(Access::Expose, op, operand);
  }
}

static bool isDeviceAllocation(const UnitModel &facts, Operation *op) {
  if (op->getNumResults() == 0 ||
      !isa<MemRefType>(op->getResult(0).getType()) || !isDeviceOp(op))
    return false;
  const Buffer *buffer = facts.aliases.findBuffer(op->getResult(0));
  return buffer && (buffer->allocator == Allocator::Gpu ||
                    buffer->allocator == Allocator::GpuStream);
}

bool ModelBuilder::visitMemoryOp(Operation *op, Role role) {
  if (facts.model.isDeclared(op))
    return false;
  if (role == Role::Call)
    return visitCall(op);
  if (role == Role::Alloc || role == Role::Alloca ||
      isDeviceAllocation(facts, op)) {
    visitAllocation(op, role);
    return true;
  }
  if (role == Role::GetGlobal) {
    visitGlobal(op);
    return true;
  }
  if (role == Role::Dealloc || role == Role::DeallocList)
    return true;
  if (role == Role::None && restoresStack(op)) {
    ScopeId saved = indices.getScope(op->getOperand(0));
    for (StackUse &use : llvm::reverse(model.stackUses)) {
      if (!model.encloses(saved, use.scope))
        break;
      use.isCall = true;
    }
    return true;
  }
  if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
    return false;

  if (std::optional<ElementAccess> access = getElementAccess(op)) {
    visitElementAccess(op, *access);
    if (access->stored && isa<BaseMemRefType>(access->stored.getType()))
      record(Access::Expose, op, access->stored);
    return true;
  }
  if (std::optional<ViewShape> shape = getViewShape(op)) {
    visitView(op, *shape);
    return true;
  }
  if (std::optional<StructuredOp> structured = getStructuredOp(op)) {
    if (role == Role::Clone)
      define(op->getResult(0), Memory::Local, getSizes(op->getOperand(0)));
    visitStructuredOp(op, *structured);
    return true;
  }
  for (const DmaSide &side : getDmaSides(op))
    visitDma(op, side);
  return false;
}

} // namespace memlint::access
