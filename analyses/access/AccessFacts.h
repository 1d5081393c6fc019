// What is known about the elements that a unit touches.

#ifndef MEMLINT_ANALYSES_ACCESS_ACCESSFACTS_H
#define MEMLINT_ANALYSES_ACCESS_ACCESSFACTS_H

#include "analyses/access/Faults.h"
#include "analyses/access/IndexReader.h"
#include "analyses/access/Inlining.h"

namespace memlint {

struct UnitModel;

class AccessFacts {
public:
  AccessFacts(const UnitModel &facts, uint64_t stackBudget);
  AccessFacts(const AccessFacts &) = delete;

  const access::AccessModel &getModel() const { return model; }
  llvm::ArrayRef<access::BrokenBound> getBrokenBounds() const {
    return brokenBounds;
  }
  llvm::ArrayRef<access::UnwrittenRead> getUnwrittenReads() const;
  llvm::ArrayRef<access::Conflict> getRaces() const;
  const access::StackPeak &getStack() const { return stack; }
  int64_t getStackBudget() const { return stackBudget; }

  /// Holds every value that the integer takes.
  access::Interval getRange(mlir::Value integer) const;

  /// Those that some caller might break, in the order of the summary.
  llvm::SmallVector<const access::Bound *> getOpenBounds() const;

  /// For the callers of a function.
  std::shared_ptr<const AccessSummary> summarise() const;

private:
  access::AccessModel model;
  access::IndexReader indices{model};
  std::vector<access::Input> inputs;
  bool maySynchronise = false;
  int64_t stackBudget;
  access::StackPeak stack;
  std::vector<access::BrokenBound> brokenBounds;
  mutable std::optional<std::vector<access::UnwrittenRead>> unwrittenReads;
  mutable std::optional<std::vector<access::Conflict>> races;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ACCESS_ACCESSFACTS_H
