#include "analyses/plan/Totals.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <numeric>
#include <set>

using namespace llvm;

namespace memlint {

using Holding = Footprint::Holding;
using Kind = Footprint::Kind;

constexpr uint64_t maxBytes = std::numeric_limits<int64_t>::max();

Totals::Totals(const CallGraph &graph, std::vector<Function> units,
               SizeArena sizeArena, ArenaMode mode)
    : graph(graph), functions(std::move(units)),
      sizeArena(std::move(sizeArena)), mode(mode), entries(functions.size()),
      reachesStatic(functions.size()), refusesMode(functions.size()),
      usages(functions.size()), unknownReasons(functions.size()) {
  findEntries();
  if (mode != ArenaMode::Allocate) {
    CallGraph::Reachability reach = graph.findReach();
    refusesMode = reach.canReenter;
    if (mode == ArenaMode::Global)
      refusesMode |= reach.isConcurrent;
  }
  for (const CallGraph::Component &component : graph.getComponents()) {
    for (unsigned unit : component.units)
      measure(unit);
    if (component.isCycle)
      markRecursion(component);
  }
}

std::optional<unsigned> Totals::resolve(unsigned unit, StringRef name) const {
  ArrayRef<std::string> names = functions[unit].uses->mentions;
  const std::string *found = lower_bound(names, name);
  return found != names.end() && *found == name
             ? graph.getTargets(unit)[found - names.begin()]
             : std::nullopt;
}

void Totals::findEntries() {
  BitVector isCalled(functions.size());
  for (const CallGraph::Component &component : reverse(graph.getComponents())) {
    for (unsigned unit : component.units) {
      const Function &function = functions[unit];
      entries[unit] = function.footprint && function.footprint->isFunction &&
                      !(function.uses->isPrivate && isCalled[unit]);
    }
    for (unsigned unit : component.units)
      if (const Footprint *footprint = functions[unit].footprint;
          footprint && footprint->isFunction)
        for (const CallEdge &call : functions[unit].uses->calls)
          if (std::optional<unsigned> callee = resolve(unit, call.callee);
              callee && !call.isAddressTaken)
            isCalled.set(*callee);
  }
}

void Totals::giveUp(unsigned unit, const Key &key, const Twine &reason) {
  if (std::string &known = usages[unit][key].unknownReason; known.empty())
    known = reason.str();
}

void Totals::hold(unsigned unit, const Holding &holding, const Key &key,
                  uint64_t bytes) {
  if (!holding.unknownReason.empty())
    giveUp(unit, key,
           "in @" + functions[unit].name + ", " + holding.unknownReason);
  Usage &usage = usages[unit][key];
  uint64_t all = SaturatingMultiply(bytes, holding.count);
  usage.stretches.push_back({holding.begin, holding.end, all, &holding});
  if (holding.isLeaked)
    usage.leaked = SaturatingAdd(usage.leaked, all);
  for (unsigned result : holding.returnedAs)
    usage.results[result] = std::max(usage.results[result], bytes);
}

void Totals::addCall(unsigned unit, const Holding &call, unsigned callee) {
  reachesStatic[unit] = reachesStatic[unit] || reachesStatic[callee];
  if (unknownReasons[unit].empty())
    unknownReasons[unit] = unknownReasons[callee];
  for (const auto &[key, inner] : usages[callee]) {
    if (!inner.unknownReason.empty())
      giveUp(unit, key, inner.unknownReason);
    Usage &usage = usages[unit][key];
    if (key.first) {
      usage.stretches.push_back({call.op, call.op, inner.peak, &call, callee});
      continue;
    }
    hold(unit, call, key, inner.peak);
    usage.stretches.back().callee = callee;

    uint64_t lost = inner.leaked;
    for (auto [result, bytes] : inner.results)
      if (is_contained(call.results, result))
        lost = SaturatingAdd(lost, bytes);
    if (lost == 0)
      continue;
    if (!call.runs)
      giveUp(unit, key,
             "in @" + functions[unit].name + ", @" + call.callee +
                 " may leave memory allocated in a loop with no known trip "
                 "count");
    lost = SaturatingMultiply(lost, call.runs.value_or(1));
    usage.leaked = SaturatingAdd(usage.leaked, lost);
    usage.stretches.push_back(
        {call.leaksFrom, functions[unit].footprint->end, lost, &call});
  }
}

/// Whoever is given a function may run it at any time, and any number of times.
void Totals::addCallbacks(unsigned unit) {
  for (const CallEdge &edge : functions[unit].uses->calls) {
    std::optional<unsigned> callee = resolve(unit, edge.callee);
    // A kernel of a nested module has totals of its own, for its device.
    if (!edge.isAddressTaken || !callee || *callee == unit ||
        StringRef(edge.callee).contains("::"))
      continue;
    std::string reason = ("in @" + functions[unit].name + ", the address of @" +
                          edge.callee + " is taken, so it may run at any time")
                             .str();
    for (const Key &key : make_first_range(usages[*callee]))
      giveUp(unit, key, reason);
    if (unknownReasons[unit].empty() &&
        (reachesStatic[*callee] || !unknownReasons[*callee].empty()))
      unknownReasons[unit] = reason;
  }
}

bool Totals::isStatic(unsigned unit, const Holding &holding) const {
  return holding.kind == Kind::Static ||
         (holding.kind == Kind::Arena && sizeArena &&
          mode == ArenaMode::Global && !refusesMode[unit]);
}

bool Totals::isPassedIn(unsigned unit, const Holding &holding) const {
  return holding.kind == Kind::Argument ||
         (holding.hasArgument && sizeArena && mode == ArenaMode::Arg &&
          !refusesMode[unit]);
}

void Totals::Usage::findPeak() {
  // A range of times is cut at each start, since only there can a sum rise.
  std::vector<unsigned> starts;
  starts.reserve(stretches.size());
  for (const Stretch &stretch : stretches)
    starts.push_back(stretch.begin);
  sort(starts);
  starts.erase(unique(starts), starts.end());
  auto getCuts = [&](const Stretch &stretch) {
    size_t first = lower_bound(starts, stretch.begin) - starts.begin();
    size_t last = upper_bound(starts, stretch.end) - starts.begin();
    return std::pair(first, std::max(first, last));
  };
  std::vector<__int128> levels(starts.size() + 1);
  for (const Stretch &stretch : stretches) {
    auto [first, last] = getCuts(stretch);
    levels[first] += stretch.bytes;
    levels[last] -= stretch.bytes;
  }
  std::partial_sum(levels.begin(), levels.end(), levels.begin());
  auto getHighest = [&](size_t first, size_t last) -> uint64_t {
    return std::min<__int128>(*std::max_element(&levels[first], &levels[last]),
                              maxBytes + 1);
  };
  if (starts.empty())
    return;
  peak = getHighest(0, starts.size());
  peakTime = starts[max_element(drop_end(levels)) - levels.begin()];
  for (Stretch &stretch : stretches)
    if (stretch.callee || stretch.holding->kind == Kind::Arena)
      stretch.level = std::apply(getHighest, getCuts(stretch));
}

void Totals::measure(unsigned unit) {
  const Function &function = functions[unit];
  if (!function.footprint) {
    unknownReasons[unit] = ("@" + function.name + " was not analysed").str();
    return;
  }
  for (const Holding &holding : function.footprint->holdings) {
    Key key{holding.kind == Kind::Stack, holding.memorySpace};
    if (isStatic(unit, holding) || isPassedIn(unit, holding)) {
      reachesStatic[unit] = reachesStatic[unit] || isStatic(unit, holding);
    } else if (holding.kind == Kind::Arena) {
      if (sizeArena)
        hold(unit, holding, key, sizeArena(unit, holding));
    } else if (holding.kind == Kind::Heap || holding.kind == Kind::Stack) {
      if (!sizeArena || !holding.isPlanned)
        hold(unit, holding, key, holding.bytes);
    } else if (holding.callee.empty()) {
      unknownReasons[unit] =
          ("in @" + function.name + ", " + holding.unknownReason).str();
    } else if (std::optional<unsigned> callee = resolve(unit, holding.callee);
               !callee || *callee == unit) {
      continue;
    } else if (holding.kind == Kind::Call) {
      addCall(unit, holding, *callee);
    } else {
      for (const auto &[space, inner] : usages[*callee])
        if (auto found = inner.results.find(holding.results.front());
            found != inner.results.end())
          hold(unit, holding, space, found->second);
    }
  }
  addCallbacks(unit);
  for (auto &[key, usage] : usages[unit]) {
    usage.findPeak();
    if (usage.peak > maxBytes)
      giveUp(unit, key,
             "in @" + function.name + ", the total overflows 64 bits");
  }
}

void Totals::markRecursion(const CallGraph::Component &cycle) {
  std::set<Key> keys;
  std::string reason;
  bool hasStatic = false;
  for (unsigned unit : cycle.units) {
    for (const Key &key : make_first_range(usages[unit]))
      keys.insert(key);
    hasStatic |= reachesStatic[unit];
    if (reason.empty())
      reason = unknownReasons[unit];
  }
  for (unsigned unit : cycle.units) {
    for (const Key &key : keys)
      giveUp(unit, key, "@" + functions[unit].name + " is recursive");
    reachesStatic[unit] = hasStatic;
    unknownReasons[unit] = reason;
  }
}

/// What is held from before the call to after it.
std::vector<Totals::Holder> Totals::findLasting(unsigned root) const {
  std::vector<Holder> holders;
  SmallSetVector<unsigned, 8> reached;
  StringSet<> globals;
  reached.insert(root);
  for (size_t next = 0; next != reached.size(); ++next) {
    unsigned unit = reached[next];
    if (!functions[unit].footprint)
      continue;
    for (const Holding &holding : functions[unit].footprint->holdings) {
      bool isArena = holding.kind == Kind::Arena;
      if (holding.kind == Kind::Call) {
        if (std::optional<unsigned> callee = resolve(unit, holding.callee);
            callee && reachesStatic[*callee])
          reached.insert(*callee);
      } else if (isStatic(unit, holding)
                     ? isArena || globals.insert(holding.name).second
                     : unit == root && isPassedIn(unit, holding)) {
        holders.push_back({unit, &holding,
                           isArena ? sizeArena(unit, holding) : holding.bytes});
      }
    }
  }
  return holders;
}

std::map<std::string, Total> Totals::get(unsigned unit) const {
  std::map<std::string, Total> totals;
  for (const auto &[key, usage] : usages[unit]) {
    Total &total = totals[key.second];
    (key.first ? total.stackBytes : total.bytes) = usage.peak;
    (key.first ? total.unknownStackReason : total.unknownReason) =
        usage.unknownReason;
  }
  for (const Holder &holder : findLasting(unit)) {
    Total &total = totals[holder.holding->memorySpace];
    total.bytes = SaturatingAdd(total.bytes, holder.bytes);
    if (isStatic(holder.unit, *holder.holding))
      total.staticBytes = SaturatingAdd(total.staticBytes, holder.bytes);
    if (total.unknownReason.empty())
      total.unknownReason = total.bytes > maxBytes
                                ? "the total overflows 64 bits"
                                : holder.holding->unknownReason;
  }
  if (const std::string &reason = unknownReasons[unit]; !reason.empty()) {
    totals.try_emplace("");
    for (Total &total : make_second_range(totals))
      total.unknownReason = total.unknownStackReason = reason;
  }
  return totals;
}

std::vector<Totals::Holder> Totals::explain(unsigned unit,
                                            const std::string &space) const {
  std::vector<Holder> holders = findLasting(unit);
  erase_if(holders, [&](const Holder &holder) {
    return holder.holding->memorySpace != space;
  });
  SmallSetVector<unsigned, 8> running;
  running.insert(unit);
  for (size_t next = 0; next != running.size(); ++next) {
    auto found = usages[running[next]].find({false, space});
    if (found == usages[running[next]].end())
      continue;
    const Usage &usage = found->second;
    for (const Stretch &stretch : usage.stretches)
      if (stretch.begin <= usage.peakTime && usage.peakTime <= stretch.end &&
          !(stretch.callee && stretch.holding->count == 1 &&
            running.insert(*stretch.callee)))
        holders.push_back({running[next], stretch.holding, stretch.bytes});
  }
  return holders;
}

std::vector<Totals::Reasons> Totals::findUnbounded(StringRef entry) const {
  std::vector<Reasons> reasons(functions.size());
  for (const CallGraph::Component &component : reverse(graph.getComponents())) {
    Reasons shared;
    for (unsigned unit : component.units) {
      shared.merge(reasons[unit]);
      StringRef name = functions[unit].name;
      if (entry.empty() ? isEntry(unit) : name == entry)
        for (const auto &[space, total] : get(unit))
          if (!total.unknownReason.empty())
            shared.try_emplace(space, ("the total of @" + name +
                                       " is unknown: " + total.unknownReason)
                                          .str());
    }
    for (unsigned unit : component.units) {
      reasons[unit] = shared;
      for (std::optional<unsigned> callee : graph.getTargets(unit))
        if (callee)
          reasons[*callee].insert(shared.begin(), shared.end());
    }
  }
  return reasons;
}

void Totals::findCallersBytes() const {
  callersBytes.resize(functions.size());
  for (const CallGraph::Component &component : reverse(graph.getComponents()))
    for (unsigned unit : component.units) {
      std::map<std::string, uint64_t> lasting, &outside = callersBytes[unit];
      if (isEntry(unit))
        for (const Holder &holder : findLasting(unit))
          lasting[holder.holding->memorySpace] += holder.bytes;
      for (const auto &[space, bytes] : lasting)
        outside[space] = std::max(outside[space], bytes);
      for (const auto &[key, usage] : usages[unit])
        for (const Stretch &stretch : usage.stretches)
          if (stretch.callee && !key.first) {
            uint64_t &inner = callersBytes[*stretch.callee][key.second];
            inner = std::max(
                inner, SaturatingAdd(outside[key.second],
                                     stretch.level - std::min(stretch.level,
                                                              stretch.bytes)));
          }
    }
}

uint64_t Totals::getBesideArena(unsigned unit, const std::string &space) const {
  if (callersBytes.empty())
    findCallersBytes();
  uint64_t level = 0;
  if (auto found = usages[unit].find({false, space});
      found != usages[unit].end()) {
    level = found->second.peak;
    for (const Stretch &stretch : found->second.stretches)
      if (stretch.holding->kind == Kind::Arena)
        level = stretch.level;
  }
  level = SaturatingAdd(level, callersBytes[unit][space]);
  for (const Holding &holding : functions[unit].footprint->holdings)
    if (holding.kind == Kind::Arena && holding.memorySpace == space)
      level -= std::min(level, sizeArena(unit, holding));
  return level;
}

} // namespace memlint
