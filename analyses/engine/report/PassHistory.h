// Follows faults and peaks through a pipeline's dumps, to name the pass that
// brought each fault in, and the one that cured it.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_PASSHISTORY_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_PASSHISTORY_H

#include "analyses/engine/report/FunctionIndex.h"

namespace memlint {

/// Passes rename values and move ops, so a fault is known from dump to dump by
/// its function and its code, and by its op and message among several.
class PassHistory {
public:
  /// One pass of the pipeline, however many functions it was dumped for.
  struct Run {
    std::string pass;
    /// Dumps count from 0, in the order in which they were added.
    unsigned firstDump = 0;
    /// Nothing if no dump shows what the pass left.
    std::optional<Peak> peak;
    /// It is the first pass on another input of the same log.
    bool startsInput = false;
  };

  struct Fault {
    /// As it was first seen, with the pass in its message if `isBlamed`.
    Diagnostic diagnostic;
    unsigned firstDump = 0;
    unsigned introducedBy = 0;
    /// An earlier dump shows that it was not there before.
    bool isBlamed = false;
    std::optional<unsigned> curedBy;

    /// Every correct pipeline leaks, and so needs more memory, between
    /// bufferization and deallocation.
    bool isExcused() const;
  };

  /// What one dump has added.
  struct Step {
    /// For each of its functions, in order: which it is, and its faults.
    std::vector<unsigned> functions;
    std::vector<std::vector<unsigned>> faults;
    /// Of those functions, now and when they were last seen.
    std::optional<Peak> peak, peakBefore;
  };

  Step add(const Dump &dump);

  /// Both are in the order of their first dumps.
  std::vector<Run> getRuns() const;
  llvm::ArrayRef<Fault> getFaults() const { return faults; }

private:
  /// What made the difference between two dumps of a function.
  struct Cause {
    unsigned run = 0;
    unsigned dump = 0;
    bool isKnown = false;
  };

  /// A fault, as the last dump that had it showed it.
  struct Sighting {
    unsigned id = 0;
    Code code;
    std::string message;
    uint64_t opHash = 0;
    bool involvesCall = false;
    bool wasPartial = false;
    bool wasLowered = false;
    /// It went in a step of lowering, so no later dump shows it cured.
    bool isLostInLowering = false;
  };

  struct DumpRecord {
    unsigned run = 0;
    bool isBeforePass = false;
    bool isPartial = false;
  };

  struct Function {
    std::optional<DumpRecord> last;
    std::vector<uint32_t> lines;
    size_t branchCount = 0;
    size_t targetOpCount = 0;
    Cause lastChange;
    std::vector<Sighting> sightings;
    std::optional<Peak> peak;
  };

  struct RunRecord : Run {
    bool isResultSeen = false;
    /// By function.
    std::map<unsigned, std::optional<Peak>> peaks;
  };

  bool startsInput(const Dump &dump) const;
  unsigned findRun(const Dump &dump, const FunctionIndex::Match &match);
  Cause findCause(const Dump &dump, unsigned run,
                  const std::optional<DumpRecord> &before) const;
  Cause findCauseOfCalls(const DumpedFunction &seen, Cause own) const;
  std::optional<Peak> findPeak(const Dump &dump, const DumpedFunction &seen,
                               const Function &function) const;
  std::vector<unsigned> followFaults(const Dump &dump,
                                     const DumpedFunction &seen,
                                     Function &function, Cause cause);
  unsigned introduce(const DumpedFault &fault, Cause cause);
  void cure(const Sighting &sighting, Cause cause);

  FunctionIndex index;
  std::vector<Function> functions;
  std::vector<Fault> faults;
  std::vector<RunRecord> runs;
  unsigned dumpCount = 0;
  std::optional<DumpRecord> lastDump, lastModuleDump;
  /// Since the last pass on the outermost module: how often a pass was dumped
  /// for an op, before or after it; and the runs of each pass.
  std::map<std::tuple<std::string, std::string, bool>, unsigned> innerDumps;
  std::map<std::string, std::vector<unsigned>> innerRuns;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_PASSHISTORY_H
