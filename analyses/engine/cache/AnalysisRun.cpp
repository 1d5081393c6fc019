// Finds or works out the result of every unit, callees first, on all cores.

#include "analyses/engine/cache/FileAnalysis.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/thread.h"

#include <atomic>

using namespace llvm;

namespace memlint {

/// Less text than this is done before other threads would be of use.
constexpr size_t minBytesForThreads = 16 << 10;

/// Threads take components in the graph's order. Each parses first and waits
/// for callees afterwards, so even one long chain of calls uses every core, and
/// only the units in hand have IR. A wait ends, because callees were taken
/// earlier by a thread that is still running.
class FileAnalysis::Run {
public:
  Run(FileAnalysis &file, const IsCancelled &isCancelled)
      : file(file), isCancelled(isCancelled),
        components(file.graph->getComponents()), summaries(file.records.size()),
        isDone(file.records.size()), isNamed(file.records.size()),
        isUnchanged(file.records.size()) {
    for (unsigned unit : seq(file.records.size()))
      for (std::optional<unsigned> target : file.graph->getTargets(unit))
        if (target)
          isNamed[*target] = true;
  }

  bool execute() {
    dominant = findDominant();
    if (dominant)
      finish(*dominant, /*isCaller=*/true);
    work(/*isCaller=*/true);
    for (thread &helper : helpers)
      helper.join();
    return !cancelled;
  }

private:
  /// A unit of the component in hand, and its IR if it was needed.
  struct Member {
    unsigned unit;
    bool hasSpareCore;
    std::shared_ptr<const ParsedUnit> parsed;
  };

  const CallGraph::Component *findDominant() const;
  void finish(const CallGraph::Component &component, bool isCaller);
  bool takeEarlierResult(unsigned unit);
  void work(bool isCaller);
  bool prepareForWork(unsigned unit, bool isCaller);
  void settle(const CallGraph::Component &component, bool isCaller);
  bool analyse(Member &member, bool isCaller);

  FileAnalysis &file;
  const IsCancelled &isCancelled;
  ArrayRef<CallGraph::Component> components;
  std::vector<SummaryRef> summaries;
  std::vector<std::atomic<bool>> isDone;
  std::vector<bool> isNamed;
  /// The unit has the result that it had in the earlier snapshot.
  std::vector<char> isUnchanged;
  /// The calling thread takes it out of turn.
  const CallGraph::Component *dominant = nullptr;
  std::atomic<size_t> nextComponent = 0;
  std::atomic<bool> cancelled = false;

  // The calling thread's own.
  size_t bytesWorked = 0;
  std::vector<thread> helpers;
};

/// The only large unit that is new, if there is just one. A model is such a
/// function, after all of its weights. It is begun at once, while other threads
/// see to those, and then has the other cores to itself.
const CallGraph::Component *FileAnalysis::Run::findDominant() const {
  auto isLargeAndNew = [&](const CallGraph::Component &component, bool) {
    unsigned unit = component.units.front();
    return file.getUnit(unit).range.size() >= minBytesForThreads &&
                   file.getUnit(unit).opName != "memref.global" &&
                   !file.records[unit]->isParsed
               ? &component
               : nullptr;
  };
  const CallGraph::Component *found =
      find_singleton<const CallGraph::Component>(components, isLargeAndNew);
  return found && !found->isCycle && file.environment.hasSpareCore() ? found
                                                                     : nullptr;
}

void FileAnalysis::Run::work(bool isCaller) {
  for (size_t index;
       !cancelled && (index = nextComponent++) < components.size();)
    if (&components[index] != dominant)
      finish(components[index], isCaller);
}

void FileAnalysis::Run::finish(const CallGraph::Component &component,
                               bool isCaller) {
  unsigned first = component.units.front();
  if (component.isCycle || !takeEarlierResult(first))
    settle(component, isCaller);
  isUnchanged[first] |= !component.isCycle && !file.earlierResults.empty() &&
                        file.results[first] &&
                        file.results[first] == file.earlierResults[first];
  for (unsigned unit : component.units) {
    isDone[unit] = true;
    isDone[unit].notify_all();
  }
}

/// The cache would give the same, but this reads none of its scattered records,
/// which takes most of a keystroke's time in a file of many functions.
bool FileAnalysis::Run::takeEarlierResult(unsigned unit) {
  if (file.earlierResults.empty() || !file.earlierResults[unit])
    return false;
  ArrayRef<std::optional<unsigned>> targets = file.graph->getTargets(unit);
  if (targets != file.earlierGraph->getTargets(unit) ||
      (isNamed[unit] && !file.earlierResults[unit]->isForCallers))
    return false;
  for (std::optional<unsigned> target : targets) {
    if (target)
      isDone[*target].wait(false);
    if (target && !isUnchanged[*target])
      return false;
  }
  file.results[unit] = std::move(file.earlierResults[unit]);
  if (isNamed[unit])
    summaries[unit] = file.results[unit]->summary;
  isUnchanged[unit] = true;
  return true;
}

/// Comes before any work that the cache cannot spare us. False if cancelled.
bool FileAnalysis::Run::prepareForWork(unsigned unit, bool isCaller) {
  if (isCaller && isCancelled && isCancelled())
    cancelled = true;
  if (cancelled || !isCaller || bytesWorked >= minBytesForThreads)
    return !cancelled;

  bytesWorked += file.getUnit(unit).range.size();
  if (bytesWorked >= minBytesForThreads) {
    size_t count = std::min<size_t>(file.environment.countThreads() - 1,
                                    components.size() - nextComponent);
    while (helpers.size() < count)
      helpers.emplace_back(std::optional<unsigned>(parserStackBytes),
                           [this] { work(/*isCaller=*/false); });
  }
  return true;
}

void FileAnalysis::Run::settle(const CallGraph::Component &component,
                               bool isCaller) {
  SmallVector<Member, 1> members;
  for (unsigned unit : component.units) {
    Member &member = members.emplace_back(Member{unit, &component == dominant});
    UnitRecord &record = *file.records[unit];
    std::lock_guard lock(record.mutex);
    if (record.isParsed)
      continue;
    if (!prepareForWork(unit, isCaller))
      return;
    member.parsed = file.parse(unit, member.hasSpareCore);
  }

  SmallDenseSet<unsigned> cycle;
  if (component.isCycle)
    cycle.insert_range(component.units);
  for (unsigned unit : component.units)
    for (std::optional<unsigned> target : file.graph->getTargets(unit))
      if (target && !cycle.contains(*target))
        isDone[*target].wait(false);

  // A callee that was cancelled is done, and yet has no summary.
  if (cancelled)
    return;
  // For a cycle that has not changed, every round comes from the cache.
  size_t turn = 0;
  CallGraph::settle(
      component, summaries, [&](unsigned unit) -> std::optional<SummaryRef> {
        Member &member = members[turn++ % members.size()];
        assert(member.unit == unit && "units take turns in order");
        if (!analyse(member, isCaller))
          return std::nullopt;
        return file.results[unit]->summary;
      });
}

bool FileAnalysis::Run::analyse(Member &member, bool isCaller) {
  SmallVector<SummaryRef> inputs;
  for (std::optional<unsigned> target : file.graph->getTargets(member.unit))
    inputs.push_back(target ? summaries[*target] : getUnknownSummary());

  UnitRecord &record = *file.records[member.unit];
  std::lock_guard lock(record.mutex);
  std::shared_ptr<UnitResult> result =
      record.findResult(inputs, isNamed[member.unit]);
  if (!result && !record.isAnalysable)
    result =
        record.addResult(nullptr, inputs, /*isForCallers=*/true, file.settings);
  if (!result) {
    if (!member.parsed && !prepareForWork(member.unit, isCaller))
      return false;
    if (!member.parsed)
      member.parsed = file.parse(member.unit, member.hasSpareCore);

    UnitKey key = file.getUnit(member.unit).key;
    Watch watch(*file.environment.parser, key);
    auto analysis = member.parsed ? file.analyse(member.unit, member.parsed,
                                                 inputs, member.hasSpareCore)
                                  : nullptr;
    result = record.addResult(analysis.get(), inputs, isNamed[member.unit],
                              file.settings);
    file.keptIr.remember({key, member.parsed, file.records[member.unit],
                          analysis, result->revision});
  }
  result->lastUser = file.id;
  file.results[member.unit] = std::move(result);
  return true;
}

bool FileAnalysis::settleAll(const IsCancelled &isCancelled) {
  return Run(*this, isCancelled).execute();
}

} // namespace memlint
