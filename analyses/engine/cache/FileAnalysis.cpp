#include "analyses/engine/cache/FileAnalysis.h"

#include <atomic>

using namespace llvm;

namespace memlint {

static uint64_t takeId() {
  static std::atomic<uint64_t> last;
  return ++last;
}

/// A `DenseMap` keeps the two highest keys for itself.
static UnitKey getMapKey(UnitKey key) { return key >> 1; }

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

void FileAnalysis::inherit(FileAnalysis &previous) {
  keptIr.inherit(previous.keptIr, source,
                 [&](UnitKey key) { return hasUnit(key); });
  if (!previous.finished || previous.records.size() != records.size())
    return;
  earlierGraph = std::move(previous.graph);
  earlierResults = std::move(previous.results);
  for (auto [result, record, earlier] :
       zip_equal(earlierResults, records, previous.records))
    if (record != earlier)
      result = nullptr;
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
  finished = settleAll(isCancelled);
  if (finished)
    earlierResults.clear();
  return finished;
}

void FileAnalysis::prune() {
  for (auto [record, current] : zip_equal(records, results))
    if (record->results.size() > 1)
      erase_if(record->results, [&](const auto &result) {
        return result != current && result->lastUser != id;
      });
}

std::shared_ptr<const ParsedUnit> FileAnalysis::parse(unsigned unit,
                                                      bool hasSpareCore) {
  UnitKey key = getUnit(unit).key;
  if (std::optional<KeptIr::Entry> kept = keptIr.find(key))
    return kept->parsed;

  auto isDeclared = [&](StringRef op) {
    return settings.declarations.ops.contains(op);
  };
  ParseSettings reading{settings.mlirVersion, isDeclared, hasSpareCore};
  Parser &parser = *environment.parser;
  KeptIr::Entry earlier = keptIr.takeEarlierVersion(source, getUnit(unit));
  std::optional<ParseResult> parsed;
  if (earlier.parsed)
    parsed = parser.graft(earlier.parsed, source, getUnit(unit), reading);
  if (!parsed) {
    SideJob freeing(hasSpareCore && earlier.parsed, [&] { earlier = {}; });
    parsed = parser.parse(source, getUnit(unit), reading);
  }
  if (UnitRecord &record = *records[unit]; !record.isParsed)
    record.recordParse(*parsed, settings.declarations, earlier.uses.get());

  KeptIr::Entry entry{key, parsed->unit, records[unit]};
  // An analysis can catch up with one change, and not with two.
  if (earlier.analysis && !earlier.change) {
    entry.analysis = std::move(earlier.analysis);
    entry.change = std::move(parsed->change);
  }
  keptIr.remember(std::move(entry));
  return parsed->unit;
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
  analysis->update(change, lookUp, settings.declarations, hasSpareCore);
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
