// The results for every unit of one snapshot.
//
// A result depends only on its unit's key, its callees' summaries and the
// settings, and is found again by those. Nothing is ever invalidated, so the
// results after any edits are those of a fresh open.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_FILEANALYSIS_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_FILEANALYSIS_H

#include "analyses/engine/cache/Environment.h"
#include "analyses/engine/cache/KeptIr.h"
#include "analyses/engine/cache/UnitRecord.h"
#include "analyses/model/CallGraph.h"

namespace memlint {

/// Units are indices into `source.getUnits()`.
class FileAnalysis {
public:
  FileAnalysis(SourceFile source, Settings settings, Environment environment);
  /// Shares what `previous` knows of units that have not changed.
  FileAnalysis(SourceFile source, const FileAnalysis &previous);

  /// Takes its results, and the IR of the units that have changed, to graft
  /// their edits onto it. Nothing may read `previous` afterwards.
  void inherit(FileAnalysis &previous);

  /// Returns false if it was cancelled. It can be called again.
  bool run(const IsCancelled &isCancelled = {});
  bool isFinished() const { return finished; }

  /// Drops the results that only other snapshots needed.
  void prune();

  const Unit &getUnit(unsigned unit) const { return source.getUnits()[unit]; }
  std::shared_ptr<const ParsedUnit> getParsedUnit(unsigned unit) {
    return parse(unit, environment.hasSpareCore());
  }

  // These need a finished run.

  const UnitRecord &getRecord(unsigned unit) const { return *records[unit]; }
  UnitResult &getResult(unsigned unit) const { return *results[unit]; }
  std::shared_ptr<const UnitAnalysis> getAnalysis(unsigned unit);
  const CallGraph &getGraph() const { return *graph; }
  const CallGraph::Reachability &getReach();
  llvm::ArrayRef<CallGraph::Mention> getMentions(unsigned unit) const;
  /// Whether only kernels call it.
  bool isDeviceCode(unsigned unit) const;
  /// Whether the finding needs arguments that no caller of its unit can pass,
  /// or is a leak that the settings allow or that a kernel cannot have.
  bool isDormant(unsigned unit, const Finding &finding) const;
  /// The release whose spelling a fix must write.
  MlirRelease getRelease();

  const SourceFile source;
  const Settings settings;
  const Environment environment;

private:
  class Run;

  void findRecords(const FileAnalysis *previous);
  void buildGraph();
  bool settleAll(const IsCancelled &isCancelled);
  bool hasUnit(UnitKey key) const;
  std::shared_ptr<const ParsedUnit> parse(unsigned unit, bool hasSpareCore);
  std::shared_ptr<UnitAnalysis>
  analyse(unsigned unit, std::shared_ptr<const ParsedUnit> parsed,
          llvm::ArrayRef<SummaryRef> inputs, bool hasSpareCore);

  const uint64_t id;
  bool finished = false;
  std::vector<std::shared_ptr<UnitRecord>> records;
  llvm::DenseMap<UnitKey, unsigned> unitsByKey;
  std::optional<CallGraph> graph;
  std::optional<CallGraph::Reachability> reach;
  mutable std::vector<llvm::SmallVector<CallGraph::Mention, 1>> mentions;
  /// By unit: a bit for each latent fault that some caller sets off.
  mutable std::vector<uint64_t> liveFaults;
  mutable llvm::BitVector deviceCode;
  std::optional<MlirRelease> release;
  std::vector<std::shared_ptr<UnitResult>> results;

  /// Of the snapshot before, if it had as many units; null where one differs.
  std::vector<std::shared_ptr<UnitResult>> earlierResults;
  /// Only its targets may be read.
  std::optional<CallGraph> earlierGraph;

  KeptIr keptIr;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_FILEANALYSIS_H
