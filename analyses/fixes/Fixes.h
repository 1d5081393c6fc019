// The table of fixes. A fix only proposes edits to one unit; the engine checks
// the edited text again before anyone sees it.

#ifndef MEMLINT_ANALYSES_FIXES_FIXES_H
#define MEMLINT_ANALYSES_FIXES_FIXES_H

#include "analyses/fixes/edit/FixContext.h"
#include "analyses/text/Finding.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

class UnitAnalysis;

enum class FixId {
#define FIX(id, object) id,
#include "analyses/fixes/Fixes.def"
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

/// What is known of a unit without parsing it again.
struct UnitTraits {
  bool hasFinding;
  /// It has a heap alloc, an arena or a free.
  bool usesHeap;
};

struct Fix {
  llvm::StringRef name;
  /// A repair, as opposed to a refactoring that runs only when named.
  bool isRepair = false;
  llvm::StringRef summary;
  /// With a selection: what an editor offers there, perhaps as alternatives.
  /// Without: everything that the fix would do to the unit. Those proposals
  /// can be applied together where their edits do not overlap; asking again
  /// afterwards gives the rest.
  std::vector<Proposal> (*propose)(const UnitAnalysis &, FixContext &,
                                   std::optional<TextRange> selection);
  /// A repair that guesses what was meant. It is not safe, and runs only when
  /// named.
  bool isGuess = false;
  /// It acts on every buffer, and cures a leak only in passing.
  bool changesStorage = false;
  /// False spares the unit from being parsed again when a whole file is fixed.
  bool (*mayApply)(UnitTraits) = [](UnitTraits) { return true; };

  FixId id = {};

  bool isSafeRepair() const { return isRepair && !isGuess; }
};

/// In the order of `FixId`.
llvm::ArrayRef<const Fix *> getFixes();
const Fix &getFix(FixId id);
/// Null if no fix has that name.
const Fix *findFix(llvm::StringRef name);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FIXES_H
