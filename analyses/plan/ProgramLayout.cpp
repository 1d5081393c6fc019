#include "analyses/plan/ProgramLayout.h"

#include "analyses/model/Sizes.h"
#include "analyses/plan/ArenaLayout.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <numeric>

using namespace mlir;

namespace memlint {

/// Over all functions, each with its callees inlined.
constexpr size_t maxInlinedSlots = 1 << 21;

namespace {

/// Half open, in the times of a function with its callees inlined.
struct Interval {
  int64_t start, end;
};

/// A function with its callees inlined.
struct Inlined {
  struct Slot {
    packing::Request request;
    unsigned arena;
  };

  /// Where each of its own times starts, and then its length.
  std::vector<int64_t> starts;
  std::vector<Slot> slots;
  /// The slots that each of its members may be.
  DenseMap<const Buffer *, std::vector<size_t>> slotsOf;
  /// Where the slots of each call begin.
  DenseMap<Operation *, size_t> firstSlots;
  /// When each argument's contents are needed.
  std::vector<Interval> arguments;
  DenseSet<const Buffer *> observed;
};

class Planner {
public:
  explicit Planner(ArrayRef<ProgramFunction> program)
      : program(program), inlined(program.size()) {}

  llvm::Expected<ProgramLayout> run(const PlanOptions &options) &&;

private:
  const Inlined *findCallee(unsigned function, Operation *call) const;
  void findObserved(unsigned function);
  Interval getUse(unsigned function, const Buffer &buffer, Operation *op) const;
  Interval getLife(unsigned function, const Buffer &buffer) const;
  unsigned getArena(const Buffer &buffer);
  void addMember(unsigned function, const Buffer &buffer);
  void inlineCallees(unsigned function);
  std::vector<uint64_t> pack(const PlanOptions &options);
  void makeFrames(ArrayRef<uint64_t> offsets);

  ArrayRef<ProgramFunction> program;
  std::vector<Inlined> inlined;
  ProgramLayout layout;
  llvm::StringMap<unsigned> arenasBySpace;
};

} // namespace

/// Null unless the call's effects are those of a callee of the program.
const Inlined *Planner::findCallee(unsigned function, Operation *call) const {
  const ProgramFunction &caller = program[function];
  const auto *found = caller.callees.find(call);
  return found != caller.callees.end() && caller.facts->model.getSummary(call)
             ? &inlined[found->second]
             : nullptr;
}

/// An address that only decided a free is no longer looked at.
void Planner::findObserved(unsigned function) {
  const ProgramFunction &caller = program[function];
  const BufferFacts &facts = *caller.facts;
  auto observe = [&](Value value) {
    inlined[function].observed.insert_range(facts.aliases.getOrigins(value));
  };
  for (Operation *op : facts.timeline.getOps()) {
    if (caller.erased.contains(op))
      continue;
    const Inlined *inner = findCallee(function, op);
    if (!inner) {
      for (const Effect &effect : facts.model.getEffects(op))
        if (effect.kind == Effect::TakeAddress)
          observe(effect.value);
      continue;
    }
    const ProgramFunction &callee = program[caller.callees.lookup(op)];
    auto isObserved = [&](const Buffer *buffer) {
      return inner->observed.contains(buffer);
    };
    for (auto [operand, argument] :
         llvm::zip(op->getOperands(),
                   callee.facts->getRoot()->getRegion(0).getArguments()))
      if (isObserved(callee.facts->aliases.findBuffer(argument)))
        observe(operand);
    for (auto [result, origins] : llvm::zip(op->getResults(), callee.returned))
      if (llvm::any_of(origins, isObserved))
        observe(result);
  }
}

/// When the op needs the buffer. A callee may be done with it before it
/// returns.
Interval Planner::getUse(unsigned function, const Buffer &buffer,
                         Operation *op) const {
  const BufferFacts &facts = *program[function].facts;
  const std::vector<int64_t> &starts = inlined[function].starts;
  Span own = facts.timeline.getSpan(op);
  Span span =
      facts.timeline.widen(op, buffer.storage == Storage::Argument
                                   ? Reach::never
                                   : facts.timeline.getTime(buffer.value));
  Interval whole{starts[span.begin], starts[span.end + 1]};
  const Inlined *callee = findCallee(function, op);
  if (!callee || callee->slots.empty() || span.begin != own.begin ||
      span.end != own.end)
    return whole;
  Interval needed{whole.end, whole.start};
  for (auto [operand, use] : llvm::zip(op->getOperands(), callee->arguments))
    if (llvm::is_contained(facts.aliases.getOrigins(operand), &buffer))
      needed = {std::min(needed.start, whole.start + use.start),
                std::max(needed.end, whole.start + use.end)};
  return needed.start < needed.end ? needed : whole;
}

Interval Planner::getLife(unsigned function, const Buffer &buffer) const {
  const BufferFacts &facts = *program[function].facts;
  const Inlined &self = inlined[function];
  bool isUntimed = facts.findKeeper(buffer) || self.observed.contains(&buffer);
  if (isUntimed && buffer.storage == Storage::Argument)
    return {0, self.starts.back()};
  Time defined = facts.timeline.getTime(buffer.value);
  Interval life{self.starts[defined], self.starts[defined] + 1};
  if (isUntimed) {
    Span span = facts.getLifetime(buffer);
    return {life.start,
            self.starts[std::max(span.end, facts.getAllocatedSpan(buffer).end) +
                        1]};
  }
  if (!buffer.reach.firstUse.op)
    return life;
  return {hasRole(buffer.op, Role::Clone)
              ? life.start
              : getUse(function, buffer, buffer.reach.firstUse.op).start,
          getUse(function, buffer, buffer.reach.lastUse.op).end};
}

unsigned Planner::getArena(const Buffer &buffer) {
  Attribute space = cast<MemRefType>(buffer.value.getType()).getMemorySpace();
  auto [entry, isNew] =
      arenasBySpace.try_emplace(getSpaceName(space), layout.arenas.size());
  if (isNew)
    layout.arenas.push_back({space});
  return entry->second;
}

void Planner::addMember(unsigned function, const Buffer &buffer) {
  Inlined &self = inlined[function];
  Interval life = getLife(function, buffer);
  std::vector<size_t> &slots = self.slotsOf[&buffer];
  const auto *call = program[function].callees.find(buffer.op);
  if (call == program[function].callees.end()) {
    slots.push_back(self.slots.size());
    // An empty buffer takes a byte, in case a caller looks at its address.
    self.slots.push_back({{life.start, life.end,
                           std::max<uint64_t>(*getMaxByteSize(buffer.value), 1),
                           getAlignment(buffer.value)},
                          getArena(buffer)});
    return;
  }
  const Inlined &callee = inlined[call->second];
  for (const Buffer *origin :
       program[call->second]
           .returned[cast<OpResult>(buffer.value).getResultNumber()])
    if (auto found = callee.slotsOf.find(origin); found != callee.slotsOf.end())
      for (size_t slot : found->second)
        slots.push_back(self.firstSlots.at(buffer.op) + slot);
  llvm::sort(slots);
  slots.erase(llvm::unique(slots), slots.end());
  for (size_t slot : slots)
    self.slots[slot].request.end =
        std::max(self.slots[slot].request.end, life.end);
}

void Planner::inlineCallees(unsigned function) {
  const ProgramFunction &caller = program[function];
  const BufferFacts &facts = *caller.facts;
  Inlined &self = inlined[function];
  int64_t now = 0;
  for (Operation *op : facts.timeline.getOps()) {
    self.starts.push_back(now);
    const auto *call = caller.callees.find(op);
    if (call == caller.callees.end() || inlined[call->second].slots.empty()) {
      ++now;
      continue;
    }
    self.firstSlots[op] = self.slots.size();
    for (Inlined::Slot slot : inlined[call->second].slots) {
      slot.request.start += now;
      slot.request.end += now;
      self.slots.push_back(slot);
    }
    now += inlined[call->second].starts.back();
  }
  self.starts.push_back(now);

  findObserved(function);
  for (const Buffer *buffer : caller.members)
    addMember(function, *buffer);
  auto root = cast<FunctionOpInterface>(facts.getRoot());
  for (BlockArgument argument : root.getArguments()) {
    const Buffer *buffer = facts.aliases.findBuffer(argument);
    // `noalias` forbids any other way to its bytes until the function returns.
    self.arguments.push_back(
        buffer && !root.getArgAttr(argument.getArgNumber(), "llvm.noalias")
            ? getLife(function, *buffer)
            : Interval{0, now});
  }
}

/// Gives an offset for each slot of the entry.
std::vector<uint64_t> Planner::pack(const PlanOptions &options) {
  ArrayRef<Inlined::Slot> slots = inlined.back().slots;
  std::vector<uint64_t> offsets(slots.size());
  for (auto [number, arena] : llvm::enumerate(layout.arenas)) {
    std::vector<packing::Request> requests;
    for (const Inlined::Slot &slot : slots) {
      if (slot.arena != number)
        continue;
      requests.push_back(slot.request);
      arena.alignment = std::lcm(arena.alignment, slot.request.alignment);
    }
    packing::Options limited = options.packing;
    limited.capacity = options.budget.get(getSpaceName(arena.memorySpace));
    arena.packing = packing::pack(requests, limited);
    if (!packing::isValid(requests, arena.packing))
      llvm::reportFatalInternalError("the packer made an invalid plan");
    auto next = arena.packing.offsets.begin();
    for (auto [slot, offset] : llvm::zip(slots, offsets))
      if (slot.arena == number)
        offset = *next++;
  }
  return offsets;
}

void Planner::makeFrames(ArrayRef<uint64_t> offsets) {
  // Where each inlined copy of a function has its slots among the entry's.
  std::vector<std::vector<size_t>> copies(program.size());
  copies.back() = {0};
  for (unsigned function : llvm::reverse(llvm::seq<unsigned>(program.size())))
    for (auto [call, callee] : program[function].callees)
      if (!inlined[callee].slots.empty())
        for (size_t first : copies[function])
          copies[callee].push_back(first +
                                   inlined[function].firstSlots.at(call));

  // For each function: the lowest slot of each parameter.
  std::vector<std::vector<size_t>> anchors(program.size());
  layout.frames.resize(program.size());
  for (auto [function, frame] : llvm::enumerate(layout.frames)) {
    const Inlined &self = inlined[function];
    if (self.slots.empty())
      continue;
    ArrayRef<uint64_t> own = offsets.drop_front(copies[function].front());
    std::vector<ProgramLayout::Place> places;
    std::map<std::vector<uint64_t>, unsigned> parameters;
    for (auto [index, slot] : llvm::enumerate(self.slots)) {
      std::vector<uint64_t> moves = {slot.arena};
      for (size_t first : copies[function])
        moves.push_back(offsets[first + index] - own[index]);
      auto [entry, isNew] = parameters.try_emplace(moves, parameters.size());
      if (isNew)
        anchors[function].push_back(index);
      if (size_t &anchor = anchors[function][entry->second];
          own[index] < own[anchor])
        anchor = index;
      places.push_back({slot.arena, entry->second, own[index]});
      frame.arenas.insert(slot.arena);
    }
    if (function + 1 != program.size()) {
      frame.parameterCount = parameters.size();
      for (ProgramLayout::Place &place : places)
        place.distance -= own[anchors[function][place.parameter]];
    }
    for (const Buffer *buffer : program[function].members)
      if (!program[function].callees.contains(buffer->op))
        frame.slots.emplace_back(buffer,
                                 places[self.slotsOf.at(buffer).front()]);
    for (auto [call, callee] : program[function].callees)
      for (size_t anchor : anchors[callee])
        frame.arguments[call].push_back(
            places[self.firstSlots.at(call) + anchor]);
  }
}

llvm::Expected<ProgramLayout> Planner::run(const PlanOptions &options) && {
  size_t count = 0;
  for (unsigned function : llvm::seq<unsigned>(program.size())) {
    for (unsigned callee : llvm::make_second_range(program[function].callees))
      count += inlined[callee].slots.size();
    if (count > maxInlinedSlots)
      return llvm::createStringError("its tree of calls is too large to plan");
    inlineCallees(function);
  }
  uint64_t sum = 0;
  for (const Inlined::Slot &slot : inlined.back().slots)
    sum = llvm::SaturatingAdd(sum, slot.request.size, slot.request.alignment);
  if (sum >= uint64_t(1) << 62)
    return llvm::createStringError("the arena could overflow 64 bits");
  makeFrames(pack(options));
  return std::move(layout);
}

llvm::Expected<ProgramLayout> layOutProgram(ArrayRef<ProgramFunction> program,
                                            const PlanOptions &options) {
  return Planner(program).run(options);
}

} // namespace memlint
