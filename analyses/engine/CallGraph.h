// Which unit names which, and an order that puts callees first.

#ifndef MEMLINT_ANALYSES_ENGINE_CALLGRAPH_H
#define MEMLINT_ANALYSES_ENGINE_CALLGRAPH_H

#include "analyses/engine/UnitRecord.h"
#include "llvm/ADT/BitVector.h"

namespace memlint {

/// Units are indices into `SourceFile::getUnits()`. Nothing here recurses, so
/// a chain of calls may be as deep as the file is long.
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
  struct Reach {
    llvm::BitVector canReenter;
    llvm::BitVector isConcurrent;
    llvm::BitVector isCallableFromOutside;
  };

  /// `records` has one for each unit, and must outlive the graph.
  CallGraph(const SourceFile &source,
            llvm::ArrayRef<std::shared_ptr<UnitRecord>> records);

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
  /// For each unit, the units that name it. Every record must be parsed.
  std::vector<llvm::SmallVector<Mention, 1>> findMentions() const;

  /// By height, so that neighbours seldom wait for each other.
  llvm::ArrayRef<Component> getComponents() const { return components; }

  /// Every record must be parsed.
  Reach findReach() const;

private:
  void findComponents();
  void addCallees(llvm::BitVector &units) const;

  llvm::ArrayRef<std::shared_ptr<UnitRecord>> records;
  std::vector<std::optional<unsigned>> targets;
  std::vector<unsigned> firstTarget;
  std::vector<Component> components;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CALLGRAPH_H
