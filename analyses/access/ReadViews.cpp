// Follows memrefs back to their memory, and indices along with them.

#include "analyses/access/ModelBuilder.h"
#include "analyses/model/Sizes.h"

using namespace mlir;

namespace memlint::access {

/// Each access walks its chain of views.
constexpr unsigned maxViewDepth = 32;

Point ModelBuilder::makeSizes(Value shaped, ArrayRef<Linear> known) {
  auto type = dyn_cast<ShapedType>(shaped.getType());
  if (!type || !type.hasRank())
    return Point(known);
  Point sizes;
  sizes.reserve(type.getRank());
  for (auto [dimension, size] : llvm::enumerate(type.getShape())) {
    bool isKnown = known.size() == type.getShape().size();
    if (isKnown &&
        (ShapedType::isDynamic(size) || known[dimension].terms.empty()))
      sizes.push_back(known[dimension]);
    else if (ShapedType::isStatic(size))
      sizes.push_back(size);
    else if (OpFoldResult given = isa<MemRefType>(type)
                                      ? getDynamicSize(shaped, dimension)
                                      : OpFoldResult())
      sizes.push_back(indices.read(given));
    else
      sizes.push_back(
          model.makeUnknown(indices.getScope(shaped), {0, infinity}));
  }
  return sizes;
}

Memory &ModelBuilder::define(Value memref, Memory::Kind kind, Point sizes) {
  views[memref] =
      &viewStorage.emplace_back(View{unsigned(model.memories.size()), sizes});
  Memory &memory =
      model.memories.emplace_back(Memory{kind, current, std::move(sizes)});
  memory.value = memref;
  if (auto type = dyn_cast<MemRefType>(memref.getType())) {
    memory.elementBytes =
        saturate(getByteSize(MemRefType::get({}, type.getElementType()),
                             memref.getParentBlock()->getParentOp())
                     .value_or(0));
    memory.isRowMajor = isContiguous(type);
    const Buffer *buffer = facts.aliases.findBuffer(memref);
    memory.visibility = getVisibility(
        type.getMemorySpace(),
        !gridIndices.empty() || isDeviceOp(facts.getRoot()) ||
            (buffer && buffer->visibility != Visibility::Program));
  }
  return memory;
}

const ModelBuilder::View &ModelBuilder::getView(Value memref) {
  if (const View *view = views.lookup(memref))
    return *view;
  define(memref, Memory::Foreign, makeSizes(memref)).scope =
      indices.getScope(memref);
  return *views.at(memref);
}

const Point &ModelBuilder::getSizes(Value shaped) {
  if (isa<BaseMemRefType>(shaped.getType()))
    return getView(shaped).sizes;
  auto [entry, isNew] = tensorSizes.try_emplace(shaped);
  if (isNew)
    entry->second = makeSizes(shaped);
  return entry->second;
}

void ModelBuilder::visitAllocation(Operation *op, Role role) {
  Value result = op->getResult(0);
  Memory &memory = define(result, Memory::Local, makeSizes(result));
  memory.alignment = saturate(getAlignment(result));
  // Every thread that runs the op gets the same memory.
  if (memory.visibility == Visibility::Workgroup)
    memory.kind = Memory::Foreign;
  if (role != Role::Alloca || memory.kind != Memory::Local)
    return;
  int64_t bytes = memory.elementBytes;
  SmallVector<int64_t> shape;
  for (const Linear &size : memory.sizes) {
    shape.push_back(std::max<int64_t>(model.getRange(size).low, 0));
    bytes = saturate(__int128(bytes) * shape.back());
  }
  // Strides may lay several elements on the same bytes.
  MemRefType least =
      MemRefType::Builder(cast<MemRefType>(result.getType())).setShape(shape);
  if (std::optional<uint64_t> span = getByteSize(least, op))
    bytes = std::min(bytes, saturate(*span));
  model.stackUses.push_back({current, bytes, false, op});
}

void ModelBuilder::visitGlobal(Operation *op) {
  Value result = op->getResult(0);
  const View *&view =
      globals[{SymbolTable::getNearestSymbolTable(op), getGlobalSymbol(op)}];
  if (view) {
    views[result] = view;
    return;
  }
  GlobalFacts global = getGlobalFacts(op, symbolTables);
  Memory &memory =
      define(result, global.isConstant ? Memory::Constant : Memory::Global,
             makeSizes(result));
  memory.scope = 0;
  memory.alignment = global.alignment;
  view = views.at(result);
}

void ModelBuilder::visitDim(Operation *op) {
  const Point &sizes = getSizes(op->getOperand(0));
  int64_t dimension =
      indices.read(op->getOperand(1)).getConstant().value_or(-1);
  if (dimension >= 0 && size_t(dimension) < sizes.size())
    indices.bind(op->getResult(0), sizes[dimension]);
}

void ModelBuilder::visitSlot(Operation *op, const ViewShape &shape) {
  Value result = op->getResult(0);
  const View &pool = getView(op->getOperand(0));
  Linear shift = indices.read(shape.offsets[0]);
  std::optional<Point> start = locate(pool, {shift});
  std::optional<Linear> offset =
      start ? model.flatten(model.memories[pool.memory], *start) : std::nullopt;

  // A slot of a slot is a slot of the same pool.
  unsigned outermost = pool.memory;
  if (const Memory &outer = model.memories[outermost]; outer.pool != none) {
    outermost = outer.pool;
    if (offset)
      offset->add(outer.offset);
  }
  Memory &slot = define(result, Memory::Slot, makeSizes(result));
  slot.pool = outermost;
  slot.offset = offset ? *offset : model.makeUnknown(current);
  slot.alignment = model.memories[outermost].alignment;
  if (model.memories[outermost].kind == Memory::Constant)
    slot.kind = Memory::Constant;

  Linear bytes = slot.elementBytes;
  for (const Linear &size : slot.sizes)
    bytes = model.multiply(bytes, size);
  ScopeId outer = current;
  openGuard(less(0, bytes));
  for (const Linear &byte : {shift + bytes - 1, shift})
    require({Bound::Byte, current, byte, pool.sizes[0], 0, 0, op,
             op->getOperand(0)});
  closeUpTo(outer);
}

void ModelBuilder::requireSliceInside(Operation *op, const View &view,
                                      const Point &sizes) {
  // An empty slice reaches nothing.
  ScopeId outer = current;
  Formula isFilled = always();
  for (const Linear &size : sizes)
    if (!model.isNeverNegative(size - 1))
      isFilled = both(isFilled, less(0, size));
  openGuard(std::move(isFilled));
  for (auto [dimension, first] : llvm::enumerate(view.offsets)) {
    Linear last =
        first + model.multiply(sizes[dimension] - 1, view.strides[dimension]);
    for (const Linear &end : {last, first})
      require({Bound::Slice, current, end, view.source->sizes[dimension],
               unsigned(dimension), 0, op, op->getOperand(0)});
  }
  closeUpTo(outer);
}

void ModelBuilder::requireCastInside(Operation *op, const View &view) {
  // What we are lent may be a part of something larger.
  const Memory &memory = model.memories[view.memory];
  if (!memory.isRowMajor ||
      !llvm::is_contained({Memory::Local, Memory::Global, Memory::Constant},
                          memory.kind))
    return;
  Linear total = 1, last = view.offsets[0];
  for (const Linear &size : memory.sizes)
    total = model.multiply(total, size);
  Formula isFilled = always();
  for (auto [size, stride] : llvm::zip(view.sizes, view.strides)) {
    last.add(model.multiply(size - 1, stride));
    isFilled = both(isFilled, less(0, size));
  }
  ScopeId outer = current;
  openGuard(std::move(isFilled));
  for (const Linear &end : {last, view.offsets[0]})
    require({Bound::FlatElement, current, end, total, 0, 0, op, memory.value});
  closeUpTo(outer);
}

void ModelBuilder::visitView(Operation *op, const ViewShape &shape) {
  if (shape.kind == ViewShape::Bytes)
    return visitSlot(op, shape);
  auto read = [&](ArrayRef<OpFoldResult> values) {
    return llvm::map_to_vector<0>(
        values, [&](OpFoldResult each) { return indices.read(each); });
  };
  Value result = op->getResult(0);
  const View &source = getView(op->getOperand(0));
  View view{.memory = source.memory,
            .sizes = read(shape.sizes),
            .source = &source,
            .isPlaced = source.isPlaced && source.depth < maxViewDepth,
            .kind = shape.kind,
            .offsets = read(shape.offsets),
            .strides = read(shape.strides),
            .dimensions = shape.dimensions,
            .depth = source.depth + 1};
  auto pickSizes = [&](const Point &sizes) {
    return llvm::map_to_vector<0>(
        view.dimensions, [&](unsigned dimension) { return sizes[dimension]; });
  };
  switch (shape.kind) {
  case ViewShape::Same:
    view.sizes = makeSizes(result, source.sizes);
    view.isPlaced &= view.sizes.size() == source.sizes.size();
    break;
  case ViewShape::Slice:
    requireSliceInside(op, view, view.sizes);
    view.sizes = pickSizes(view.sizes);
    break;
  case ViewShape::Transpose:
    view.sizes = pickSizes(source.sizes);
    break;
  case ViewShape::Collapse:
    view.sizes.assign(cast<MemRefType>(result.getType()).getRank(), 1);
    for (auto [group, size] : llvm::zip(view.dimensions, source.sizes))
      view.sizes[group] = model.multiply(view.sizes[group], size);
    break;
  case ViewShape::Reinterpret:
    requireCastInside(op, view);
    view.isPlaced = model.memories[view.memory].isRowMajor;
    view.depth = 0;
    break;
  case ViewShape::Metadata:
    view.isPlaced = false;
    for (auto [dimension, size] : llvm::enumerate(source.sizes))
      indices.bind(op->getResult(2 + dimension), size);
    break;
  default:
    break;
  }
  views[result] = &viewStorage.emplace_back(std::move(view));

  if (shape.alignment == 0)
    return;
  requireAligned(op, op->getOperand(0), Point(source.sizes.size()),
                 shape.alignment);
  // Under a guard, it says nothing of the other paths.
  bool isSure = llvm::all_of(model.getPath(0, current), [&](ScopeId id) {
    return model.scopes[id].guard == always();
  });
  if (Memory &memory = model.memories[source.memory];
      isSure && !source.source && memory.kind == Memory::Argument &&
      memory.isRowMajor)
    memory.alignment = std::max(memory.alignment, shape.alignment);
}

std::optional<Point> ModelBuilder::unflatten(Linear place,
                                             ArrayRef<Linear> sizes) {
  Point element(sizes.size());
  for (size_t dimension = sizes.size(); dimension-- > 1;) {
    int64_t size = sizes[dimension].getConstant().value_or(0);
    if (size <= 0)
      return std::nullopt;
    Linear rest = model.divide(place, size);
    element[dimension] = place - rest * size;
    place = std::move(rest);
  }
  if (!sizes.empty())
    element[0] = std::move(place);
  return element;
}

std::optional<Point> ModelBuilder::locateInSource(const View &view,
                                                  const Point &element) {
  Point result(view.source->sizes.size());
  switch (view.kind) {
  case ViewShape::Slice:
    result = view.offsets;
    for (auto [dimension, index] : llvm::zip(view.dimensions, element))
      result[dimension].add(model.multiply(index, view.strides[dimension]));
    return result;
  case ViewShape::Transpose:
    for (auto [dimension, index] : llvm::zip(view.dimensions, element))
      result[dimension] = index;
    return result;
  case ViewShape::Expand:
    for (auto [group, index, size] :
         llvm::zip(view.dimensions, element, view.sizes))
      result[group] = model.multiply(result[group], size) + index;
    return result;
  case ViewShape::Collapse:
    for (auto [group, index] : llvm::enumerate(element)) {
      size_t first =
          llvm::find(view.dimensions, group) - view.dimensions.begin();
      std::optional<Point> part = unflatten(
          index, ArrayRef(view.source->sizes)
                     .slice(first, llvm::count(view.dimensions, group)));
      if (!part)
        return std::nullopt;
      llvm::move(*part, result.begin() + first);
    }
    return result;
  default:
    return element;
  }
}

std::optional<Point> ModelBuilder::locate(const View &view, Point element) {
  if (!view.isPlaced || element.size() != view.sizes.size())
    return std::nullopt;
  if (!view.source)
    return element;
  if (view.kind == ViewShape::Reinterpret) {
    Linear place = view.offsets[0];
    for (auto [index, stride] : llvm::zip(element, view.strides))
      place.add(model.multiply(index, stride));
    const Point &sizes = model.memories[view.memory].sizes;
    // A memref of rank 0 may serve as a pointer.
    if (sizes.empty() && place != 0)
      return std::nullopt;
    return unflatten(place, sizes);
  }
  std::optional<Point> inSource = locateInSource(view, element);
  return inSource ? locate(*view.source, std::move(*inSource)) : std::nullopt;
}

} // namespace memlint::access
