#include "analyses/symbolic/Slots.h"

#include "analyses/symbolic/Containers.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;

namespace memlint::symbolic {

using Result = CallSummary::Result;

static constexpr size_t maxSlots = 64;

std::optional<Place> Slots::findPlace(Value memref, std::optional<Field> cell) {
  while (Operation *cast = getDefiningOp(memref, Role::Cast))
    memref = cast->getOperand(0);
  // A view numbers its cells differently.
  const Buffer *buffer = machine.aliases.findBuffer(memref);
  if (!buffer || buffer->storage == Storage::Foreign || !cell ||
      !isConstantCell(*cell))
    return std::nullopt;
  std::optional<ObjectId> id = machine.heap.getId(
      hasRole(buffer->op, Role::GetGlobal)
          ? Node(machine.globals.lookup(getGlobalName(buffer->op)))
          : machine.values.get(memref));
  if (!id || (places.size() == maxSlots && !places.contains({*id, *cell})))
    return std::nullopt;
  return Place{*id, *cell};
}

std::optional<Place> Slots::findPlace(Operation *call,
                                      const CallSummary::Slot &slot) {
  if (slot.global.empty())
    return findPlace(
        cast<CallOpInterface>(call).getArgOperands()[slot.argument], slot.cell);
  Place place{*machine.heap.getId(machine.getGlobal(slot.global)), slot.cell};
  return places.size() < maxSlots || places.contains(place)
             ? std::optional(place)
             : std::nullopt;
}

void Slots::addInput(std::optional<Place> place) {
  if (!place || places.contains(*place))
    return;
  places[*place] = machine.define({}, Storage::Argument, always);
  machine.heap.write(place->first, place->second, places[*place]);
}

void Slots::defineInputs() {
  if (!machine.model.hasTables() && machine.model.getCalls().empty())
    return;
  auto isConstant = [](Value index) {
    return matchPattern(index, m_Constant());
  };
  for (Operation *op : machine.timeline.getOps()) {
    if (const CallSummary *summary = machine.model.getSummary(op))
      for (const CallSummary::Slot &slot : summary->slots)
        addInput(findPlace(op, slot));
    if (Value memref = getAccessedMemRef(op);
        memref && holdsBuffers(memref) &&
        llvm::all_of(getAccess(op)->operands, isConstant))
      addInput(findPlace(memref, findCell(machine, op)));
  }
}

void Slots::forgetAll() {
  hasForgotten = true;
  for (auto [id, cell] : places.keys()) {
    Node held = machine.heap.readCell(id, cell);
    if (held == unset)
      continue;
    machine.escape(Pointer(held), machine.conditions.path);
    machine.heap.writeOnPath(id, cell, unset);
  }
}

void Slots::store(Place place, Node content) {
  // The summary lists only the slots that were there from the start.
  if (places.try_emplace(place, unset).second)
    hasForgotten |= machine.heap.isVague(place.first);
  machine.heap.writeOnPath(place.first, place.second, content);
}

void Slots::load(Operation *op, Place place) {
  Conditions &conditions = machine.conditions;
  Heap &heap = machine.heap;
  Value result = op->getResult(0);
  Node held = heap.resolve(conditions.simplify(
      heap.readCell(place.first, place.second), conditions.path));
  Node unknown = machine.values.get(result);
  for (Target target : heap.getTargets(Pointer(held), conditions.path)) {
    heap[target.id].isReloaded = true;
    machine.log.markUndecided(target.id);
  }
  machine.values.bind(result, conditions.map(held, [&](Node leaf) {
    return leaf == unset ? unknown : leaf;
  }));
}

void Slots::run(Operation *op) {
  const EffectModel &model = machine.model;
  if (Value memref = model.hasTables() ? getAccessedMemRef(op) : Value();
      memref && holdsBuffers(memref)) {
    if (model.getContainer(memref))
      return;
    std::optional<Place> place = findPlace(memref, findCell(machine, op));
    if (!place)
      forgetAll();
    else if (hasRole(op, Role::Load))
      load(op, *place);
    else
      store(*place, machine.values.get(op->getOperand(0)));
    return;
  }
  auto mayChangeCells = [](const Effect &effect) {
    return holdsBuffers(effect.value) &&
           (effect.kind == Effect::Read || effect.kind == Effect::Write ||
            effect.kind == Effect::Capture ||
            effect.kind == Effect::TakeAddress);
  };
  if (isCall(op) || !op->isRegistered() ||
      hasRole(op, Role::Task, Role::Wait, Role::Suspend, Role::Barrier) ||
      (isDeviceOp(op) && !model.getEffects(op).empty()) ||
      (model.hasTables() && llvm::any_of(model.getEffects(op), mayChangeCells)))
    forgetAll();
}

void Slots::apply(Operation *call, const CallSummary &summary) {
  Heap &heap = machine.heap;
  Condition path = machine.conditions.path;
  ValueRange inputs = cast<CallOpInterface>(call).getArgOperands();
  SmallVector<std::pair<Place, const CallSummary::Slot *>> known;
  bool changesOthers = summary.changesOtherSlots;
  for (const CallSummary::Slot &slot : summary.slots) {
    std::optional<Place> place = findPlace(call, slot);
    changesOthers |= !place;
    if (!place)
      continue;
    known.emplace_back(*place, &slot);
    Pointer old(heap.resolve(heap.readCell(place->first, place->second)));
    if (slot.usesOld)
      machine.access({call, {}, old, always, never});
    if (slot.freesOld)
      machine.free(call, {}, old);
    else if (slot.mayTakeOld)
      machine.escape(old, path);
  }
  if (changesOthers)
    forgetAll();

  for (auto [place, slot] : known) {
    if (slot->content.kind == Result::Fresh) {
      Pointer fresh = machine.define({}, Storage::Heap, path);
      Object &object = heap[*heap.getId(fresh)];
      object.storedBy = call;
      object.storedIn = slot->global.empty() ? inputs[slot->argument] : Value();
      if (!slot->isExclusive)
        machine.escape(fresh, path);
      store(place, fresh);
    } else if (slot->content.kind != Result::Untracked) {
      store(place, slot->content.kind == Result::Argument
                       ? machine.values.get(inputs[slot->content.index])
                       : unset);
    }
  }
}

void Slots::describeContent(Node content, const Edge &exit,
                            CallSummary::Slot &slot) {
  Conditions &conditions = machine.conditions;
  Heap &heap = machine.heap;
  slot.content = {Result::Foreign};
  std::optional<ObjectId> id = heap.getId(content);
  if (!id)
    return;
  const Buffer *buffer = machine.log.getBuffer(heap[*id].site);
  if (buffer && buffer->storage == Storage::Argument) {
    slot.content = {.kind = Result::Argument,
                    .index = cast<BlockArgument>(buffer->value).getArgNumber()};
    return;
  }
  if (heap.hasStorage(*id, Storage::Heap) != always ||
      conditions.both(heap.read(*id, field::freed), exit.guard) != never)
    return;
  slot.content = {Result::Fresh};
  if (!buffer) {
    slot.isExclusive =
        heap[*id].storedBy && heap.read(*id, field::escaped) == never;
    return;
  }
  unsigned keepers = 0;
  for (Value alias : machine.aliases.getAliases(buffer->value))
    for (Operation *user : alias.getUsers())
      keepers += machine.model.hasEffect(user, Effect::Capture, alias);
  const Reach &reach = buffer->reach;
  slot.isExclusive = keepers == 1 && !heap[*id].isReloaded && !reach.returned &&
                     !reach.presumption.op && needsFree(*buffer);
}

void Slots::summarise(const Edge &exit, CallSummary &summary) {
  Conditions &conditions = machine.conditions;
  Heap &heap = machine.heap;
  summary.changesOtherSlots = hasForgotten;
  auto getContent = [&](Place place) {
    return conditions.simplify(
        heap.resolve(heap.readCell(place.first, place.second)), exit.guard);
  };
  for (auto [place, initial] : places) {
    std::optional<ObjectId> old = heap.getId(initial);
    if (!old)
      continue;
    CallSummary::Slot slot{.global = heap[place.first].global.str(),
                           .cell = place.second};
    if (slot.global.empty())
      slot.argument = cast<BlockArgument>(
                          machine.log.getBuffer(heap[place.first].site)->value)
                          .getArgNumber();
    Condition freed =
        conditions.simplify(heap.read(*old, field::freed), exit.guard);
    slot.usesOld =
        conditions.either(heap[*old].readIf, heap[*old].writtenIf) == always;
    slot.freesOld = freed == always;
    slot.mayTakeOld =
        freed != never || heap.read(*old, field::escaped) != never ||
        llvm::any_of(exit.values, [&](Node value) {
          return llvm::is_contained(conditions.getLeaves(value), initial);
        });
    if (Node content = getContent(place); content != initial)
      describeContent(content, exit, slot);
    summary.slots.push_back(std::move(slot));
  }
}

void Slots::leave(Condition guard) {
  Heap &heap = machine.heap;
  for (auto [id, cell] : places.keys())
    machine.escape(
        Pointer(heap.readCell(id, cell)),
        heap.isVague(id)
            ? guard
            : machine.conditions.both(guard, heap.read(id, field::escaped)));
}

} // namespace memlint::symbolic
