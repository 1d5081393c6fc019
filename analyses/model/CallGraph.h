// Which unit names which, and an order that puts callees first.

#ifndef MEMLINT_ANALYSES_MODEL_CALLGRAPH_H
#define MEMLINT_ANALYSES_MODEL_CALLGRAPH_H

#include "analyses/model/SummaryRef.h"
#include "analyses/model/SymbolUses.h"
#include "llvm/ADT/BitVector.h"

namespace memlint {

/// Units are numbered by whoever builds the graph. Nothing here recurses, so a
/// chain of calls may be as deep as the file is long.
class CallGraph {
public:
  /// Units that name each other in a cycle, or else a single unit.
  struct Component {
    llvm::SmallVector<unsigned, 1> units;
    bool isCycle = false;
    /// The length of the longest chain of components below it.
    unsigned height = 0;
  };

  /// How the calls in a file may reach each unit.
  struct Reachability {
    llvm::BitVector canReenter;
    llvm::BitVector isConcurrent;
    llvm::BitVector isCallableFromOutside;
  };

  /// The unit that a symbol names, seen from another.
  using Resolve = llvm::function_ref<std::optional<unsigned>(
      unsigned from, llvm::StringRef name)>;

  /// The records must outlive the graph, and have their `mentions` already.
  CallGraph(std::vector<const SymbolUses *> records, Resolve resolve);

  /// The unit that each of the record's `mentions` names, if any.
  llvm::ArrayRef<std::optional<unsigned>> getTargets(unsigned unit) const {
    return llvm::ArrayRef(targets).slice(firstTarget[unit],
                                         records[unit]->mentions.size());
  }

  struct Mention {
    unsigned unit;
    llvm::StringRef name;
    /// Whether the unit names it only to call it.
    bool isCall;
  };
  /// For each unit, the units that name it. Every record must be read.
  std::vector<llvm::SmallVector<Mention, 1>> findMentions() const;

  /// By height, so that neighbours seldom wait for each other.
  llvm::ArrayRef<Component> getComponents() const { return components; }

  /// Every record must be read.
  Reachability findReach() const;

  /// The units that are called, and only by kernels or by other such units.
  llvm::BitVector findDeviceCode() const;

  /// By unit: a bit for each of its latent faults that some caller sets off.
  std::vector<uint64_t> findLiveFaults(
      llvm::function_ref<const Triggers &(unsigned)> getTriggers) const;

  /// Analyses one unit with the summaries as they stand, and gives its own; or
  /// nothing, to stop.
  using Analyse = llvm::function_ref<std::optional<SummaryRef>(unsigned unit)>;

  /// Sets the summaries of a component whose callees have theirs. A cycle
  /// always starts afresh, and its units take turns until no summary changes.
  static void settle(const Component &component,
                     llvm::MutableArrayRef<SummaryRef> summaries,
                     Analyse analyse);

private:
  void findComponents();
  void addCallees(llvm::BitVector &units) const;

  std::vector<const SymbolUses *> records;
  std::vector<std::optional<unsigned>> targets;
  std::vector<unsigned> firstTarget;
  std::vector<Component> components;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_CALLGRAPH_H
