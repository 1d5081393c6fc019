// Adds up all the memory that is alive together along a function's calls.
//
// A total is never below what a run takes, the allocator's padding aside. An
// external function is taken to hold nothing but the buffers that it returns.

#ifndef MEMLINT_ANALYSES_PLAN_TOTALS_H
#define MEMLINT_ANALYSES_PLAN_TOTALS_H

#include "analyses/model/CallGraph.h"
#include "analyses/plan/Footprint.h"
#include "analyses/plan/PlanOptions.h"

namespace memlint {

/// One function's memory in one space, with that of its callees.
struct Total {
  /// Heap buffers, arenas and uninitialized globals. If it is not bounded, this
  /// is the part that is known.
  uint64_t bytes = 0;
  /// The part that is in globals.
  uint64_t staticBytes = 0;
  uint64_t stackBytes = 0;
  /// Why `bytes` or `stackBytes` has no bound; or empty.
  std::string unknownReason, unknownStackReason;
};

class Totals {
public:
  /// One for each unit of the call graph.
  struct Function {
    /// Without its `@`.
    llvm::StringRef name;
    const SymbolUses *uses = nullptr;
    /// Null for a function that could not be analysed.
    const Footprint *footprint = nullptr;
  };

  /// The size to assume for an arena that is not applied yet.
  using SizeArena =
      std::function<uint64_t(unsigned unit, const Footprint::Holding &)>;

  /// With no `sizeArena`, the totals are those of the code as it is written.
  /// The graph, and what `functions` point to, must outlive this.
  Totals(const CallGraph &graph, std::vector<Function> functions,
         SizeArena sizeArena = nullptr, ArenaMode mode = ArenaMode::Allocate);

  /// Whether it is a function that is public, or that no other one just calls.
  bool isEntry(unsigned unit) const { return entries.test(unit); }

  /// By memory space. A space that the function never uses is left out.
  std::map<std::string, Total> get(unsigned unit) const;

  /// Something that is held at a peak.
  struct Holder {
    unsigned unit;
    const Footprint::Holding *holding;
    uint64_t bytes;
  };
  std::vector<Holder> explain(unsigned unit, const std::string &space) const;

  /// The most bytes that are alive beside the unit's arena, under any entry.
  uint64_t getBesideArena(unsigned unit, const std::string &space) const;

  /// By memory space.
  using Reasons = std::map<std::string, std::string>;
  /// By unit: why the total of an entry that reaches it has no bound. `entry`
  /// names the only one, or is empty for all.
  std::vector<Reasons> findUnbounded(llvm::StringRef entry) const;

private:
  /// Whether it is the stack, and the memory space.
  using Key = std::pair<bool, std::string>;

  struct Stretch {
    unsigned begin, end;
    uint64_t bytes;
    const Footprint::Holding *holding;
    /// Set if this is the peak of that callee.
    std::optional<unsigned> callee;
    /// What is held in all, at the most, while this is.
    uint64_t level = 0;
  };

  struct Usage {
    std::vector<Stretch> stretches;
    uint64_t peak = 0, leaked = 0;
    unsigned peakTime = 0;
    /// The bytes of a new buffer at each result.
    std::map<unsigned, uint64_t> results;
    std::string unknownReason;

    void findPeak();
  };

  std::optional<unsigned> resolve(unsigned unit, llvm::StringRef name) const;
  void findEntries();
  void measure(unsigned unit);
  void hold(unsigned unit, const Footprint::Holding &holding, const Key &key,
            uint64_t bytes);
  void addCall(unsigned unit, const Footprint::Holding &call, unsigned callee);
  void addCallbacks(unsigned unit);
  void giveUp(unsigned unit, const Key &key, const llvm::Twine &reason);
  void markRecursion(const CallGraph::Component &cycle);
  bool isStatic(unsigned unit, const Footprint::Holding &holding) const;
  bool isPassedIn(unsigned unit, const Footprint::Holding &holding) const;
  std::vector<Holder> findLasting(unsigned unit) const;
  void findCallersBytes() const;

  const CallGraph &graph;
  std::vector<Function> functions;
  SizeArena sizeArena;
  ArenaMode mode;
  llvm::BitVector entries, reachesStatic;
  /// The units whose arena the mode would refuse. It counts as allocated.
  llvm::BitVector refusesMode;
  std::vector<std::map<Key, Usage>> usages;
  /// By unit: why no memory space has a bound; or empty.
  std::vector<std::string> unknownReasons;
  /// By unit and space: the most that is held outside it while it runs.
  mutable std::vector<std::map<std::string, uint64_t>> callersBytes;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_TOTALS_H
