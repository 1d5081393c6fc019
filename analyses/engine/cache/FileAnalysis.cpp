#include "analyses/engine/cache/FileAnalysis.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/thread.h"

#include <atomic>

using namespace llvm;

namespace memlint {

/// Less text than this is done before other threads would be of use.
constexpr size_t minBytesForThreads = 16 << 10;

static uint64_t takeId() {
  static std::atomic<uint64_t> last;
  return ++last;
}

/// A `DenseMap` keeps the two highest keys for itself.
static UnitKey getMapKey(UnitKey key) { return key >> 1; }

/// Threads take components in the graph's order. Each parses first and waits
/// for callees afterwards, so even one long chain of calls uses every core, and
/// only the units in hand have IR. A wait ends, because callees were taken
/// earlier by a thread that is still running.
class FileAnalysis::Run {
public:
  Run(FileAnalysis &file, const IsCancelled &isCancelled)
      : file(file), isCancelled(isCancelled),
        components(file.graph->getComponents()), summaries(file.records.size()),
        isDone(file.records.size()) {}

  bool execute() {
    parseLargestFirst();
    work(/*isCaller=*/true);
    for (thread &helper : helpers)
      helper.join();
    return !cancelled;
  }

private:
  /// A unit of the component in hand, and its IR if it was needed.
  struct Member {
    unsigned unit;
    std::shared_ptr<const ParsedUnit> parsed;
  };

  void parseLargestFirst();
  void work(bool isCaller);
  bool prepareForWork(unsigned unit, bool isCaller);
  void settle(const CallGraph::Component &component, bool isCaller);
  bool analyse(Member &member, bool isCaller);

  FileAnalysis &file;
  const IsCancelled &isCancelled;
  ArrayRef<CallGraph::Component> components;
  std::vector<SummaryRef> summaries;
  std::vector<std::atomic<bool>> isDone;
  std::atomic<size_t> nextComponent = 0;
  std::atomic<bool> cancelled = false;

  // The calling thread's own.
  size_t bytesWorked = 0;
  std::vector<thread> helpers;
};

/// A model is one function after all of its weights. It takes far the longest,
/// so it is begun at once, while other threads see to them.
void FileAnalysis::Run::parseLargestFirst() {
  ArrayRef<Unit> units = file.source.getUnits();
  const Unit *largest =
      std::ranges::max_element(units, {}, [](const Unit &unit) {
        return unit.opName.ends_with(".func") ? unit.range.size() : 0;
      });
  if (largest == units.end() || !file.environment.hasSpareCore() ||
      largest->range.size() <
          std::max<size_t>(minBytesForThreads,
                           file.source.getText().size() / 2))
    return;
  unsigned unit = largest - units.begin();
  UnitRecord &record = *file.records[unit];
  std::lock_guard lock(record.mutex);
  if (!record.isParsed && prepareForWork(unit, /*isCaller=*/true))
    file.getParsedUnit(unit);
}

void FileAnalysis::Run::work(bool isCaller) {
  while (!cancelled) {
    size_t index = nextComponent++;
    if (index >= components.size())
      return;
    settle(components[index], isCaller);
    for (unsigned unit : components[index].units) {
      isDone[unit] = true;
      isDone[unit].notify_all();
    }
  }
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
    Member &member = members.emplace_back(Member{unit});
    UnitRecord &record = *file.records[unit];
    std::lock_guard lock(record.mutex);
    if (record.isParsed)
      continue;
    if (!prepareForWork(unit, isCaller))
      return;
    member.parsed = file.getParsedUnit(unit);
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
  std::shared_ptr<UnitResult> result = record.findResult(inputs);
  if (!result && !record.isAnalysable)
    result = record.addResult(nullptr, inputs, file.settings);
  if (!result) {
    if (!member.parsed && !prepareForWork(member.unit, isCaller))
      return false;
    if (!member.parsed)
      member.parsed = file.getParsedUnit(member.unit);

    UnitKey key = file.getUnit(member.unit).key;
    Watch watch(*file.environment.parser, key);
    auto analysis = member.parsed
                        ? file.analyse(member.unit, member.parsed, inputs,
                                       file.environment.hasSpareCore())
                        : nullptr;
    result = record.addResult(analysis.get(), inputs, file.settings);
    file.keptIr.remember({key, member.parsed, file.records[member.unit],
                          analysis, result->revision});
  }
  result->lastUser = file.id;
  file.results[member.unit] = std::move(result);
  return true;
}

FileAnalysis::FileAnalysis(SourceFile source, Settings settings,
                           Environment environment)
    : source(std::move(source)), settings(std::move(settings)),
      environment(std::move(environment)), id(takeId()) {
  findRecords(nullptr);
}

FileAnalysis::FileAnalysis(SourceFile source, const FileAnalysis &previous)
    : source(std::move(source)), settings(previous.settings),
      environment(previous.environment), id(takeId()) {
  findRecords(&previous);
  keptIr.share(previous.keptIr, [&](UnitKey key) { return hasUnit(key); });
}

void FileAnalysis::inheritIr(FileAnalysis &previous) {
  keptIr.inherit(previous.keptIr, [&](UnitKey key) { return hasUnit(key); });
}

bool FileAnalysis::hasUnit(UnitKey key) const {
  return unitsByKey.contains(getMapKey(key));
}

void FileAnalysis::findRecords(const FileAnalysis *previous) {
  records.reserve(source.getUnits().size());
  unitsByKey.reserve(source.getUnits().size());
  for (const Unit &unit : source.getUnits()) {
    UnitKey key = getMapKey(unit.key);
    auto [twin, isNew] = unitsByKey.try_emplace(key, records.size());
    if (!isNew)
      records.push_back(records[twin->second]);
    else if (previous && previous->unitsByKey.contains(key))
      records.push_back(previous->records[previous->unitsByKey.at(key)]);
    else
      records.push_back(std::make_shared<UnitRecord>(source, unit));
  }
}

void FileAnalysis::buildGraph() {
  std::vector<const SymbolUses *> uses;
  uses.reserve(records.size());
  for (const std::shared_ptr<UnitRecord> &record : records)
    uses.push_back(record.get());
  graph.emplace(std::move(uses),
                [&](unsigned from, StringRef name) -> std::optional<unsigned> {
                  std::optional<Definition> found =
                      source.lookupSymbol(getUnit(from).scope, name);
                  if (!found || found->unit->kind != UnitKind::Ops)
                    return std::nullopt;
                  return found->unit - source.getUnits().data();
                });
}

bool FileAnalysis::run(const IsCancelled &isCancelled) {
  if (finished)
    return true;
  if (!graph)
    buildGraph();
  results.resize(records.size());
  finished = Run(*this, isCancelled).execute();
  return finished;
}

void FileAnalysis::prune() {
  for (const std::shared_ptr<UnitRecord> &record : records)
    if (record->results.size() > 1)
      erase_if(record->results,
               [&](const auto &result) { return result->lastUser != id; });
}

std::shared_ptr<const ParsedUnit> FileAnalysis::getParsedUnit(unsigned unit) {
  UnitKey key = getUnit(unit).key;
  if (std::optional<KeptIr::Entry> kept = keptIr.find(key))
    return kept->parsed;

  auto isDeclared = [&](StringRef op) {
    return settings.declarations.ops.contains(op);
  };
  KeptIr::Entry earlier = keptIr.takeEarlierVersion(source, getUnit(unit))
                              .value_or(KeptIr::Entry());
  ParseResult parsed = environment.parser->parse(
      source, getUnit(unit),
      {settings.mlirVersion, isDeclared, environment.hasSpareCore()},
      earlier.parsed);
  if (UnitRecord &record = *records[unit]; !record.isParsed)
    record.recordParse(parsed, settings.declarations, earlier.uses.get());

  KeptIr::Entry entry{key, parsed.unit, records[unit]};
  if (parsed.change && !earlier.change) {
    entry.analysis = std::exchange(earlier, {}).analysis;
    entry.change = std::move(parsed.change);
  } else if (parsed.change) {
    earlier = {};
  }
  // The text may be too broken for any IR, and yet be mended in a moment.
  if (earlier.parsed && Parser::takesGrafts(*earlier.parsed) &&
      !(parsed.unit && Parser::takesGrafts(*parsed.unit)))
    keptIr.keepEarlierVersion(std::move(earlier));
  else if (earlier.parsed)
    keptIr.discard(std::make_shared<KeptIr::Entry>(std::move(earlier)));
  keptIr.remember(std::move(entry));
  return parsed.unit;
}

std::shared_ptr<UnitAnalysis>
FileAnalysis::analyse(unsigned unit, std::shared_ptr<const ParsedUnit> parsed,
                      ArrayRef<SummaryRef> inputs, bool hasSpareCore) {
  auto lookUp = [&](StringRef callee) {
    return records[unit]->findInput(inputs, callee);
  };
  auto outdated = keptIr.takeOutdated(*parsed);
  if (!outdated)
    return std::make_shared<UnitAnalysis>(std::move(parsed), lookUp,
                                          settings.declarations, hasSpareCore);
  auto &[analysis, change] = *outdated;
  keptIr.discard(
      analysis->update(change, lookUp, settings.declarations, hasSpareCore));
  return analysis;
}

std::shared_ptr<const UnitAnalysis> FileAnalysis::getAnalysis(unsigned unit) {
  if (!records[unit]->isAnalysable)
    return nullptr;
  UnitKey key = getUnit(unit).key;
  const UnitResult &result = getResult(unit);
  if (std::optional<KeptIr::Entry> kept = keptIr.find(key);
      kept && kept->revision == result.revision)
    return kept->analysis;

  std::shared_ptr<const ParsedUnit> parsed = getParsedUnit(unit);
  if (!parsed)
    return nullptr;
  Watch watch(*environment.parser, key);
  auto analysis = analyse(unit, parsed, result.inputs, /*hasSpareCore=*/false);
  keptIr.remember({key, parsed, records[unit], analysis, result.revision});
  return analysis;
}

MlirRelease FileAnalysis::getRelease() {
  if (settings.mlirVersion != MlirReleases())
    return settings.mlirVersion.last;
  if (!release)
    for (const std::shared_ptr<UnitRecord> &record : records)
      release = std::max(release, record->release);
  release = release.value_or(nativeRelease);
  return *release;
}

const CallGraph::Reachability &FileAnalysis::getReach() {
  if (!reach)
    reach = graph->findReach();
  return *reach;
}

ArrayRef<CallGraph::Mention> FileAnalysis::getMentions(unsigned unit) const {
  if (mentions.empty())
    mentions = graph->findMentions();
  return mentions[unit];
}

bool FileAnalysis::isDeviceCode(unsigned unit) const {
  if (deviceCode.empty())
    deviceCode = graph->findDeviceCode();
  return deviceCode[unit];
}

bool FileAnalysis::isDormant(unsigned unit, const Finding &finding) const {
  if (isLeak(finding.code) &&
      (binary_search(results[unit]->intendedLeaks, finding.range) ||
       (binary_search(results[unit]->hostOnlyLeaks, finding.range) &&
        isDeviceCode(unit))))
    return true;
  if (!finding.latent)
    return false;
  if (liveFaults.empty())
    liveFaults =
        graph->findLiveFaults([&](unsigned caller) -> const Triggers & {
          return results[caller]->triggers;
        });
  return !(liveFaults[unit] >> *finding.latent & 1);
}

} // namespace memlint
