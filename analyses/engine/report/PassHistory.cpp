#include "analyses/engine/report/PassHistory.h"

#include "analyses/engine/cache/UnitRecord.h"

using namespace llvm;

namespace memlint {

static bool isExcusable(Code code) {
  return isLeak(code) ||
         is_contained({Code::OverBudget, Code::HeapAlloc}, code);
}

bool PassHistory::Fault::isExcused() const {
  return curedBy && isExcusable(diagnostic.code);
}

/// Such a pass says the same in other ops, so it can only hide a fault.
static bool isLoweringPass(StringRef pass) {
  return pass.starts_with("convert-") || pass.starts_with("lower-") ||
         pass.ends_with("-lowering") || pass.ends_with("-outlining");
}

static void keepHighest(std::optional<Peak> &highest,
                        const std::optional<Peak> &peak) {
  if (!highest || !peak)
    highest = highest ? highest : peak;
  else
    highest = {std::max(highest->bytes, peak->bytes),
               highest->isBounded && peak->isBounded};
}

bool PassHistory::startsInput(const Dump &dump) const {
  if (dump.restart == Restart::No || !lastDump)
    return false;
  bool hasKnown = false, isUnchanged = true;
  for (const DumpedFunction &seen : dump.functions) {
    ArrayRef<unsigned> namesakes = index.find(seen.path.back());
    hasKnown |= !namesakes.empty();
    isUnchanged &= any_of(namesakes, [&](unsigned id) {
      return functions[id].lines == seen.lines;
    });
  }
  // Nested passes start again for each function and each inner module.
  if (dump.isPartial && lastDump->isPartial)
    return dump.restart == Restart::Likely && hasKnown && !isUnchanged &&
           none_of(dump.functions, [&](const DumpedFunction &seen) {
             return index.find(seen.path.back()).size() > 1;
           });
  if (dump.restart == Restart::Likely)
    return !isUnchanged && (dump.isPartial || dump.module == "" || hasKnown);
  return dump.module == "" && !hasKnown && !isUnchanged && !index.isEmpty();
}

unsigned PassHistory::findRun(const Dump &dump,
                              const FunctionIndex::Match &match) {
  auto addRun = [&]() -> unsigned {
    runs.push_back({{dump.pass, dumpCount}});
    return runs.size() - 1;
  };
  if (!match.isInner && dump.target.empty()) {
    innerDumps.clear();
    innerRuns.clear();
    bool endsLastRun = lastDump && lastDump->isBeforePass &&
                       !lastDump->isPartial && !dump.isBeforePass &&
                       runs[lastDump->run].pass == dump.pass;
    return endsLastRun ? lastDump->run : addRun();
  }
  // Each function goes through the same passes, in any order among functions.
  std::string target = dump.target;
  if (target.empty() && !match.ids.empty())
    target = std::to_string(match.ids.front());
  unsigned count = innerDumps[{target, dump.pass, dump.isBeforePass}]++;
  std::vector<unsigned> &known = innerRuns[dump.pass];
  if (count == known.size())
    known.push_back(addRun());
  return known[count];
}

PassHistory::Cause
PassHistory::findCause(const Dump &dump, unsigned run,
                       const std::optional<DumpRecord> &before) const {
  if (!dump.isBeforePass)
    return {run, dumpCount, before.has_value()};
  // Between two dumps that each precede a pass, the first of those passes ran.
  if (before && before->isBeforePass)
    return {before->run, dumpCount, true};
  return {run, dumpCount, false};
}

/// What depends on a callee shows only in a dump of the module. It came with
/// the last change to the function or to one of its callees.
PassHistory::Cause PassHistory::findCauseOfCalls(const DumpedFunction &seen,
                                                 Cause own) const {
  for (const std::string &callee : seen.callees)
    for (unsigned id : index.find(callee))
      if (functions[id].lines.size() > 1 &&
          functions[id].lastChange.dump > own.dump)
        own = functions[id].lastChange;
  return own;
}

std::optional<Peak> PassHistory::findPeak(const Dump &dump,
                                          const DumpedFunction &seen,
                                          const Function &function) const {
  bool hidesCallee =
      dump.isPartial && any_of(seen.callees, [&](const std::string &callee) {
        return any_of(index.find(callee), [&](unsigned id) {
          return functions[id].lines.size() > 1;
        });
      });
  if (hidesCallee && seen.lines == function.lines)
    return function.peak;
  if (hidesCallee || seen.isLowered || !seen.isComplete)
    return Peak{seen.peak.value_or(Peak()).bytes, /*isBounded=*/false};
  return seen.peak;
}

unsigned PassHistory::introduce(const DumpedFault &fault, Cause cause) {
  faults.push_back({fault.diagnostic, dumpCount, cause.run, cause.isKnown});
  if (cause.isKnown)
    faults.back().diagnostic.message +=
        " (first seen after pass '" + runs[cause.run].pass + "')";
  return faults.size() - 1;
}

void PassHistory::cure(const Sighting &sighting, Cause cause) {
  if (!faults[sighting.id].curedBy)
    faults[sighting.id].curedBy = cause.run;
}

std::vector<unsigned> PassHistory::followFaults(const Dump &dump,
                                                const DumpedFunction &seen,
                                                Function &function,
                                                Cause cause) {
  std::vector<std::optional<unsigned>> ancestors(seen.faults.size());
  std::vector<Sighting> old = std::exchange(function.sightings, {});
  for (auto [byOp, byMessage] :
       {std::pair(true, true), {true, false}, {false, true}, {false, false}}) {
    auto makeKey = [&](Code code, uint64_t op, StringRef message) {
      return std::tuple(isLeak(code) ? Code::MissingDealloc : code,
                        byOp ? op : 0, byMessage ? message : StringRef());
    };
    std::multimap<std::tuple<Code, uint64_t, StringRef>, unsigned> unclaimed;
    for (const Sighting &each : old)
      if (!dump.isPartial || !faults[each.id].curedBy)
        unclaimed.emplace(makeKey(each.code, each.opHash, each.message),
                          each.id);
    DenseSet<unsigned> claimed;
    for (auto [fault, ancestor] : zip_equal(seen.faults, ancestors)) {
      auto key = makeKey(fault.diagnostic.code, fault.opHash,
                         fault.diagnostic.message);
      auto found = unclaimed.lower_bound(key);
      if (ancestor || found == unclaimed.end() || found->first != key)
        continue;
      ancestor = found->second;
      claimed.insert(found->second);
      unclaimed.erase(found);
    }
    std::erase_if(old, [&](auto &each) { return claimed.contains(each.id); });
  }

  std::vector<unsigned> ids;
  for (auto [fault, ancestor] : zip_equal(seen.faults, ancestors)) {
    ids.push_back(ancestor ? *ancestor : introduce(fault, cause));
    faults[ids.back()].curedBy.reset();
    function.sightings.push_back(
        {ids.back(), fault.diagnostic.code, fault.diagnostic.message,
         fault.opHash, fault.involvesCall, dump.isPartial, seen.isLowered});
  }

  bool isUnchanged = function.lastChange.dump != dumpCount;
  for (Sighting &gone : old) {
    // Such a cure stands unless the next dump of the module takes it back.
    bool mayHideInCallee =
        dump.isPartial && !gone.wasPartial && !seen.callees.empty();
    bool isSyntax = isSyntaxError(faults[gone.id].diagnostic);
    gone.isLostInLowering |=
        (!isLeak(gone.code) && seen.branchCount > function.branchCount) ||
        (!isSyntax && (seen.isLowered || !isExcusable(gone.code)) &&
         (seen.targetOpCount > function.targetOpCount ||
          isLoweringPass(runs[cause.run].pass)));
    bool isOutOfSight =
        gone.isLostInLowering || (!seen.isComplete && !isSyntax) ||
        (seen.isLowered && !gone.wasLowered) ||
        (mayHideInCallee &&
         (isUnchanged || (gone.involvesCall && !isLeak(gone.code))));
    if (!isOutOfSight)
      cure(gone, cause);
    if (isOutOfSight || mayHideInCallee)
      function.sightings.push_back(std::move(gone));
  }
  return ids;
}

PassHistory::Step PassHistory::add(const Dump &dump) {
  bool isNewInput = startsInput(dump);
  if (isNewInput) {
    index.forget();
    lastDump = lastModuleDump = std::nullopt;
    innerDumps.clear();
    innerRuns.clear();
  }
  FunctionIndex::Match match = index.add(dump);
  for (unsigned id : match.ids)
    functions.resize(std::max<size_t>(functions.size(), id + 1));
  const DumpRecord record{findRun(dump, match), dump.isBeforePass,
                          dump.isPartial};
  runs[record.run].startsInput |= isNewInput;
  Step step{.functions = match.ids};
  auto setPeak = [&](unsigned id, std::optional<Peak> peak, Cause cause) {
    if (functions[id].last)
      keepHighest(step.peakBefore, functions[id].peak.value_or(Peak()));
    keepHighest(step.peak, peak.value_or(Peak()));
    runs[cause.run].peaks[id] = functions[id].peak = peak;
    runs[cause.run].isResultSeen |= cause.isKnown || !dump.isBeforePass;
  };
  runs[record.run].isResultSeen |= !dump.isBeforePass;

  for (unsigned id : match.removed) {
    Cause cause = findCause(dump, record.run, functions[id].last);
    for (const Sighting &sighting : functions[id].sightings)
      cure(sighting, cause);
    setPeak(id, std::nullopt, cause);
    functions[id] = {};
  }

  std::vector<Cause> causes;
  for (auto [seen, id] : zip_equal(dump.functions, match.ids)) {
    Function &function = functions[id];
    bool isNewInModule = !function.last && !match.isInner;
    causes.push_back(findCause(dump, record.run,
                               isNewInModule ? lastModuleDump : function.last));
    setPeak(id, findPeak(dump, seen, function), causes.back());
    if (!function.last || function.lines != seen.lines)
      function.lastChange = causes.back();
    function.lines = seen.lines;
  }

  for (auto [seen, id, cause] : zip_equal(dump.functions, match.ids, causes)) {
    Function &function = functions[id];
    if (!dump.isPartial && function.last && function.last->isPartial &&
        !seen.callees.empty())
      cause = findCauseOfCalls(seen, function.lastChange);
    step.faults.push_back(followFaults(dump, seen, function, cause));
    function.last = record;
    function.branchCount = seen.branchCount;
    function.targetOpCount = seen.targetOpCount;
  }

  lastDump = record;
  if (!match.isInner)
    lastModuleDump = record;
  ++dumpCount;
  return step;
}

std::vector<PassHistory::Run> PassHistory::getRuns() const {
  std::vector<Run> result;
  std::vector<std::optional<Peak>> peaks(functions.size());
  for (const RunRecord &run : runs) {
    if (run.startsInput)
      peaks.assign(peaks.size(), std::nullopt);
    for (auto [id, peak] : run.peaks)
      peaks[id] = peak;
    std::optional<Peak> highest = Peak();
    for (const std::optional<Peak> &peak : peaks)
      keepHighest(highest, peak);
    result.push_back({run.pass, run.firstDump,
                      run.isResultSeen ? highest : std::nullopt,
                      run.startsInput});
  }
  return result;
}

} // namespace memlint
