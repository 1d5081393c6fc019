// The analysis of one parsed unit, and where in its text each result stands.

#ifndef MEMLINT_ANALYSES_PLACING_UNITANALYSIS_H
#define MEMLINT_ANALYSES_PLACING_UNITANALYSIS_H

#include "analyses/model/SummaryRef.h"
#include "analyses/ops/Declarations.h"
#include "analyses/ops/OpChange.h"
#include "analyses/parse/ParsedUnit.h"
#include "analyses/plan/Footprint.h"

#include "llvm/ADT/StringMap.h"

namespace memlint {

class AccessFacts;
class Analysis;
struct Shortcuts;
class ArenaEligibility;
class BufferFacts;

/// Use one from a single thread at a time. Different ones are independent.
class UnitAnalysis {
public:
  /// `unit` must be verified. Neither `summaries` nor `declarations` is kept.
  /// With a spare core, a thread may run until the findings are asked for.
  UnitAnalysis(std::shared_ptr<const ParsedUnit> unit, SummaryLookup summaries,
               const Declarations &declarations, bool hasSpareCore = false);
  ~UnitAnalysis();

  /// Catches up with a change to the unit, under the same declarations.
  void update(const OpChange &change, SummaryLookup summaries,
              const Declarations &declarations, bool hasSpareCore);

  const ParsedUnit &getUnit() const { return *unit; }
  const BufferFacts &getFacts() const;
  const AccessFacts &getAccesses() const;
  const ArenaEligibility &getArenaEligibility() const;
  const Footprint &getFootprint() const;

  /// Runs the rules. The findings are in text order.
  std::vector<Finding>
  getFindings(llvm::function_ref<bool(Code)> isWanted) const;

  /// Where to show something about the op: its text without `loc()`, or just up
  /// to its name if it has regions.
  TextRange getRange(mlir::Operation *op) const;
  /// Where to show something about the value's definition.
  TextRange getRange(mlir::Value value) const;

  /// Null for a declaration.
  SummaryRef getSummary() const;
  const Triggers &getTriggers() const;

  /// Whether any op in the unit frees a buffer.
  bool hasFree() const;

  /// Whether `planMemory` gives a plan.
  bool allocates() const;

  /// A code for each op at which a fault is possible but was not proved, and so
  /// is not reported. A fix must not add to them.
  std::vector<Code> getDoubts() const;

private:
  void analyse(SummaryLookup summaries, const Declarations &declarations,
               Shortcuts shortcuts);

  std::shared_ptr<const ParsedUnit> unit;
  /// The summaries that the analysis has read.
  llvm::StringMap<SummaryRef> callees;
  std::unique_ptr<Analysis> analysis;
  mutable std::optional<Footprint> footprint;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLACING_UNITANALYSIS_H
