// The table of fixes. A fix only proposes edits to one unit; the engine checks
// the edited text again before anyone sees it.

#ifndef MEMLINT_ANALYSES_FIXES_FIXES_H
#define MEMLINT_ANALYSES_FIXES_FIXES_H

#include "analyses/fixes/MemoryPlan.h"
#include "analyses/source/Finding.h"
#include "analyses/source/respelling/MlirRelease.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

class UnitAnalysis;

enum class FixId {
  InsertDealloc,
  RemoveDealloc,
  SinkDealloc,
  RemoveDeadAlloc,
  RemoveClone,
  FreeEarly,
  Hoist,
  Arena,
  Elevate,
};

struct FixOptions {
  PlanOptions plan;
  /// Allows `elevate` on a buffer that escapes.
  bool unsafe = false;
  /// Allows the repairs that rest on a presumption.
  bool presumes = false;
  /// Lets a fix of the whole unit also repair `cross-block-dealloc`. That code
  /// is correct, so it changes only if the user names the fix or raises the
  /// diagnostic to a warning or an error.
  bool repairsCrossBlock = false;
};

/// What a fix must know about the file around its unit.
struct FixContext {
  FixOptions options;
  /// The unit's line end, and the white space before its first token.
  std::string newline = "\n";
  std::string indent;
  /// The release whose spelling the file has.
  MlirRelease release = nativeRelease;
  /// The nearest symbol table is a `builtin.module`, written or implied.
  bool isInBuiltinModule = true;
  /// The function may be called again while it runs.
  bool canReenter = false;
  /// A parallel region in this file calls it, directly or not.
  bool isCalledConcurrently = false;
  /// Code outside the file can reach the function.
  bool isCallableFromOutside = true;
  /// Why a call in the file cannot give up its argument 0 for an arena of this
  /// size and alignment; or empty.
  std::function<std::string(uint64_t bytes, uint64_t alignment)>
      findObstacleInCallers;
  /// Returns `base`, or else `base_0`, `base_1`, ...: a name that the symbol
  /// table lacks and that no earlier call returned.
  std::function<std::string(llvm::StringRef base)> reserveSymbol;
  /// SSA names that the edits built so far define, so that proposals for one
  /// unit can be applied together.
  llvm::StringSet<> reservedValueNames;
};

struct Proposal {
  FixId id = FixId::InsertDealloc;
  /// Imperative, and without a full stop.
  std::string title;
  /// The op that it is about. With `id` and `title`, it names the proposal.
  TextRange target;
  /// The findings that it resolves, by code and range.
  std::vector<std::pair<Code, TextRange>> resolves;
  /// Why the fix does not apply; then there is no `build`.
  std::string refusal;
  /// Builds the edits, with ranges in the unit, or gives a late refusal. The
  /// analysis and the context must still be alive.
  std::function<llvm::Expected<std::vector<TextEdit>>()> build;
  /// For a repair that is right only if an undeclared function or op keeps to
  /// convention: its name.
  std::string presumed;
};

struct Fix {
  FixId id;
  llvm::StringRef name;
  /// A safe repair, as opposed to a refactoring that runs only when named.
  bool isRepair;
  llvm::StringRef summary;
  /// With a selection: what an editor offers there, perhaps as alternatives.
  /// Without: everything that the fix would do to the unit. Those proposals
  /// can be applied together where their edits do not overlap; asking again
  /// afterwards gives the rest.
  std::vector<Proposal> (*propose)(const UnitAnalysis &, FixContext &,
                                   std::optional<TextRange> selection);
};

/// In the order of `FixId`.
llvm::ArrayRef<const Fix *> getFixes();
const Fix &getFix(FixId id);
/// Null if no fix has that name.
const Fix *findFix(llvm::StringRef name);

/// The plan that `arena` would apply. Nothing if the unit allocates nothing.
std::optional<MemoryPlan> planMemory(const UnitAnalysis &analysis,
                                     const FixContext &context);

/// Why one of the unit's calls to `callee` cannot give up its argument 0 for an
/// arena; or empty.
std::string findObstacleToArenaArgument(const UnitAnalysis &caller,
                                        llvm::StringRef callee, uint64_t bytes,
                                        uint64_t alignment);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FIXES_H
