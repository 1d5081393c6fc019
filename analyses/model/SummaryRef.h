// How summaries pass between functions, for code that never looks inside one.

#ifndef MEMLINT_ANALYSES_MODEL_SUMMARYREF_H
#define MEMLINT_ANALYSES_MODEL_SUMMARYREF_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

/// What a function does to buffers, as its callers see it. It is immutable and
/// holds no MLIR object.
struct CallSummary;
using SummaryRef = std::shared_ptr<const CallSummary>;

/// Whether callers would see no difference. Either may be null.
bool isSameSummary(const SummaryRef &lhs, const SummaryRef &rhs);

/// For a function whose body exists but cannot be read, such as a broken one:
/// it may keep or free its arguments, and its results may alias anything.
SummaryRef getUnknownSummary();

/// The summary without what would not settle in a cycle: its latent faults,
/// hazards and slots, and the arguments for which it returns.
SummaryRef dropUnsettled(const SummaryRef &summary);

/// As `dropUnsettled`, but with its latent faults.
SummaryRef keepLatentFaults(const SummaryRef &summary, bool isWithinCycle);

bool hasLatentFaults(const SummaryRef &summary);

/// Of a function that never returns. Recursion starts from it.
SummaryRef getInitialSummary();

/// Gives a callee's summary, or null for a declaration.
using SummaryLookup = llvm::function_ref<SummaryRef(llvm::StringRef callee)>;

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

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_SUMMARYREF_H
