// The fixes that Fixes.cpp lists, and what they share to make proposals.

#ifndef MEMLINT_ANALYSES_FIXES_PROPOSALS_H
#define MEMLINT_ANALYSES_FIXES_PROPOSALS_H

#include "analyses/fixes/Editor.h"

namespace memlint::fixes {

extern const Fix insertDealloc, removeDealloc, sinkDealloc, removeDeadAlloc,
    removeClone, freeEarly, hoist, arena, elevate;

using Selection = std::optional<TextRange>;

/// With no selection, every op is selected.
bool isSelected(const BufferFacts &facts, Selection selection,
                mlir::Operation *op);

/// Whether the selection is on the line of the unit's name, or is absent.
bool isUnitSelected(const BufferFacts &facts, Selection selection);

/// `edit` runs when the edits are wanted, and may refuse even then.
Proposal makeProposal(const BufferFacts &facts, FixContext &context, FixId id,
                      std::string title, mlir::Operation *target,
                      std::function<llvm::Error(Editor &)> edit);

Proposal makeRefusal(const BufferFacts &facts, FixId id, std::string title,
                     mlir::Operation *target, std::string reason);

/// Marks the repair as not safe, and says so in its title, if one of the
/// buffers is only presumed to be ours to free.
void notePresumption(const BufferFacts &facts, Proposal &proposal,
                     llvm::ArrayRef<const Buffer *> buffers);

/// The code of an error that a repair can resolve.
Code getCode(FaultKind kind);

/// Lists the buffer's leak, if it has one, among what the proposal resolves.
void resolveLeak(const BufferFacts &facts, Proposal &proposal,
                 const Buffer &buffer);

} // namespace memlint::fixes

#endif // MEMLINT_ANALYSES_FIXES_PROPOSALS_H
