// The fixes that Fixes.def lists, and what they share to make proposals.

#ifndef MEMLINT_ANALYSES_FIXES_PROPOSALS_H
#define MEMLINT_ANALYSES_FIXES_PROPOSALS_H

#include "analyses/fixes/Fixes.h"
#include "analyses/fixes/edit/Editor.h"

namespace memlint::fixes {

/// Its type ties a fix to its row of the table.
template <FixId ownId>
struct FixFor : Fix {
  constexpr FixFor(Fix fix) : Fix(fix) { id = ownId; }
};

/// The usual `mayApply` of a repair, and that of a refactoring.
inline bool hasFinding(UnitTraits unit) { return unit.hasFinding; }
inline bool usesHeap(UnitTraits unit) { return unit.usesHeap; }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define FIX(id, object) extern const FixFor<FixId::id> object;
#include "analyses/fixes/Fixes.def"

using Selection = std::optional<TextRange>;

/// With no selection, every op is selected.
bool isSelected(const UnitAnalysis &analysis, Selection selection,
                mlir::Operation *op);

/// Whether the selection is on the line of the unit's name, or is absent.
bool isUnitSelected(const UnitAnalysis &analysis, Selection selection);

/// `edit` runs when the edits are wanted, and may refuse even then.
Proposal makeProposal(const UnitAnalysis &analysis, FixContext &context,
                      FixId id, std::string title, mlir::Operation *target,
                      std::function<llvm::Error(Editor &)> edit);

Proposal makeRefusal(const UnitAnalysis &analysis, FixId id, std::string title,
                     mlir::Operation *target, std::string reason);

/// Given a buffer that is only presumed to be ours to free, marks the repair as
/// not safe, and says so in its title.
void notePresumption(const BufferFacts &facts, Proposal &proposal,
                     const Buffer *presumed);

/// Whether the rule behind the fault names this fix among its answers.
bool answers(FixId id, const Fault &fault);

/// Lists the buffer's leak, if it has one, among what the proposal resolves.
void resolveLeak(const UnitAnalysis &analysis, Proposal &proposal,
                 const Buffer &buffer);

} // namespace memlint::fixes

#endif // MEMLINT_ANALYSES_FIXES_PROPOSALS_H
