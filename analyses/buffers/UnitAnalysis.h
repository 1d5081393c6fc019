// The entry point of the buffer analyses: one verified unit in, facts out.

#ifndef MEMLINT_ANALYSES_BUFFERS_UNITANALYSIS_H
#define MEMLINT_ANALYSES_BUFFERS_UNITANALYSIS_H

#include "analyses/buffers/models/Declarations.h"
#include "analyses/source/ParsedUnit.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>
#include <string>
#include <vector>

namespace memlint {

class BufferFacts;

/// What a function does to buffers, as its callers see it. It is immutable and
/// holds no MLIR object.
struct CallSummary;
using SummaryRef = std::shared_ptr<const CallSummary>;

/// Whether callers would see no difference. Either may be null.
bool isSameSummary(const SummaryRef &lhs, const SummaryRef &rhs);

/// For a function whose body exists but cannot be read, such as a broken one:
/// it may keep or free its arguments, and its results may alias anything.
SummaryRef getUnknownSummary();

/// The summary without its latent faults, which would not settle in a cycle.
SummaryRef dropLatentFaults(const SummaryRef &summary);

/// Says that a call may set off a fault that is latent in its callee.
struct Trigger {
  std::string callee;
  unsigned fault = 0;
  /// Set if it does so only for some arguments of the caller's own.
  std::optional<unsigned> latent;
};

/// What a unit's calls mean for the latent faults of its callees.
struct Triggers {
  std::vector<Trigger> triggers;
  /// The callees with latent faults, if every call to them was judged.
  std::vector<std::string> judged;
};

/// A use of a function's symbol.
struct CallEdge {
  /// The symbol's path without `@`, with `::` between the parts of a nested
  /// one.
  std::string callee;
  /// The call may run on several threads at once.
  bool isConcurrent = false;
  /// The symbol is named by something other than a direct call, so it may be
  /// called from anywhere.
  bool isAddressTaken = false;

  bool operator==(const CallEdge &) const = default;
};

/// The unit's symbol uses, each callee once. It also reads unverified IR.
std::vector<CallEdge> collectCallEdges(const ParsedUnit &unit);

/// Gives a callee's summary, or null for a declaration.
using SummaryLookup = llvm::function_ref<SummaryRef(llvm::StringRef callee)>;

/// Functions that call each other in a cycle start from this summary of a
/// function that never returns. Analyse them in turn until no summary changes;
/// if `maxRecursionRounds` do not settle them, use `getUnknownSummary()`.
SummaryRef getInitialSummary();
constexpr unsigned maxRecursionRounds = 6;

/// Use one from a single thread at a time. Different ones are independent.
class UnitAnalysis {
public:
  /// `unit` must be verified. Neither of the other arguments is kept.
  UnitAnalysis(std::shared_ptr<const ParsedUnit> unit, SummaryLookup summaries,
               const Declarations &declarations);
  ~UnitAnalysis();

  const ParsedUnit &getUnit() const { return *unit; }
  const BufferFacts &getFacts() const { return *facts; }

  /// Null unless the unit is a function with a body.
  SummaryRef getSummary() const;

  /// Whether any op in the unit frees a buffer.
  bool hasFree() const;

  /// Whether `planMemory` gives a plan.
  bool allocates() const;

  const Triggers &getTriggers() const;

  /// The number of ops at which an error is possible but was not proved, and so
  /// is not reported. A fix must not raise it.
  unsigned countDoubts() const;

private:
  std::shared_ptr<const ParsedUnit> unit;
  std::unique_ptr<BufferFacts> facts;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_BUFFERS_UNITANALYSIS_H
