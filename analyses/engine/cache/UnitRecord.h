// What is remembered of a unit after its IR is gone. Nothing here holds an MLIR
// object, and ranges count from the start of the unit.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_UNITRECORD_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_UNITRECORD_H

#include "analyses/engine/cache/CallBounds.h"
#include "analyses/engine/cache/Settings.h"
#include "analyses/model/SymbolUses.h"
#include "analyses/parse/Parser.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/plan/Footprint.h"

#include <memory>
#include <mutex>
#include <vector>

namespace memlint {

inline bool isLeak(Code code) {
  return code == Code::MissingDealloc || code == Code::LeakOnPath;
}

/// The outcome of analysing a unit with one set of callee summaries.
struct UnitResult {
  /// No other result in this process has the same.
  uint64_t revision = 0;
  /// One for each of the record's `mentions`.
  std::vector<SummaryRef> inputs;

  std::vector<Finding> findings;
  /// Sorted. Where the settings say that a leak is none.
  std::vector<TextRange> intendedLeaks;
  /// Sorted. Where a leak is none if only kernels call the unit.
  std::vector<TextRange> hostOnlyLeaks;
  CallBounds callBounds;
  /// What callers are told: null for a declaration, and the unknown summary for
  /// anything else that is not a readable function.
  SummaryRef summary;
  /// If not, nothing named the unit, and the summary lacks its accesses.
  bool isForCallers = false;
  Triggers triggers;
  /// For each op at which a fault is possible but not proved.
  std::vector<Code> doubts;
  bool hasFree = false;
  /// It has a heap alloc or an arena.
  bool allocates = false;

  /// Nothing if the unit could not be analysed.
  std::optional<Footprint> footprint;
  /// Of the root's name, and of each of the footprint's holdings.
  TextRange range;
  std::vector<TextRange> holdingRanges;

  /// The quick plan, once it is needed.
  std::optional<MemoryPlan> plan;
  /// The last `FileAnalysis` that needed this result.
  uint64_t lastUser = 0;
};

/// Shared by all units with one key, from snapshot to snapshot.
struct UnitRecord : SymbolUses {
  UnitRecord(const SourceFile &source, const Unit &unit);

  /// Keeps all that `parsed` says, but for the IR. `earlier` is of the version
  /// that it may have been grafted onto, or null.
  void recordParse(ParseResult &parsed, const Declarations &declarations,
                   const SymbolUses *earlier);

  /// The result for these summaries, or null.
  std::shared_ptr<UnitResult> findResult(llvm::ArrayRef<SummaryRef> inputs,
                                         bool isForCallers);

  /// The one of `inputs` that is for this callee.
  SummaryRef findInput(llvm::ArrayRef<SummaryRef> inputs,
                       llvm::StringRef callee) const;

  /// `analysis` is null for a unit that cannot be analysed.
  std::shared_ptr<UnitResult> addResult(const UnitAnalysis *analysis,
                                        llvm::ArrayRef<SummaryRef> inputs,
                                        bool isForCallers,
                                        const Settings &settings);

  /// Guards what follows while several threads are at work.
  std::mutex mutex;
  bool isParsed = false;
  /// It is verified, and of kind `Ops`.
  bool isAnalysable;
  bool exceedsLimit = false;
  bool hasDirectives = false;
  bool namesOnlyBuffers = true;
  std::vector<Finding> findings;
  /// Those with an op that touches a buffer, and that is not declared.
  std::vector<UnknownDialect> unknownDialects;
  std::optional<MlirRelease> release;
  /// Sorted. Kept only if it has directives, which may be suppressions.
  std::vector<TextRange> opRanges;
  std::vector<std::shared_ptr<UnitResult>> results;
};

/// Tells the parser's observer which unit to blame for a crash or a hang.
class Watch {
public:
  Watch(const Parser &parser, UnitKey key);
  Watch(const Watch &) = delete;
  Watch &operator=(const Watch &) = delete;
  ~Watch();

private:
  ParseObserver *observer;
  UnitKey key;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_UNITRECORD_H
