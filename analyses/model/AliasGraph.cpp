#include "analyses/model/AliasGraph.h"

#include "analyses/model/SymbolUses.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint {

bool needsFree(const Buffer &buffer) {
  return buffer.storage == Storage::Heap &&
         buffer.visibility == Visibility::Program &&
         !isa<ModuleOp>(buffer.op->getParentOp());
}

Block *getEffectiveBlock(Operation *op) {
  while (hasRole(op->getParentOp(), Role::If) &&
         op->getParentRegion()->getRegionNumber() == 0 &&
         matchPattern(op->getParentOp()->getOperand(0), m_One()))
    op = op->getParentOp();
  return op->getBlock();
}

static bool mergeFree(Reach &into, const FreeSite *free) {
  if (!free || free == into.free)
    return false;
  if (!into.free) {
    into.free = free;
    return true;
  }
  bool changed = !std::exchange(into.hasSeveralFrees, true);
  if (!into.freeElsewhere && free->block != into.free->block) {
    into.freeElsewhere = free;
    changed = true;
  }
  return changed;
}

/// Returns whether `into` changed.
static bool merge(Reach &into, const Reach &from) {
  bool changed = false;
  auto takeIf = [&](bool isBetter, auto Reach::*field) {
    if (isBetter)
      into.*field = from.*field;
    changed |= isBetter;
  };
  takeIf(from.firstUse.time < into.firstUse.time, &Reach::firstUse);
  takeIf(from.earliestAlias < into.earliestAlias, &Reach::earliestAlias);
  takeIf(from.hasSeveralFrees && !into.hasSeveralFrees,
         &Reach::hasSeveralFrees);
  for (auto field : {&Reach::lastUse, &Reach::lastFree, &Reach::detachedUse})
    takeIf((from.*field).op &&
               (!(into.*field).op || (from.*field).time > (into.*field).time),
           field);
  for (auto field : {&Reach::read, &Reach::capture, &Reach::returned,
                     &Reach::hold, &Reach::addressTaken, &Reach::stored,
                     &Reach::compared, &Reach::isolated})
    takeIf(from.*field && !(into.*field), field);
  takeIf(from.presumption.op && !into.presumption.op, &Reach::presumption);
  changed |= mergeFree(into, from.free);
  changed |= mergeFree(into, from.freeElsewhere);
  return changed;
}

/// What one effect does to its operand.
static Reach getReach(Operation *op, const Effect &effect,
                      const Timeline &timeline) {
  Reach reach;
  switch (effect.kind) {
  case Effect::Read:
    reach.read = op;
    break;
  case Effect::Write:
    break;
  case Effect::Hold:
    reach.hold = op;
    break;
  case Effect::Capture:
    reach.capture = op;
    break;
  case Effect::Return:
    reach.returned = op;
    break;
  case Effect::Compare:
    reach.compared = op;
    return reach;
  case Effect::TakeAddress:
    reach.addressTaken = op;
    return reach;
  case Effect::Isolate:
    reach.isolated = op;
    return reach;
  case Effect::Presume:
    reach.presumption = {op, effect.value};
    return reach;
  default:
    return reach;
  }
  Span span = timeline.getSpan(op);
  reach.firstUse = {span.begin, op};
  reach.lastUse = {span.end, op};
  if (Operation *parent = timeline.getDetachedParent(op->getBlock()))
    reach.detachedUse = {timeline.getSpan(parent).begin, parent};
  return reach;
}

AliasGraph::AliasGraph(const Timeline &timeline, const EffectModel &model) {
  for (const Effect &effect : model.getEffects(timeline.getRoot()))
    addShape(timeline.getRoot(), effect);
  for (auto [op, effects] : model.getActors())
    for (const Effect &effect : effects)
      addShape(op, effect);
  propagate(timeline, model);
  formGroups();
  findVisibilities(timeline);
}

void AliasGraph::findVisibilities(const Timeline &timeline) {
  std::optional<bool> runsOnDevice;
  for (Buffer &buffer : buffers) {
    auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
    if (!type || !type.getMemorySpace())
      continue;
    if (!runsOnDevice)
      runsOnDevice = llvm::any_of(timeline.getOps(), [&](Operation *op) {
        return hasRole(op, Role::Barrier, Role::ThreadIndex) &&
               !isInDeviceOp(op);
      });
    buffer.visibility = getVisibility(type.getMemorySpace(),
                                      *runsOnDevice || isInDeviceOp(buffer.op));
  }
}

unsigned AliasGraph::getNode(Value value, bool isContents) {
  auto [entry, isNew] =
      (isContents ? contentNodes : valueNodes).try_emplace(value, nodes.size());
  if (isNew)
    nodes.push_back({isContents ? Value() : value});
  return entry->second;
}

void AliasGraph::addEdge(unsigned from, unsigned to) {
  nodes[from].targets.push_back(to);
  nodes[to].sources.push_back(from);
}

void AliasGraph::addShape(Operation *op, const Effect &effect) {
  if (effect.source) {
    unsigned from = getNode(effect.source, effect.kind == Effect::Get);
    return addEdge(from, getNode(effect.value, effect.kind == Effect::Put));
  }
  unsigned node = getNode(effect.value);
  if (effect.kind == Effect::Free)
    frees.push_back({op, effect.value, getEffectiveBlock(op)});
  if (effect.kind != Effect::Define)
    return;
  if (nodes[node].buffer != none) {
    Buffer &buffer = buffers[nodes[node].buffer];
    buffer.isMixed = true;
    if (effect.storage == Storage::Heap)
      buffer.allocator = combine(buffer.allocator, effect.allocator);
    return;
  }
  nodes[node].buffer = buffers.size();
  buffers.push_back({nodes[node].buffer, effect.value, op, effect.storage,
                     effect.allocator,
                     /*isMixed=*/!nodes[node].sources.empty()});
}

void AliasGraph::propagate(const Timeline &timeline, const EffectModel &model) {
  std::vector<Reach> reaches(nodes.size());
  auto reachOf = [&](Value value) -> Reach & {
    return reaches[valueNodes.lookup(value)];
  };
  for (auto [op, effects] : model.getActors()) {
    for (const Effect &effect : effects) {
      if (!effect.source) {
        merge(reachOf(effect.value), getReach(op, effect, timeline));
      } else if (effect.kind == Effect::Put ||
                 isa<BlockArgument>(effect.value)) {
        Reach &reach = reachOf(effect.source);
        reach.earliestAlias =
            std::min(reach.earliestAlias, timeline.getTime(effect.value));
        if (effect.kind == Effect::Put)
          reach.stored = op;
      }
    }
  }
  for (const FreeSite &free : frees) {
    Reach reach{.lastFree = {timeline.getSpan(free.op).end, free.op},
                .free = &free};
    if (Operation *parent = timeline.getDetachedParent(free.op->getBlock()))
      reach.detachedUse = {timeline.getSpan(parent).begin, parent};
    merge(reachOf(free.value), reach);
  }

  auto pending = llvm::to_vector(llvm::seq<unsigned>(nodes.size()));
  std::vector<bool> isPending(nodes.size(), true);
  while (!pending.empty()) {
    unsigned node = pending.pop_back_val();
    isPending[node] = false;
    for (unsigned source : nodes[node].sources) {
      if (merge(reaches[source], reaches[node]) && !isPending[source]) {
        isPending[source] = true;
        pending.push_back(source);
      }
    }
  }
  for (Buffer &buffer : buffers)
    buffer.reach = reachOf(buffer.value);
}

void AliasGraph::formGroups() {
  llvm::IntEqClasses classes(nodes.size());
  std::vector<bool> isVisited(nodes.size());
  SmallVector<unsigned> pending;
  for (const FreeSite &free : frees)
    pending.push_back(valueNodes.lookup(free.value));
  while (!pending.empty()) {
    unsigned node = pending.pop_back_val();
    if (isVisited[node])
      continue;
    isVisited[node] = true;
    for (unsigned source : nodes[node].sources) {
      classes.join(node, source);
      pending.push_back(source);
    }
  }
  classes.compress();

  std::vector<unsigned> groupOfClass(classes.getNumClasses(), none);
  auto groupOf = [&](Value value) {
    unsigned &group = groupOfClass[classes[valueNodes.lookup(value)]];
    if (group == none) {
      group = groups.size();
      groups.emplace_back();
    }
    return group;
  };
  for (Buffer &buffer : buffers) {
    buffer.group = groupOf(buffer.value);
    groups[buffer.group].buffers.push_back(&buffer);
  }
  for (FreeSite &free : frees) {
    free.group = groupOf(free.value);
    groups[free.group].frees.push_back(&free);
  }
}

const Buffer *AliasGraph::findBuffer(Value value) const {
  unsigned node = valueNodes.lookup_or(value, none);
  return node == none || nodes[node].buffer == none
             ? nullptr
             : &buffers[nodes[node].buffer];
}

SmallVector<Value> AliasGraph::search(ValueRange values, bool isForward,
                                      Filter enter, Filter expand) const {
  llvm::SmallSetVector<unsigned, 8> seen;
  for (Value value : values)
    if (unsigned node = valueNodes.lookup_or(value, none); node != none)
      seen.insert(node);

  SmallVector<Value> found;
  for (size_t next = 0; next != seen.size(); ++next) {
    const Node &node = nodes[seen[next]];
    if (node.value)
      found.push_back(node.value);
    if (node.value && expand && !expand(node.value))
      continue;
    for (unsigned other : isForward ? node.targets : node.sources)
      if (!enter || !nodes[other].value || enter(nodes[other].value))
        seen.insert(other);
  }
  return found;
}

SmallVector<Value> AliasGraph::getAliases(ValueRange values,
                                          Filter enter) const {
  return search(values, /*isForward=*/true, enter, nullptr);
}

SmallVector<Value> AliasGraph::getSources(Value value, Filter expand) const {
  return search(value, /*isForward=*/false, nullptr, expand);
}

SmallVector<const Buffer *> AliasGraph::getOrigins(Value value) const {
  SmallVector<const Buffer *> origins;
  for (Value source : getSources(value))
    if (const Buffer *buffer = findBuffer(source))
      origins.push_back(buffer);
  llvm::sort(origins);
  return origins;
}

SmallVector<const FreeSite *> AliasGraph::getFrees(const Buffer &buffer) const {
  const Group &group = getGroup(buffer);
  if (!buffer.reach.free)
    return {};
  if (!buffer.reach.hasSeveralFrees)
    return {buffer.reach.free};
  if (group.buffers.size() == 1)
    return SmallVector<const FreeSite *>(group.frees.begin(),
                                         group.frees.end());
  DenseSet<Value> aliases(llvm::from_range, getAliases(buffer.value));
  SmallVector<const FreeSite *> found;
  for (const FreeSite *free : group.frees)
    if (aliases.contains(free->value))
      found.push_back(free);
  return found;
}

SmallVector<Value> AliasGraph::getChain(const Buffer &buffer,
                                        Value value) const {
  unsigned start = valueNodes.lookup_or(value, none);
  if (start == none)
    return {};
  DenseMap<unsigned, unsigned> towardsValue{{start, none}};
  SmallVector<unsigned> queue{start};
  for (size_t next = 0; next != queue.size(); ++next) {
    unsigned node = queue[next];
    if (nodes[node].buffer == buffer.id) {
      SmallVector<Value> chain;
      while ((node = towardsValue[node]) != none)
        if (nodes[node].value)
          chain.push_back(nodes[node].value);
      return chain;
    }
    for (unsigned source : nodes[node].sources)
      if (towardsValue.try_emplace(source, node).second)
        queue.push_back(source);
  }
  return {};
}

} // namespace memlint
