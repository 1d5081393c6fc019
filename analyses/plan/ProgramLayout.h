// Lays out the buffers of an entry and its callees as if every call were
// inlined.
//
// A callee's slots may lie elsewhere for each call. Those that keep their
// distances in all calls share one offset, which the caller passes.

#ifndef MEMLINT_ANALYSES_PLAN_PROGRAMLAYOUT_H
#define MEMLINT_ANALYSES_PLAN_PROGRAMLAYOUT_H

#include "analyses/plan/PlanOptions.h"
#include "analyses/plan/ProgramMembers.h"
#include "llvm/Support/Error.h"

#include <set>

namespace memlint {

struct ProgramLayout {
  struct Arena {
    /// It belongs to the context of one of the functions.
    mlir::Attribute memorySpace;
    packing::Packing packing;
    uint64_t alignment = 1;
  };

  /// So many bytes past one of the function's offset parameters. In the entry,
  /// they count from the start of the arena.
  struct Place {
    unsigned arena = 0;
    unsigned parameter = 0;
    uint64_t distance = 0;
  };

  struct Frame {
    /// The arenas that it needs, in order; none if it has no slot.
    std::set<unsigned> arenas;
    unsigned parameterCount = 0;
    std::vector<std::pair<const Buffer *, Place>> slots;
    /// What each call passes for its callee's offset parameters.
    llvm::MapVector<mlir::Operation *, std::vector<Place>> arguments;
  };

  /// One for each memory space.
  std::vector<Arena> arenas;
  /// One for each function.
  std::vector<Frame> frames;
};

/// The members must be chosen. It fails if the tree of calls is too large.
llvm::Expected<ProgramLayout>
layOutProgram(llvm::ArrayRef<ProgramFunction> program,
              const PlanOptions &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_PROGRAMLAYOUT_H
